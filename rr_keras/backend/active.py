"""The back end that Keras runs on."""

from typing import TYPE_CHECKING

import keras

from rr_keras.errors import unknown

if TYPE_CHECKING or keras.backend.backend() == "tensorflow":
    from rr_keras.backend import on_tensorflow as backend
elif keras.backend.backend() == "jax":
    from rr_keras.backend import on_jax as backend
else:
    raise unknown("KERAS_BACKEND", keras.backend.backend(), ["tensorflow", "jax"])

__all__ = ["backend"]
