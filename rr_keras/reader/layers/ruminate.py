"""The summarisation layer and the query and context ruminate layers."""

from typing import Any

import keras
import numpy as np
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.reader.config import Ruminate
from rr_keras.reader.layers.projection import Features, dropout_mask, project
from rr_keras.reader.layers.recurrent import BiLSTM


class Summarization(keras.Layer):
    """G to s [B, 1, 2d], the final states of a BiLSTM, and to all its states [B, C, 2d]."""

    def __init__(self, units: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.lstm = BiLSTM(units, dropout, name="lstm")

    def build(self, input_shape: Any) -> None:
        self.lstm.build(input_shape)

    def call(
        self, flow: Features, in_context: Tensor, training: bool = False
    ) -> tuple[Tensor, Tensor]:
        states = self.lstm(flow, in_context, training=training)
        forward, backward = ops.split(states, 2, axis=-1)
        present = ops.cast(in_context, self.compute_dtype)
        is_last = present - ops.pad(present[:, 1:], [(0, 0), (0, 1)])  # [B, C]
        final = [ops.matmul(is_last[:, None, :], forward), backward[:, :1]]
        return ops.concatenate(final, -1), states


@keras.saving.register_keras_serializable("rr_keras")
class RuminateLayer(keras.Layer):
    """Fuses the summary into an encoding. Returns the new encoding and the gate f.

    A subclass may override `fuse`.
    """

    def __init__(self, switches: Ruminate, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.switches, self.dropout = switches, dropout
        self.seeds = keras.random.SeedGenerator()

    def build(self, input_shape: Any) -> None:
        width = input_shape[-1]
        if self.switches.read_summary:
            self.summary_kernel = self._add_kernel(width, "summary_kernel")
            if self.switches.summary_lstm:
                self.lstm = BiLSTM(width // 2, self.dropout, name="lstm")
                self.lstm.build(input_shape)
        if self.switches.read_encoding:
            self.encoding_kernel = self._add_kernel(width, "encoding_kernel")
        self.bias = self.add_weight((2 * width,), "zeros", name="bias")

    def call(
        self, encoding: Tensor, summary: Tensor | None, present: Tensor, training: bool = False
    ) -> tuple[Tensor, Tensor]:
        total = self.bias
        if self.switches.read_summary:
            if self.switches.summary_lstm:
                summary = self.lstm(summary, present, training=training)  # [B, T, 2d]
            total = total + self._read(summary, self.summary_kernel, training)
        if self.switches.read_encoding:
            total = total + self._read(encoding, self.encoding_kernel, training)
        z, f = ops.split(total, 2, axis=-1)
        candidate = ops.tanh(z)  # Eqs. 3, 6
        keep = ops.sigmoid(f)  # Eqs. 4, 7
        fused = self.fuse(encoding, candidate, keep)
        # Where only the summary is read, time has been an axis of 1 up to here.
        shape = ops.shape(encoding)
        return ops.broadcast_to(fused, shape), ops.broadcast_to(keep, shape)

    def fuse(self, encoding: Tensor, candidate: Tensor, keep: Tensor) -> Tensor:
        fused = (1 - keep) * candidate  # Eqs. 26, 29
        if self.switches.carry_encoding:
            fused += keep * encoding  # Eqs. 5, 8
        return fused

    def start_matching(self) -> None:
        """Begins by mostly keeping the encoding, so that the next hop can match words too."""
        if self.switches.carry_encoding:
            self.bias.assign(np.repeat([0, 2], self.bias.shape[0] // 2))

    def _add_kernel(self, width: int, name: str) -> keras.Variable:
        """z's square matrix beside f's, each with Glorot's spread."""
        initializer = keras.initializers.VarianceScaling(1, "fan_in", "uniform")
        return self.add_weight((width, 2 * width), initializer, name=name)

    def _read(self, inputs: Tensor, kernel: Tensor, training: bool) -> Tensor:
        return project(inputs, kernel, dropout_mask(inputs, self.dropout, self.seeds, training))
