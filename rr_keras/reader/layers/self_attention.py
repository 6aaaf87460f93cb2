"""The passage attending to itself. Not in the paper."""

from typing import Any

import keras
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.reader.layers.attention import masked
from rr_keras.reader.layers.projection import times


class SelfAttention(keras.Layer):
    """[B, C, 2d] to [B, C, 6d]: each state, a weighted mean of all, and their product."""

    def build(self, input_shape: Any) -> None:
        width = input_shape[-1]
        self.asking_kernel = self.add_weight((width, width // 2), name="asking_kernel")
        self.key_kernel = self.add_weight((width, width // 2), name="key_kernel")

    def call(self, states: Tensor, present: Tensor) -> Tensor:
        asking, keys = times(states, self.asking_kernel), times(states, self.key_kernel)
        scores = ops.einsum("bcd,bkd->bck", asking, keys)
        attended = ops.matmul(ops.softmax(masked(scores, present[:, None, :]), axis=-1), states)
        return ops.concatenate([states, attended, states * attended], -1)
