"""A task small enough that the loop's tests take no time."""

import keras
import numpy as np
from keras import ops

from rr_keras.backend.types import Spec
from rr_keras.training.task import TrainedTask


class Toy(TrainedTask):
    unit, score, xla = "rows", "fit", False

    def __init__(self, scores=None, on_step=None, dropout=0.3):
        keras.utils.set_random_seed(0)
        layers = [keras.layers.Dropout(dropout), keras.layers.BatchNormalization()] * bool(dropout)
        self.model = keras.Sequential([keras.Input((3,)), *layers, keras.layers.Dense(1)])
        self.specs = {"x": Spec((None, 3), "float32")}
        self.scores, self.on_step, self.validated = scores, on_step, []

    def batch(self, step, shards):
        x = np.random.default_rng(step).normal(size=(4, 3)).astype("float32")
        if self.on_step:
            self.on_step(step, x)
        return tuple({"x": part} for part in np.split(x, shards))

    def losses(self, batch):
        error = self.model(batch["x"], training=True)[:, 0] - batch["x"][:, 0]
        return {"loss": ops.mean(error * error)}

    def validate(self):
        self.validated.append(self.model.get_weights())
        if self.scores:
            return {"fit": self.scores[len(self.validated) - 1]}
        return {"fit": -abs(float(self.model.get_weights()[-2][0, 0]) - 1)}

    def finish(self, folder):
        return {}
