"""An LSTM whose loop holds only `h @ U` and the gates, with its gradient written out.

All four gates come from one tanh, by sigmoid(x) = (1 + tanh(x / 2)) / 2. Below, i, f and o are
those tanh values, so a gate is (1 + i) / 2.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from keras import ops

from rr_keras.backend.active import backend
from rr_keras.backend.types import Tensor

# Added to every pre-activation of a padded step, this shuts all gates: state and output are zero.
SHUT = -1e4


def halve_gates(weights: Tensor) -> Tensor:
    """Scales Keras's columns [input, forget, candidate, output] for the single tanh."""
    return weights * np.repeat([0.5, 0.5, 1, 0.5], weights.shape[-1] // 4).astype("float32")


def recur(projected: Tensor, recurrent_kernel: Tensor, reverse: bool) -> Tensor:
    """[T, B, 4d] of `x @ W + b` to [T, B, d]. Both arguments have been through `halve_gates`."""
    units = recurrent_kernel.shape[0]

    @ops.custom_gradient
    def lstm(projected: Tensor, kernel: Tensor) -> tuple[Tensor, Callable[..., Any]]:
        zero = ops.zeros((ops.shape(projected)[1], units), projected.dtype)

        def step(state: tuple[Tensor, Tensor], inputs: Tensor) -> Any:
            hidden, old_cell = state
            gates = ops.tanh(inputs + ops.matmul(hidden, kernel))
            i, f, g, o = ops.split(gates, 4, axis=-1)
            cell = _cell(old_cell, i, f, g)
            hidden = 0.5 * (1 + o) * ops.tanh(cell)
            return (hidden, cell), (hidden, old_cell, gates)

        outputs, old_cells, gates = backend.scan(step, (zero, zero), [projected], 3, reverse)

        def gradient(*args: Tensor, upstream: Tensor | None = None) -> tuple[Tensor, Tensor]:
            d_outputs = args[0] if upstream is None else upstream
            return _backward(d_outputs, outputs, old_cells, gates, kernel, zero, reverse)

        return outputs, gradient

    return lstm(projected, recurrent_kernel)


def _cell(old_cell: Tensor, i: Tensor, f: Tensor, g: Tensor) -> Tensor:
    return 0.5 * ((1 + f) * old_cell + (1 + i) * g)


def _backward(
    d_outputs: Tensor,
    outputs: Tensor,
    old_cells: Tensor,
    gates: Tensor,
    kernel: Tensor,
    zero: Tensor,
    reverse: bool,
) -> tuple[Tensor, Tensor]:
    transposed = ops.transpose(kernel)

    def step(state: tuple[Tensor, Tensor], d_output: Tensor, old_cell: Tensor, gate: Tensor) -> Any:
        d_hidden, d_cell = state[0] + d_output, state[1]
        i, f, g, o = ops.split(gate, 4, axis=-1)
        squashed = ops.tanh(_cell(old_cell, i, f, g))
        d_cell += d_hidden * 0.5 * (1 + o) * (1 - squashed * squashed)
        d_gates = [d_cell * g, d_cell * old_cell, d_cell * (1 + i), d_hidden * squashed]
        d_inputs = 0.5 * ops.concatenate(d_gates, -1) * (1 - gate * gate)
        return (ops.matmul(d_inputs, transposed), d_cell * 0.5 * (1 + f)), (d_inputs,)

    (d_projected,) = backend.scan(step, (zero, zero), [d_outputs, old_cells, gates], 1, not reverse)
    # The kernel's gradient is one product over all steps, with the output that each step read.
    read = ops.concatenate([outputs[1:], zero[None]] if reverse else [zero[None], outputs[:-1]])
    units, width = kernel.shape
    return d_projected, ops.matmul(
        ops.transpose(ops.reshape(read, (-1, units))), ops.reshape(d_projected, (-1, width))
    )
