"""Batches for the model."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from rr_keras.backend.types import Batch
from rr_keras.reader.config import ReaderConfig
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.examples import make_examples
from rr_keras.reader.vocabulary import Vocabulary, WordFeatures

_USUAL_QUESTION = 32  # tokens; 99.9% of SQuAD's questions fit


def padded(rows: Sequence[np.ndarray], length: int | None = None) -> np.ndarray:
    table = np.zeros((len(rows), length or max(map(len, rows))), np.int32)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table


def assemble(
    features: WordFeatures, context: np.ndarray, question: np.ndarray, few_shapes: bool
) -> Batch:
    """The model's inputs: each distinct word once, and the tokens as indices into those words.

    With `few_shapes` the word table is padded to one of two sizes, since XLA compiles each shape.
    """
    tokens = np.concatenate([[0], context.ravel(), question.ravel()])
    words, indices = np.unique(tokens, return_inverse=True)  # Padding sorts first, so stays 0.
    if few_shapes:
        half = len(tokens) // 2
        words = np.pad(words, (0, (half if len(words) <= half else len(tokens)) - len(words)))
    in_context, in_question = np.split(indices[1:].astype(np.int32), [context.size])
    return {
        **{name: table[words] for name, table in features._asdict().items()},
        "context": in_context.reshape(context.shape),
        "question": in_question.reshape(question.shape),
    }


def round_up(length: Any, step: int) -> Any:
    return -(-length // step) * step


def bucket_lengths(longest: int, step: int) -> np.ndarray:
    """Multiples of `step`: close together where most passages lie, then a quarter apart."""
    lengths = [round_up(min(96, longest), step)]
    while lengths[-1] < longest:
        growth = step if lengths[-1] < 176 else round_up(lengths[-1] // 6, step)
        lengths.append(min(lengths[-1] + growth, round_up(longest, step)))
    return np.array(lengths)


class TrainingBatches:
    """Length-bucketed batches that depend only on the data, the seed and the step."""

    def __init__(
        self,
        corpus: Corpus,
        vocabulary: Vocabulary,
        config: ReaderConfig,
        batch_size: int,
        steps: int,
        seed: int,
    ) -> None:
        self.corpus, self.batch_size, self.steps, self.seed = corpus, batch_size, steps, seed
        self.features = vocabulary.features(corpus.texts.words)
        self.examples = examples = make_examples(corpus, config.max_train_tokens)
        context_lengths = examples.stop - examples.first
        question_lengths = corpus.texts.lengths[examples.question]
        longest_question = round_up(int(question_lengths.max()), 8)

        lengths = bucket_lengths(int(context_lengths.max()), config.bucket_step)
        usual = min(_USUAL_QUESTION, longest_question)
        # Each shape holds all before it. The last takes the few long questions.
        self.shapes = [*((int(n), usual) for n in lengths), (int(lengths[-1]), longest_question)]
        self.buckets = np.where(
            question_lengths > usual, len(lengths), lengths.searchsorted(context_lengths)
        )
        self.steps_per_epoch = -(-len(self.buckets) // batch_size)
        self._epoch = functools.lru_cache(maxsize=1)(self._plan_epoch)

    def batch(self, step: int, shards: int = 1) -> tuple[Batch, ...]:
        return tuple(self._shard(part, step) for part in np.split(self._rows_at(step), shards))

    def shape_at(self, step: int) -> tuple[int, int]:
        """The padded lengths of the step's passages and questions."""
        return self.shapes[self.buckets[self._rows_at(step)].max()]

    def dataset(self, specs: Any) -> Any:
        """All steps as a tf.data.Dataset for `fit`; pass `model.input_specs(labelled=True)`."""
        from rr_keras.backend import on_tensorflow

        return on_tensorflow.dataset(lambda step: self.batch(step)[0], range(self.steps), specs)

    def _rows_at(self, step: int) -> np.ndarray:
        epoch, position = divmod(step, self.steps_per_epoch)
        return self._epoch(epoch)[position]

    def _plan_epoch(self, epoch: int) -> np.ndarray:
        """[batches, rows]. The last batch is filled up with examples that then come twice."""
        random = np.random.RandomState([self.seed, epoch])
        order = np.resize(
            random.permutation(len(self.buckets)), self.steps_per_epoch * self.batch_size
        )
        by_length = order[np.argsort(self.buckets[order], kind="stable")]
        return random.permutation(by_length.reshape(-1, self.batch_size))

    def _shard(self, rows: np.ndarray, step: int) -> Batch:
        shape = self.shape_at(step)
        questions, firsts, stops, start, end = (column[rows] for column in self.examples)
        tokens_of = self.corpus.texts.tokens_of
        windows = zip(self.corpus.passage_of[questions], firsts, stops, strict=True)
        context = padded([tokens_of(text)[first:stop] for text, first, stop in windows], shape[0])
        question = padded([tokens_of(text) for text in questions], shape[1])
        return {
            **assemble(self.features, context, question, few_shapes=True),
            "start": start,
            "end": end,
            "progress": np.full(len(rows), step / self.steps, np.float32),
        }
