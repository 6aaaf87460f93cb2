"""The layers that read a density matrix, or a word's characters. B is the batch."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.density_lm.config import LanguageModelConfig
from rr_keras.density_lm.vocabulary import Vocabulary


def initializer(config: LanguageModelConfig, fitting: str = "glorot_uniform") -> Any:
    """Section 5.3's uniform weights if the settings ask for them, else the fitting ones."""
    if config.initialization == "uniform":
        return keras.initializers.RandomUniform(-0.05, 0.05)
    return fitting


def relu_options(config: LanguageModelConfig) -> dict[str, Any]:
    start = initializer(config, "he_normal")
    return {"activation": "relu", "kernel_initializer": start, "dtype": config.precision}


class MlpConv(keras.Layer):
    """A convolution, then one MLP at every place of its map (Eq. 9)."""

    def __init__(
        self, kernel: int, filters: int, mlp: Sequence[int], config: LanguageModelConfig, name: str
    ) -> None:
        super().__init__(name=name, dtype=config.precision)
        self.convolution = keras.layers.Conv2D(filters, kernel, **relu_options(config))
        self.mlp = [keras.layers.Dense(width, **relu_options(config)) for width in mlp]

    def build(self, shape: tuple[int, ...]) -> None:
        # Narrow, as in section 4.2, unless that would leave nothing to pool: at d=32, the deeper
        # stacks of Table 4 run out of image.
        if min(shape[1:3]) <= self.convolution.kernel_size[0]:
            self.convolution.padding = "same"

    def call(self, image: Tensor) -> Tensor:
        maps = self.convolution(image)  # [B, height, width, filters]
        # One matrix product for all places is faster than a 1x1 convolution.
        places = ops.reshape(maps, (-1, maps.shape[-1]))
        for layer in self.mlp:
            places = layer(places)
        return ops.reshape(places, (-1, *maps.shape[1:3], places.shape[-1]))


class Pooling(keras.Layer):
    """2x2 max pooling, of as much image as is left."""

    def call(self, image: Tensor) -> Tensor:
        size = tuple(min(2, side) for side in image.shape[1:3])
        return ops.max_pool(image, size, strides=size)


class FullWidthFilters(keras.Layer):
    """Kim et al. (2016): 25h filters over h whole rows, h = 1...6; tanh; the maximum over rows."""

    def __init__(self, config: LanguageModelConfig) -> None:
        super().__init__(name="full_width", dtype=config.precision)
        self.convolutions = [
            keras.layers.Conv1D(
                config.scaled(25 * height),
                height,
                kernel_initializer=initializer(config),
                dtype=config.precision,
            )
            for height in range(1, 7)
        ]

    def call(self, image: Tensor) -> Tensor:
        rows = ops.reshape(image, (-1, image.shape[1], image.shape[2] * image.shape[3]))
        peaks = [ops.max(convolution(rows), axis=1) for convolution in self.convolutions]
        return ops.tanh(ops.concatenate(peaks, axis=-1))  # tanh keeps the maximum in its place.


def word_logits(config: LanguageModelConfig, vocabulary: Vocabulary, width: int) -> keras.Layer:
    """The output layer. Unless all weights are to be uniform, it starts as the unigram model."""
    layer = keras.layers.Dense(
        len(vocabulary), kernel_initializer=initializer(config), dtype=config.precision, name="out"
    )
    layer.build((None, width))
    if config.initialization != "uniform":
        layer.bias.assign(vocabulary.log_frequencies)
    return layer
