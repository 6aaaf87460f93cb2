"""The language model: a window of words, its density matrix, a network in network, a softmax."""

import functools
from collections.abc import Callable, Iterator
from typing import Literal

import keras
import numpy as np
from keras import ops
from pydantic import PositiveInt

from rr_keras.backend.active import backend
from rr_keras.backend.types import Spec, Tensor
from rr_keras.density_lm import batches, layers
from rr_keras.density_lm.config import Block, Hamiltonian, LanguageModelConfig, Weighting
from rr_keras.density_lm.encoder import DensityEncoder
from rr_keras.density_lm.predictor import Forecast, NeuralPredictor
from rr_keras.density_lm.variant import Variant
from rr_keras.density_lm.vocabulary import Vocabulary
from rr_keras.errors import UserError

_SCORING_BATCH = 128


class DensityLM(Variant, NeuralPredictor, keras.Model):
    """Maps word ids [B, window], newest first, to the logits of the next word [B, V]."""

    image: Literal["density", "word_vectors"] = "density"
    hamiltonian: Hamiltonian = "dense"
    letter_phases: bool = True
    weighting: Weighting = "tf_idf"
    use_decay: bool = True  # False overrides the preset's `decay` with 1, the paper's mixture
    network: Literal["blocks", "full_width", "mlp"] = "blocks"
    blocks: tuple[Block, ...] = (  # Table 1
        Block(1, kernel=5, filters=192, mlp=(192, 192), pool=True),
        Block(2, kernel=5, filters=192, mlp=(192, 192), pool=True),
        Block(3, kernel=3, filters=192, mlp=(192, 192)),
    )
    bottleneck: PositiveInt | None = None  # the last MLP layer's width at any size; Table 1 has 10

    def __init__(self, config: LanguageModelConfig, vocabulary: Vocabulary) -> None:
        super().__init__(name="density_lm")
        self.config = config
        self.encoder = self._make_encoder(vocabulary)
        self.stack = list(self._make_stack())
        features = self.features(np.zeros((1, config.window), np.int32))
        self.logits = layers.word_logits(config, vocabulary, features.shape[-1])
        self.built = True

    def call(self, windows: Tensor, training: bool = False) -> Tensor:
        return ops.cast(self.logits(self.features(windows, training)), "float32")

    def features(self, windows: Tensor, training: bool = False) -> Tensor:
        x = self.encoder(windows)
        if self.image == "density":
            x *= self.config.dimension  # [B, d, d, 2]; the diagonal now averages 1
        else:
            x = x[..., None]  # [B, window, d, 1]
        for layer in self.stack:
            x = layer(x, training=training)
        return x  # [B, width]

    def forecasts(self, ids: np.ndarray, first: int = 0) -> Iterator[Forecast]:
        for start in range(first, len(ids), _SCORING_BATCH):
            positions = np.arange(start, min(start + _SCORING_BATCH, len(ids)))
            windows = batches.windows(ids, positions, self.config.window)
            yield positions, ops.convert_to_numpy(self._predict(windows))

    @functools.cached_property
    def _predict(self) -> Callable[[Tensor], Tensor]:
        specs = [Spec((None, self.config.window), "int32")]
        return backend.compiled(lambda x: ops.log_softmax(self(x)), self.variables, specs, False)

    def _make_encoder(self, vocabulary: Vocabulary) -> keras.Layer:
        config = self.config
        if self.image == "word_vectors":
            start = layers.initializer(config, keras.initializers.RandomNormal(stddev=1))
            return keras.layers.Embedding(len(vocabulary), config.dimension, start, name="vectors")
        return DensityEncoder.fitted(
            vocabulary,
            config.dimension,
            config.window,
            config.decay if self.use_decay else 1,
            self.hamiltonian,
            self.letter_phases,
            self.weighting,
        )

    def _make_stack(self) -> Iterator[keras.Layer]:
        config, dtype = self.config, self.config.precision
        if self.network == "full_width":
            yield layers.FullWidthFilters(config)
            yield keras.layers.Dropout(config.dropout, dtype=dtype)
        elif self.network == "mlp":
            yield keras.layers.Flatten(dtype=dtype)
            yield keras.layers.Dense(config.scaled(512), **layers.relu_options(config))
            yield keras.layers.Dropout(config.dropout, dtype=dtype)
            yield keras.layers.Dense(config.last_width, **layers.relu_options(config))
        else:
            yield from self._make_blocks()
            yield keras.layers.GlobalAveragePooling2D(dtype=dtype)
        # An average over the image hardly differs between contexts until it is standardised.
        yield from self._make_norm()

    def _make_blocks(self) -> Iterator[keras.Layer]:
        config, dtype = self.config, self.config.precision
        if not self.blocks:
            raise UserError(f"{type(self).__name__} needs at least one block.")
        for number, block in enumerate(self.blocks, 1):
            is_last = number == len(self.blocks)
            widths = [config.scaled(width, block.stage) for width in (block.filters, *block.mlp)]
            if is_last and self.bottleneck:
                widths[-1] = self.bottleneck
            yield layers.MlpConv(block.kernel, widths[0], widths[1:], config, f"block{number}")
            if block.pool:
                yield layers.Pooling(dtype=dtype)
            if not is_last:
                if block.stage > 1:  # On the first stage's large maps it only costs time.
                    yield from self._make_norm()
                yield keras.layers.Dropout(config.dropout, dtype=dtype)

    def _make_norm(self) -> Iterator[keras.Layer]:
        if self.config.batch_norm:
            dtype = self.config.precision
            yield keras.layers.BatchNormalization(momentum=0.95, epsilon=1e-5, dtype=dtype)
