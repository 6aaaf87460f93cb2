"""Two trials of the attention layer."""

from typing import Any

import keras
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.reader.layers.attention import AttentionFlow, masked
from rr_keras.reader.layers.projection import times
from rr_keras.reader.model import RuminatingReader


@keras.saving.register_keras_serializable("trials")
class Projected(AttentionFlow):
    """Adds the likeness of the two encodings after a shared ReLU layer."""

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        self.shared_kernel = self.add_weight((input_shape[-1],) * 2, name="shared_kernel")

    def interact(self, context: Tensor, query: Tensor) -> Tensor:
        keys = [ops.relu(times(side, self.shared_kernel)) for side in (context, query)]
        return super().interact(context, query) + ops.einsum("bcd,bqd->bcq", *keys)


@keras.saving.register_keras_serializable("trials")
class Pooled(AttentionFlow):
    """Puts a learnt mean of the question in the place of the query-to-context vector."""

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        self.pool_kernel = self.add_weight((input_shape[-1], 1), name="pool_kernel")

    def call(self, context: Tensor, query: Tensor, in_context: Tensor, in_query: Tensor) -> Any:
        flow, interaction = super().call(context, query, in_context, in_query)
        shares = ops.softmax(masked(times(query, self.pool_kernel)[:, :, 0], in_query))
        return flow._replace(focus=ops.matmul(shares[:, None, :], query)), interaction


class ProjectedAttention(RuminatingReader):
    attention_layer = Projected


class PooledQuestion(RuminatingReader):
    attention_layer = Pooled
