"""The three terms of the training loss."""

from collections.abc import Sequence

import keras
from keras import ops

from rr_keras.backend.types import Tensor


def likelihood(logits: Tensor, labels: Tensor) -> Tensor:
    """The negative log likelihood of each label, [B]."""
    return -ops.sum(_one_hot(labels, logits) * ops.log_softmax(logits), axis=-1)


def half_squares(weights: Sequence[keras.Variable]) -> Tensor:
    """Half the sum of squares of the kernels; biases and embedding tables are spared."""
    return sum(ops.sum(ops.square(w)) for w in weights if w.name.endswith("kernel")) / 2


def answer_question_similarity(
    context: Tensor, query: Tensor, in_query: Tensor, start_logits: Tensor, end_logits: Tensor
) -> Tensor:
    """Eqs. 11-14, [B]."""
    present = ops.cast(in_query, query.dtype)[:, :, None]
    bag = ops.sum(present * query, axis=1, keepdims=True) / ops.sum(present, 1, keepdims=True)
    picks = [_one_hot(ops.argmax(logits, axis=-1), logits) for logits in (start_logits, end_logits)]
    ends = ops.matmul(ops.stack(picks, axis=1), context)  # [B, 2, 2d]
    return ops.sum(_unit(ends) * _unit(bag), axis=(1, 2))


def phase_in(progress: Tensor, start: float, full: float) -> Tensor:
    """0 until `start`, 1 from `full`, linear between."""
    if start == full:
        return ops.cast(progress >= full, progress.dtype)
    return ops.clip((progress - start) / (full - start), 0, 1)


def _one_hot(positions: Tensor, logits: Tensor) -> Tensor:
    every = ops.arange(ops.shape(logits)[1], dtype="int32")
    return ops.cast(ops.equal(every, positions[:, None]), logits.dtype)


def _unit(vectors: Tensor) -> Tensor:
    return vectors * ops.rsqrt(ops.sum(vectors * vectors, axis=-1, keepdims=True) + 1e-12)
