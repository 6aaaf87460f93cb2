"""Products with a kernel, and the dropout that precedes them."""

from typing import Any, NamedTuple

import keras
from keras import ops

from rr_keras.backend.types import Tensor


class Flow(NamedTuple):
    """G of Eq. 2, held as its factors: multiplying those costs about half as much."""

    context: Tensor  # [B, C, 2d]
    query: Tensor  # [B, Q, 2d]
    attention: Tensor  # [B, C, Q], context-to-query weights
    attended: Tensor  # [B, C, 2d], attention @ query
    focus: Tensor  # [B, 1, 2d], the query-to-context vector


Features = Flow | Tensor  # [B, T, width]


def dense(features: Features) -> Tensor:
    if not isinstance(features, Flow):
        return features
    context, _, _, attended, focus = features
    return ops.concatenate([context, attended, context * attended, context * focus], -1)  # Eq. 2


def shape_width(shape: Any) -> int:
    """The width of features, from the shape that Keras hands to `build`."""
    return 4 * shape.context[-1] if isinstance(shape, Flow) else shape[-1]


def times(inputs: Tensor, kernel: Tensor) -> Tensor:
    """[B, T, m] @ [m, n] as one matrix product, whose gradient is then one product too."""
    batch, length, width = ops.shape(inputs)
    product = ops.matmul(ops.reshape(inputs, (-1, width)), kernel)
    return ops.reshape(product, (batch, length, kernel.shape[-1]))


def project(features: Features, kernel: Tensor, keep: Tensor | None) -> Tensor:
    """`(dense(features) * keep) @ kernel`, for a dropout mask `keep` of shape [B, 1, width]."""
    inputs, rows, rest = factored(features, kernel, keep)
    return times(inputs, rows) if rest is None else times(inputs, rows) + rest


def factored(
    features: Features, kernel: Tensor, keep: Tensor | None
) -> tuple[Tensor, Tensor, Tensor | None]:
    """That product as `inputs @ rows + rest`. Only G has a rest."""
    if not isinstance(features, Flow):
        return dropped(features, keep), kernel, None
    context, query, attention, attended, focus = features
    w1, w2, w3, w4 = ops.split(kernel, 4)
    k1, k2, k3, k4 = [None] * 4 if keep is None else ops.split(keep, 4, axis=-1)
    # C W1 + (C∘c) W4 = C (W1 + diag(c) W4)
    folded = _column(dropped(focus, k4)) * w4 + (w1 if k1 is None else _column(k1) * w1)
    from_query = ops.matmul(attention, times(dropped(query, k2), w2))  # (A Q) W2 = A (Q W2)
    return dropped(context * attended, k3), w3, ops.matmul(context, folded) + from_query


def dropped(inputs: Tensor, keep: Tensor | None) -> Tensor:
    return inputs if keep is None else inputs * keep


def _column(row: Tensor) -> Tensor:
    return ops.transpose(row, (0, 2, 1))


def dropout_mask(
    features: Features, rate: float, seeds: keras.random.SeedGenerator, training: bool
) -> Tensor | None:
    """One mask for all time steps, as in Keras's LSTM; None when nothing is dropped."""
    if not (training and rate):
        return None
    batch = ops.shape(keras.tree.flatten(features)[0])[0]
    width = shape_width(keras.tree.map_structure(lambda part: part.shape, features))
    draws = keras.random.uniform((batch, 1, width), seed=seeds)
    return ops.cast(draws >= rate, draws.dtype) / (1 - rate)
