"""The attention flow layer."""

from typing import Any

import keras
import numpy as np
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.reader.layers.projection import Features, Flow

IMPOSSIBLE = -1e9  # the logit of padding


def masked(logits: Tensor, mask: Tensor) -> Tensor:
    return ops.where(mask, logits, IMPOSSIBLE)


@keras.saving.register_keras_serializable("rr_keras")
class AttentionFlow(keras.Layer):
    """Returns G [B, C, 8d] and the interaction matrix I [B, C, Q].

    A subclass may override `interact`, or `call` with a plain tensor for G.
    """

    def build(self, input_shape: Any) -> None:
        self.kernel = self.add_weight((3 * input_shape[-1], 1), name="kernel")

    def interact(self, context: Tensor, query: Tensor) -> Tensor:
        """Eq. 1, as w·[C; Q; C∘Q] = C·(w1 + w3∘Q) + w2·Q, which needs no [B, C, Q, 6d] tensor."""
        w1, w2, w3 = ops.split(self.kernel[:, 0], 3)
        pairs = ops.einsum("bcd,bqd->bcq", context, w1 + w3 * query)
        return pairs + ops.sum(w2 * query, axis=-1)[:, None, :]

    def call(
        self, context: Tensor, query: Tensor, in_context: Tensor, in_query: Tensor
    ) -> tuple[Features, Tensor]:
        interaction = self.interact(context, query)  # [B, C, Q]
        scores = masked(interaction, in_query[:, None, :])
        to_query = ops.softmax(scores, axis=-1)
        to_context = ops.softmax(masked(ops.max(scores, axis=-1), in_context), axis=-1)  # [B, C]
        focus = ops.matmul(to_context[:, None, :], context)  # [B, 1, 2d]
        return Flow(context, query, to_query, ops.matmul(to_query, query), focus), interaction

    def start_matching(self) -> None:
        """Makes the interaction begin as a scaled dot product."""
        width = self.kernel.shape[0] // 3
        dot_product = np.repeat([0, 0, 8 / np.sqrt(width)], width).astype("float32")
        self.kernel.assign(0.2 * self.kernel + dot_product[:, None])
