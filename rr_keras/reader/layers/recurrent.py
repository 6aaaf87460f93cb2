"""The bidirectional LSTM."""

import os
from typing import Any

import keras
import numpy as np
from keras import ops

from rr_keras.backend.active import backend
from rr_keras.backend.types import Tensor
from rr_keras.errors import UserError, unknown
from rr_keras.reader.layers import hoisted_lstm
from rr_keras.reader.layers.projection import (
    Features,
    dense,
    dropout_mask,
    dropped,
    factored,
    shape_width,
    times,
)

PATHS = ("hoisted", "cudnn", "stock")


def lstm_path() -> str:
    """cuDNN where it can run, else our own loop. $RR_LSTM overrides the choice."""
    path = os.environ.get("RR_LSTM") or ("cudnn" if backend.uses_cudnn() else "hoisted")
    if path not in PATHS:
        raise unknown("RR_LSTM", path, PATHS)
    if path == "cudnn" and not backend.uses_cudnn():
        raise UserError("RR_LSTM=cudnn needs TensorFlow and a GPU that it can see.")
    return path


class BiLSTM(keras.Layer):
    """[B, T, width] to [B, T, 2 * units], zero on padding. A time axis of 1 is tiled.

    Stock Keras layers hold the weights on every path, so all paths share one layout.
    """

    def __init__(self, units: int, dropout: float = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.dropout, self.path_name = units, dropout, lstm_path()
        self.seeds = keras.random.SeedGenerator()
        # Not Bidirectional: it copies its layer by serialising, which can go wrong while a .keras
        # file loads. With use_cudnn=True, Keras raises where it would fall back in silence.
        options = {"return_sequences": True, "use_cudnn": self.path_name == "cudnn"}
        self.forward_lstm = keras.layers.LSTM(units, name="forward", **options)
        self.backward_lstm = keras.layers.LSTM(units, go_backwards=True, name="backward", **options)
        self.forward_lstm.supports_masking = self.backward_lstm.supports_masking = True

    @property
    def cells(self) -> list[keras.layers.LSTMCell]:
        return [self.forward_lstm.cell, self.backward_lstm.cell]

    def build(self, input_shape: Any) -> None:
        for lstm in (self.forward_lstm, self.backward_lstm):
            lstm.build((None, None, shape_width(input_shape)))

    def call(self, inputs: Features, present: Tensor, training: bool = False) -> Tensor:
        keep = dropout_mask(inputs, self.dropout, self.seeds, training)
        padding = 1 - ops.cast(present, self.compute_dtype)[:, :, None]  # [B, T, 1]
        if self.path_name != "hoisted":
            tiled = dropped(dense(inputs), keep) * (1 - padding)
            forward = self.forward_lstm(tiled, mask=present)
            backward = ops.flip(self.backward_lstm(tiled, mask=present), axis=1)
            return ops.concatenate([forward, backward], -1) * (1 - padding)
        halves = []
        for cell, reverse in zip(self.cells, (False, True), strict=True):
            kernel, recurrent_kernel, bias = (
                hoisted_lstm.halve_gates(w) for w in (cell.kernel, cell.recurrent_kernel, cell.bias)
            )
            projected = _pre_activations(*factored(inputs, kernel, keep), bias, padding)
            halves.append(hoisted_lstm.recur(projected, recurrent_kernel, reverse))
        return _swap(ops.concatenate(halves, -1))

    def start_matching(self) -> None:
        """Makes each state begin as mostly its own word, so that equal words attend."""
        for cell in self.cells:
            cell.kernel.assign(cell.kernel * np.repeat([1, 1, 3, 1], self.units).astype("float32"))
            cell.recurrent_kernel.assign(0.5 * cell.recurrent_kernel)
            cell.bias.assign(np.repeat([1, -2, 0, 1], self.units))  # input, forget, cell, output

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units, "dropout": self.dropout}


def _pre_activations(
    inputs: Tensor, kernel: Tensor, rest: Tensor | None, bias: Tensor, padding: Tensor
) -> Tensor:
    """`inputs @ kernel + rest + bias` as [T, B, 4d], shut on padding."""
    if inputs.shape[1] == 1 and rest is None:
        return times(_swap(inputs), kernel) + bias + hoisted_lstm.SHUT * _swap(padding)
    # Bias and padding join the product as two more inputs, which spares two passes over its result.
    inputs = ops.concatenate([inputs, ops.ones_like(padding), padding], -1)
    kernel = ops.concatenate([kernel, bias[None], ops.full((1, *bias.shape), hoisted_lstm.SHUT)])
    product = times(_swap(inputs), kernel)
    return product if rest is None else product + _swap(rest)


def _swap(sequences: Tensor) -> Tensor:
    return ops.transpose(sequences, (1, 0, 2))
