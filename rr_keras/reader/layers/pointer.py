"""The modelling and output layers."""

from typing import Any

import keras

from rr_keras.backend.types import Tensor
from rr_keras.reader.layers.attention import masked
from rr_keras.reader.layers.projection import Features, dropout_mask, project, shape_width
from rr_keras.reader.layers.recurrent import BiLSTM
from rr_keras.reader.layers.self_attention import SelfAttention


class Modelling(keras.Layer):
    """G to M^s [B, C, 2d], through two BiLSTMs."""

    def __init__(self, units: int, dropout: float, self_attention: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.lower = BiLSTM(units, dropout, name="lower")
        self.attention = SelfAttention(name="self_attention") if self_attention else None
        self.upper = BiLSTM(units, dropout, name="upper")

    def build(self, input_shape: Any) -> None:
        self.lower.build(input_shape)
        self.upper.build((None, None, (6 if self.attention else 2) * self.lower.units))

    def call(self, flow: Features, in_context: Tensor, training: bool = False) -> Tensor:
        lower = self.lower(flow, in_context, training=training)
        if self.attention:
            lower = self.attention(lower, in_context)
        return self.upper(lower, in_context, training=training)


class Output(keras.Layer):
    """The start and end logits, [B, C] each."""

    def __init__(self, units: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout, self.seeds = dropout, keras.random.SeedGenerator()
        self.end_lstm = BiLSTM(units, dropout, name="end_lstm")

    def build(self, input_shape: Any) -> None:
        modelled_width = 2 * self.end_lstm.units
        shape = (shape_width(input_shape) + modelled_width, 1)
        self.start_kernel = self.add_weight(shape, name="start_kernel")
        self.end_kernel = self.add_weight(shape, name="end_kernel")
        self.end_lstm.build((None, None, modelled_width))

    def call(
        self, flow: Features, modelled: Tensor, in_context: Tensor, training: bool = False
    ) -> tuple[Tensor, Tensor]:
        for_end = self.end_lstm(modelled, in_context, training=training)  # M^e
        start = self._point(self.start_kernel, flow, modelled, training)  # Eq. 9
        end = self._point(self.end_kernel, flow, for_end, training)  # Eq. 10
        return masked(start, in_context), masked(end, in_context)

    def _point(self, kernel: Tensor, flow: Features, modelled: Tensor, training: bool) -> Tensor:
        """w·[G; M]"""
        split = -modelled.shape[-1]
        from_flow, from_modelled = (
            project(part, share, dropout_mask(part, self.dropout, self.seeds, training))
            for part, share in ((flow, kernel[:split]), (modelled, kernel[split:]))
        )
        return (from_flow + from_modelled)[:, :, 0]
