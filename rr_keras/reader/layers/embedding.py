"""Character and word embeddings and the highway network. They run once per distinct word."""

from typing import Any

import keras
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.reader.config import CHARACTER_COUNT, WORD_LENGTH
from rr_keras.reader.layers.projection import times


class CharacterCNN(keras.Layer):
    """[W, 16] character ids to [W, filters]."""

    def __init__(self, size: int, filters: int, width: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size, self.filters, self.width = size, filters, width
        self.dropout = keras.layers.Dropout(dropout, name="dropout")

    def build(self, input_shape: Any) -> None:
        self.table = self.add_weight((CHARACTER_COUNT, self.size), _normal(1), name="table")
        self.kernel = self.add_weight((self.width, self.size, self.filters), name="kernel")
        self.bias = self.add_weight((self.filters,), "zeros", name="bias")

    def call(self, characters: Tensor, training: bool = False) -> Tensor:
        embedded = self.dropout(ops.take(self.table, characters, axis=0), training=training)
        # A convolution as one matrix product, which XLA differentiates far faster on a CPU.
        positions = WORD_LENGTH - self.width + 1
        windows = ops.concatenate([embedded[:, k : k + positions] for k in range(self.width)], -1)
        features = times(windows, ops.reshape(self.kernel, (-1, self.filters)))
        return ops.relu(ops.max(features, axis=1) + self.bias)

    def start_matching(self) -> None:
        self.kernel.assign(0.1 * self.kernel)


class WordEmbedding(keras.Layer):
    """Frozen pretrained vectors, and learnt ones for the words that have none.

    The pretrained vectors arrive with the batch, so no model or checkpoint holds a copy.
    """

    def __init__(self, learnt_words: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.learnt_words = learnt_words

    def build(self, input_shape: Any) -> None:
        shape = (self.learnt_words, input_shape[-1])
        self.table = self.add_weight(shape, _normal(0.5), name="table")  # about GloVe's spread

    def call(self, pretrained: Tensor, rows: Tensor) -> Tensor:
        """`rows` [W] names each word's learnt vector, or is -1 where `pretrained` [W, e] has it."""
        learnt = ops.take(self.table, ops.maximum(rows, 0), axis=0)
        return ops.where(rows[:, None] < 0, ops.stop_gradient(pretrained), learnt)

    def start_from(self, pretrained: Tensor, found: Tensor) -> None:
        """Starts the learnt words that are `found` [words] at their vectors [words, e]."""
        self.table.assign(ops.where(found[:, None], pretrained, self.table.value))


class Highway(keras.Layer):
    def __init__(self, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout = keras.layers.Dropout(dropout, name="dropout")

    def build(self, input_shape: Any) -> None:
        width = input_shape[-1]
        self.kernel = self.add_weight((width, width), name="kernel")
        self.bias = self.add_weight((width,), "zeros", name="bias")
        self.gate_kernel = self.add_weight((width, width), name="gate_kernel")
        self.gate_bias = self.add_weight((width,), "zeros", name="gate_bias")

    def call(self, words: Tensor, training: bool = False) -> Tensor:
        read = self.dropout(words, training=training)
        transformed = ops.relu(ops.matmul(read, self.kernel) + self.bias)
        gate = ops.sigmoid(ops.matmul(read, self.gate_kernel) + self.gate_bias)
        return words + gate * (transformed - words)

    def start_matching(self) -> None:
        self.gate_bias.assign(self.gate_bias - 3)


def _normal(spread: float) -> keras.Initializer:
    return keras.initializers.RandomNormal(stddev=spread)
