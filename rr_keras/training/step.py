"""One compiled update: gradients of each shard, the optimiser, the weight average."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import keras
import numpy as np
from keras import ops

from rr_keras.backend import environment
from rr_keras.backend.active import backend
from rr_keras.backend.types import Spec, Tensor
from rr_keras.training import weights
from rr_keras.training.config import TrainingConfig
from rr_keras.training.optimizers import make_optimizer
from rr_keras.training.task import TrainedTask

_FEWEST_ROWS = 5  # A smaller shard spends its time reading weights.


def choose_shards(task: TrainedTask, config: TrainingConfig) -> int:
    if not task.shardable:
        return 1
    if config.shards or not backend.prefers_shards():
        return config.shards or 1
    most = max(1, min(environment.core_count(), config.batch_size // _FEWEST_ROWS))
    return max(count for count in range(1, most + 1) if config.batch_size % count == 0)


class Stepper:
    """Holds all that training changes. Dropout depends on seed, step and shard, not on history."""

    def __init__(self, task: TrainedTask, config: TrainingConfig, seed: int) -> None:
        self.task, self.config, self.seed = task, config, seed
        model = task.model
        self._trained = model.trainable_weights
        self._untrained = model.non_trainable_weights
        weight_ids = set(map(id, model.weights))
        self._others = [v for v in model.variables if id(v) not in weight_ids]
        self._seeds = [v for v in self._others if v.name == "seed_generator_state"]
        self._optimizer = make_optimizer(config, self._trained)
        self._averages = [keras.Variable(w.numpy(), trainable=False) for w in self._trained]

        seed_spec = Spec((len(self._seeds), 2), "int32")
        self._shard = backend.compiled(
            self._shard_gradients, model.variables, [task.specs, seed_spec], task.xla
        )
        self._update = backend.compiled(self._apply, list(self.variables.values()))
        self._pool = ThreadPoolExecutor(environment.core_count())

    @property
    def variables(self) -> dict[str, keras.Variable]:
        """What a checkpoint must hold."""
        return {
            **{f"model/{name}": w for name, w in weights.named(self.task.model.weights).items()},
            **{f"optimizer/{i}": v for i, v in enumerate(self._optimizer.variables)},
            **{f"average/{i}": v for i, v in enumerate(self._averages)},
        }

    def __call__(self, shards: Sequence[Any], step: int, rate: float) -> dict[str, float]:
        """Updates the weights. Returns the task's losses and "gradient_norm"."""
        random = np.random.default_rng([self.seed, step])
        seeds = random.integers(2**30, size=(len(shards), len(self._seeds), 2), dtype=np.int32)
        parts = list(self._pool.map(self._shard, shards, seeds))
        rates = np.array([rate, 1 - self.config.average_decay_at(step)], np.float32)
        names, values = self._names(parts), self._update(parts, rates)
        return dict(zip(names, ops.convert_to_numpy(values).tolist(), strict=True))

    @contextlib.contextmanager
    def averaged(self) -> Iterator[None]:
        """Lends the model the averaged weights, and undoes what scoring does to its state."""
        raw = self.task.model.get_weights()
        for weight, average in zip(self._trained, self._averages, strict=True):
            weight.assign(average)
        try:
            yield
        finally:
            self.task.model.set_weights(raw)

    def _shard_gradients(self, batch: Mapping[str, Tensor], seeds: Tensor) -> dict[str, Any]:
        def forward() -> tuple[Tensor, dict[str, Any]]:
            before = [weight.value for weight in self._untrained]
            losses = self.task.losses(batch)
            # Such as a carried LSTM state or a batch normalisation's moments.
            state = {
                index: weight.value
                for index, weight in enumerate(self._untrained)
                if weight.value is not before[index]
            }
            return losses["loss"], {"losses": losses, "state": state}

        overrides = [(v, ops.cast(seeds[i], v.dtype)) for i, v in enumerate(self._seeds)]
        overrides += [(weight, weight.value) for weight in self._untrained]
        extras, gradients = backend.gradients(forward, self._trained, overrides)
        return {**extras, "gradients": gradients}

    def _apply(self, parts: list[dict[str, Any]], rates: Tensor) -> Tensor:
        mean = keras.tree.map_structure(lambda *each: sum(each[1:], each[0]) / len(each), *parts)
        self._optimizer.learning_rate = rates[0]
        self._optimizer.apply(mean["gradients"], self._trained)
        for index, value in mean["state"].items():
            self._untrained[index].assign(value)
        for weight, average in zip(self._trained, self._averages, strict=True):
            average.assign(average + rates[1] * (weight - average))
        norm = ops.sqrt(sum(ops.sum(ops.square(gradient)) for gradient in mean["gradients"]))
        report = {**mean["losses"], "gradient_norm": norm}
        return ops.stack([report[name] for name in self._names(parts)])

    @staticmethod
    def _names(parts: list[dict[str, Any]]) -> list[str]:
        return [*sorted(parts[0]["losses"]), "gradient_norm"]
