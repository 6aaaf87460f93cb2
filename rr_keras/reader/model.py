"""The Ruminating Reader."""

from collections.abc import Mapping
from typing import Any

import keras
from keras import ops

from rr_keras.backend.types import Spec, Tensor
from rr_keras.reader import losses, variants
from rr_keras.reader.config import WORD_LENGTH, ReaderConfig
from rr_keras.reader.layers.embedding import CharacterCNN, Highway, WordEmbedding
from rr_keras.reader.layers.match_features import match_features
from rr_keras.reader.layers.pointer import Modelling, Output
from rr_keras.reader.layers.recurrent import BiLSTM
from rr_keras.reader.layers.rumination import Rumination, start_matching
from rr_keras.reader.variants import Switches

Tensors = Mapping[str, Tensor]


@keras.saving.register_keras_serializable("rr_keras")
class RuminatingReader(keras.Model, Switches):
    """The full model; a subclass that sets some of `Switches` is a variant.

    Its input is a batch from `rr_keras.reader.pipeline`, and it is built on creation.

    Args:
        config: Sizes and rates.
        word_size: The width of the word vectors.
        learnt_words: How many word vectors are learnt; the first is for unknown words.
    """

    def __init_subclass__(cls, **kwargs: Any) -> None:
        variants.check(cls, RuminatingReader)
        super().__init_subclass__(**kwargs)
        # A .keras file then names the base class, and loads without the subclass.
        keras.saving.register_keras_serializable("rr_keras", "RuminatingReader")(cls)

    def __init__(
        self,
        config: ReaderConfig | None = None,
        word_size: int = 100,
        learnt_words: int = 1,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.config = config = ReaderConfig.picked_from(dict(config or {}))
        self.word_size, self.learnt_words = word_size, learnt_words
        d, rate = config.hidden_size, config.dropout
        if self.match_full_size:
            d = variants.widened(d, word_size + config.char_filters)

        self.character_cnn = CharacterCNN(
            config.char_size, config.char_filters, config.char_width, rate, name="characters"
        )
        self.word_embedding = WordEmbedding(learnt_words, name="words")
        self.highways = [Highway(rate, name=f"highway{n}") for n in (1, 2)]
        self.encoder = BiLSTM(d, rate, name="encoder")
        self.ruminations = [
            Rumination(self, d, rate, config.local_summary, name=f"rumination{hop}")
            for hop in range(1, self.hops)
        ]
        self.attention = self.attention_layer(name="attention")
        self.modelling = Modelling(d, rate, config.self_attention, name="modelling")
        self.pointer = Output(d, rate, name="output")
        self.build(None)

    def call(
        self, inputs: Tensors, training: bool = False, internals: bool = False
    ) -> dict[str, Tensor]:
        """Returns "start_logits" and "end_logits" [B, C] and "similarity" [B].

        With `internals`, also each hop's "interaction_1", "interaction_2" [B, C, Q] and the gates
        f that follow it, "query_gate_1" [B, Q, 2d] and "context_gate_1" [B, C, 2d].
        """
        spelling = self.character_cnn(inputs["characters"], training=training)
        meaning = self.word_embedding(inputs["word_vectors"], inputs["word_rows"])
        words = ops.concatenate([spelling, meaning], -1)  # [W, f + e]
        for highway in self.highways:
            words = highway(words, training=training)

        context, query, in_context, in_query = self._encode(words, inputs, training)

        named: dict[str, Tensor] = {}
        encodings = [context, query]
        for hop, rumination in enumerate(self.ruminations, 1):
            *encodings, seen = rumination(*encodings, in_context, in_query, training=training)
            named |= {f"{name}_{hop}": value for name, value in seen.items()}
        flow, named[f"interaction_{self.hops}"] = self.attention(*encodings, in_context, in_query)
        modelled = self.modelling(flow, in_context, training=training)
        start, end = self.pointer(flow, modelled, in_context, training=training)

        similarity = losses.answer_question_similarity(context, query, in_query, start, end)
        outputs = {"start_logits": start, "end_logits": end, "similarity": similarity}
        return outputs | named if internals else outputs

    def _encode(self, words: Tensor, inputs: Tensors, training: bool) -> tuple[Tensor, ...]:
        """C [B, C, 2d], Q [B, Q, 2d], and their masks."""

        def per_question(passages: Tensor) -> Tensor:
            return ops.take(passages, inputs["passage"], 0) if "passage" in inputs else passages

        def encode(tokens: Tensor, *features: Tensor) -> Tensor:
            read = ops.concatenate([ops.take(words, tokens, axis=0), *features], -1)
            return self.encoder(read, tokens > 0, training=training)

        context, query = per_question(inputs["context"]), inputs["question"]
        if self.config.match_features:
            of_context, of_query = match_features(context, query, inputs["word_keys"])
            encodings = encode(context, of_context), encode(query, of_query)
        else:  # A passage is then the same to all its questions, so is encoded once.
            encodings = per_question(encode(inputs["context"])), encode(query)
        return *encodings, context > 0, query > 0

    def loss_terms(self, batch: Tensors, outputs: Tensors) -> dict[str, Tensor]:
        """The "loss" and its unweighted parts, for a batch with labels."""
        config = self.config
        total = likelihood = ops.mean(
            losses.likelihood(outputs["start_logits"], batch["start"])
            + losses.likelihood(outputs["end_logits"], batch["end"])
        )
        if self.l2_loss:
            total += config.l2_weight * losses.half_squares(self.trainable_weights)
        if self.similarity_loss:
            weight = config.similarity_weight
            if self.phase_in_similarity:
                start, full = config.similarity_start, config.similarity_full
                weight *= losses.phase_in(batch["progress"], start, full)
            total += ops.mean(weight * outputs["similarity"])
        for added in self.losses:  # by a user's layer: add_loss, or a regularizer
            total += ops.sum(added)
        similarity = ops.mean(outputs["similarity"])
        return {"loss": total, "likelihood": likelihood, "similarity": similarity}

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> Tensor:
        """For `fit`: the labels travel in the batch, so `compile` needs no loss."""
        return self.loss_terms(x, y_pred)["loss"]

    def input_specs(self, labelled: bool = False) -> dict[str, Spec]:
        rows = Spec((None,), "int32")
        specs = {
            "characters": Spec((None, WORD_LENGTH), "int32"),
            "context": Spec((None, None), "int32"),
            "question": Spec((None, None), "int32"),
            "word_keys": Spec((None, 2), "int32"),
            "word_rows": rows,
            "word_vectors": Spec((None, self.word_size), "float32"),
        }
        if labelled:
            return specs | {"start": rows, "end": rows, "progress": Spec((None,), "float32")}
        return specs | {"passage": rows}

    def build(self, input_shape: Any) -> None:
        if self.weights:
            return
        # Reading one word builds every layer, a user's own included.
        specs = self.input_specs(labelled=True)
        sample = {k: ops.ones([n or 2 for n in s.shape], s.dtype) for k, s in specs.items()}
        self.call({**sample, "word_rows": -sample["word_rows"]})
        if self.config.initialization == "matching":
            start_matching(self.character_cnn, *self.highways, self.encoder)
            start_matching(*self.ruminations, self.attention)

    def get_config(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "settings": self.config.model_dump(),
            "switches": variants.to_stored(self),
            "word_size": self.word_size,
            "learnt_words": self.learnt_words,
        }

    @classmethod
    def from_config(cls, config: Mapping[str, Any], custom_objects: Any = None) -> Any:
        variant = type(
            "StoredReader", (RuminatingReader,), variants.from_stored(config["switches"])
        )
        settings = ReaderConfig.picked_from(config["settings"])
        return variant(
            settings, config["word_size"], config["learnt_words"], name=config.get("name")
        )
