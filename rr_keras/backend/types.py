"""Types that both back ends share."""

from typing import Any, NamedTuple

import numpy as np

Tensor = Any  # tf.Tensor or jax.Array
Batch = dict[str, np.ndarray]


class Spec(NamedTuple):
    """An input's shape, with None for each axis that varies between batches."""

    shape: tuple[int | None, ...]
    dtype: str
