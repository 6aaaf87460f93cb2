"""What the runner needs from a task."""

import abc
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rr_keras.backend.types import Batch, Spec, Tensor

if TYPE_CHECKING:
    import keras


class Task(abc.ABC):
    """Anything with a result, such as a baseline that only counts."""

    def begin(self, folder: Path) -> None:  # noqa: B027
        """Writes what, besides the weights, is needed to load the run."""

    @abc.abstractmethod
    def finish(self, folder: Path) -> dict[str, Any]:
        """Scores the test data, once. Returns the entries for result.json."""


class TrainedTask(Task):
    """A task that learns by gradient descent."""

    model: "keras.Model"  # built
    specs: Mapping[str, Spec]  # of one shard
    unit: str  # what speed is counted in, such as "questions"
    units_per_row: int = 1
    score: str  # the entry of `validate()` that picks the checkpoint and drops the rate
    higher_is_better: bool = True
    shardable: bool = True  # False if rows carry state from batch to batch
    xla: bool = True

    @abc.abstractmethod
    def batch(self, step: int, shards: int) -> tuple[Batch, ...]:
        """The rows of a step in equal parts. Depends only on the seed and the step."""

    @abc.abstractmethod
    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Runs the model for training. "loss" is minimised; every entry is logged."""

    @abc.abstractmethod
    def validate(self) -> dict[str, float]:
        """Scores the model's present weights on held-out data; empty if there is none."""
