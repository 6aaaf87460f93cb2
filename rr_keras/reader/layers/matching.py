"""What a word is told about the other text before it is encoded. Not in the paper."""

from typing import Any

import keras
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.reader.layers.attention import masked
from rr_keras.reader.layers.projection import times

_LOUDNESS = 2  # Five features must be heard among a hundred or more.


def match_features(context: Tensor, query: Tensor) -> tuple[Tensor, Tensor]:
    """[B, C, 3] and [B, Q, 3] of keys, 0 on padding, to [B, C, 5] and [B, Q, 5].

    A token's keys stand for it as written, in lower case and as a stem. Its features say whether
    the other text has each key, how rare its stem is in the passage, and the last two together.
    """

    def features(own: Tensor, other: Tensor) -> Tensor:
        found = [ops.minimum(_counts(own[:, :, k], other[:, :, k]), 1) for k in range(3)]
        rarity = 1 / ops.maximum(_counts(own[:, :, 2], context[:, :, 2]), 1)
        return _LOUDNESS * ops.stack([*found, rarity, found[2] * rarity], axis=-1)

    return features(context, query), features(query, context)


def _counts(keys: Tensor, among: Tensor) -> Tensor:
    return ops.sum(ops.cast(ops.equal(keys[:, :, None], among[:, None, :]), "float32"), axis=-1)


class Alignment(keras.Layer):
    """Gives each token a mean of the other text's word vectors, weighted by likeness."""

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def build(self, input_shape: Any) -> None:
        self.kernel = self.add_weight((input_shape[-1], self.units), name="kernel")

    def call(
        self, context: Tensor, query: Tensor, in_context: Tensor, in_query: Tensor
    ) -> tuple[Tensor, Tensor]:
        keys = [ops.relu(times(side, self.kernel)) for side in (context, query)]
        scores = ops.einsum("bcd,bqd->bcq", *keys)
        to_query = ops.softmax(masked(scores, in_query[:, None, :]), axis=-1)
        to_context = ops.softmax(masked(scores, in_context[:, :, None]), axis=1)
        return ops.matmul(to_query, query), ops.einsum("bcq,bcd->bqd", to_context, context)
