"""Weights as named arrays, the same on every back end, device and LSTM path."""

import collections
import re
from collections.abc import Mapping, Sequence

import keras
import numpy as np

from rr_keras.data_folder import Arrays
from rr_keras.errors import UserError

Named = Mapping[str, keras.Variable]


def named(weights: Sequence[keras.Variable]) -> dict[str, keras.Variable]:
    """Names weights by path, less the model's name and the counters that Keras adds."""
    seen: collections.Counter[str] = collections.Counter()
    found = {}
    for weight in weights:
        name = re.sub(r"_\d+(?=/|$)", "", weight.path.split("/", 1)[-1])
        found[f"{name}#{seen[name]}" if seen[name] else name] = weight
        seen[name] += 1
    return found


def read(variables: Named) -> Arrays:
    return {name: np.array(variable.numpy()) for name, variable in variables.items()}


def assign(variables: Named, arrays: Arrays, source: object) -> None:
    """Sets every variable, or refuses and sets none."""
    for name in sorted({*variables, *arrays}):
        stored = arrays[name].shape if name in arrays else "absent"
        wanted = tuple(variables[name].shape) if name in variables else "absent"
        if stored != wanted:
            raise UserError(
                f"The weights in {source} do not fit this model: "
                f"{name} is {stored} there and {wanted} here."
            )
    for name, variable in variables.items():
        variable.assign(arrays[name])
