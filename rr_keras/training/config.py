"""Settings of the optimiser and the loop."""

import math
from typing import Literal, Self

from pydantic import Field, model_validator

from rr_keras.settings import Settings


class TrainingConfig(Settings):
    steps: int = Field(default=40_000, ge=1)
    batch_size: int = Field(default=30, ge=1)
    shards: int = Field(default=0, ge=0)  # parts of a batch run side by side; 0: by the machine

    optimizer: Literal["adadelta", "adam", "muon", "sgd"] = "adadelta"
    learning_rate: float = Field(default=0.5, gt=0)
    momentum: float = Field(default=0.9, ge=0, lt=1)  # SGD's, and Adam's beta1
    rho: float = Field(default=0.95, ge=0, lt=1)  # Adadelta's, and Adam's beta2
    epsilon: float = Field(default=1e-6, gt=0)
    weight_decay: float = Field(default=0, ge=0)  # of the kernels, times the rate, at each step
    clip_norm: float = Field(default=0, ge=0)  # of all gradients together; 0 is off
    average_decay: float = Field(default=0.999, ge=0, lt=1)  # 0 scores the raw weights

    schedule: Literal["plateau", "cosine", "constant"] = "plateau"
    warmup_steps: int = Field(default=0, ge=0)
    plateau_factor: float = Field(default=0.4, gt=0, le=1)
    plateau_floor: float = Field(default=0.4, ge=0, le=1)  # the least share of the first rate
    plateau_patience: int = Field(default=2, ge=1)  # validations without a gain before a drop
    plateau_gain: float = Field(default=0, ge=0)  # a smaller held-out gain counts as none

    validate_every: int = Field(default=1000, ge=1)
    log_every: int = Field(default=100, ge=1)
    checkpoint_seconds: float = Field(default=60, ge=0)

    @model_validator(mode="after")
    def _shards_are_equal(self) -> Self:
        if self.shards and self.batch_size % self.shards:
            raise ValueError(f"shards={self.shards} must divide batch_size={self.batch_size}")
        return self

    def rate_at(self, step: int, drops: int) -> float:
        """The rate of the update that follows `step` finished ones and `drops` plateaus."""
        share = min(1, (step + 1) / (self.warmup_steps + 1))
        if self.schedule == "cosine":
            share *= (1 + math.cos(math.pi * step / self.steps)) / 2
        elif self.schedule == "plateau":
            share *= max(self.plateau_floor, self.plateau_factor**drops)
        return self.learning_rate * share

    def average_decay_at(self, step: int) -> float:
        """Warms up, so that an early average is not mostly the random start."""
        return min(self.average_decay, (1 + step) / (10 + step))
