"""The modelling and output layers."""

from typing import Any

import keras
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.reader.config import ReaderConfig
from rr_keras.reader.layers.attention import masked
from rr_keras.reader.layers.projection import Features, dropout_mask, project, shape_width
from rr_keras.reader.layers.recurrent import BiLSTM
from rr_keras.reader.layers.self_attention import SelfAttention


class Modelling(keras.Layer):
    """G to M^s [B, C, 2d], through two BiLSTMs."""

    def __init__(self, units: int, config: ReaderConfig, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.normalized = config.normalized_states
        self.lower = BiLSTM(units, config.dropout, name="lower")
        self.attention = SelfAttention(name="self_attention") if config.self_attention else None
        self.upper = BiLSTM(units, config.dropout, name="upper")

    def build(self, input_shape: Any) -> None:
        self.lower.build(input_shape)
        self.upper.build((None, None, (6 if self.attention else 2) * self.lower.units))

    def call(self, flow: Features, in_context: Tensor, training: bool = False) -> Tensor:
        lower = self.lower(flow, in_context, training=training)
        lower = read = _normalized(lower) if self.normalized else lower
        if self.attention:
            read = self.attention(lower, in_context)
        upper = self.upper(read, in_context, training=training)
        return _normalized(upper) if self.normalized else upper


class Output(keras.Layer):
    """The start and end logits, [B, C] each."""

    def __init__(self, units: int, config: ReaderConfig, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.end_reads_start, self.normalized = config.end_reads_start, config.normalized_states
        self.dropout, self.seeds = config.dropout, keras.random.SeedGenerator()
        self.end_lstm = BiLSTM(units, config.dropout, name="end_lstm")

    def build(self, input_shape: Any) -> None:
        modelled_width = 2 * self.end_lstm.units
        shape = (shape_width(input_shape) + modelled_width, 1)
        self.start_kernel = self.add_weight(shape, name="start_kernel")
        self.end_kernel = self.add_weight(shape, name="end_kernel")
        read_width = 2 * modelled_width + 1 if self.end_reads_start else modelled_width
        self.end_lstm.build((None, None, read_width))

    def call(
        self, flow: Features, modelled: Tensor, in_context: Tensor, training: bool = False
    ) -> tuple[Tensor, Tensor]:
        start = self._point(self.start_kernel, flow, modelled, training)  # Eq. 9
        start = masked(start, in_context)
        if self.end_reads_start:
            chances = ops.softmax(start, axis=-1)[:, :, None]
            at_start = ops.sum(chances * modelled, axis=1, keepdims=True)
            modelled = ops.concatenate([modelled, modelled * at_start, 4 * chances], -1)
        for_end = self.end_lstm(modelled, in_context, training=training)  # M^e
        for_end = _normalized(for_end) if self.normalized else for_end
        end = self._point(self.end_kernel, flow, for_end, training)  # Eq. 10
        return start, masked(end, in_context)

    def _point(self, kernel: Tensor, flow: Features, modelled: Tensor, training: bool) -> Tensor:
        """w·[G; M]"""
        split = -modelled.shape[-1]
        from_flow, from_modelled = (
            project(part, share, dropout_mask(part, self.dropout, self.seeds, training))
            for part, share in ((flow, kernel[:split]), (modelled, kernel[split:]))
        )
        return (from_flow + from_modelled)[:, :, 0]


def _normalized(states: Tensor) -> Tensor:
    """Each token's state, scaled to a root mean square of 1."""
    return states * ops.rsqrt(ops.mean(states * states, axis=-1, keepdims=True) + 1e-4)
