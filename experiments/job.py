"""One run: a task, a variant, a preset and a seed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from experiments import catalogue, user_code
from rr_keras.errors import UserError, unknown
from rr_keras.training.config import TrainingConfig
from rr_keras.training.run_folder import RunFolder


def parse_changes(assignments: Iterable[str]) -> dict[str, str]:
    changes = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise UserError(f"--set {assignment} should look like steps=2000.")
        changes[name.strip()] = value.strip()
    return changes


@dataclass(frozen=True)
class Job:
    """Checked on creation, without TensorFlow."""

    task: str
    variant: str  # a name from the task's table, or FILE.py:Class
    preset: str
    seed: int
    out: Path
    data_dir: Path
    changes: Mapping[str, str] = field(default_factory=dict)  # from --set
    inputs: Mapping[str, str] = field(default_factory=dict)  # such as {"train_file": "t.json"}
    tensorboard: bool = False

    def __post_init__(self) -> None:
        self.settings  # noqa: B018
        if ":" in self.variant:
            user_code.check_reference(self.variant)
            if self.name in self.experiment.rows:
                raise UserError(f"{self.variant} would pass for {self.name!r}. Rename the class.")
        elif self.variant not in self.experiment.runnable:
            raise unknown(
                "variant", self.variant, [*self.experiment.runnable, "all", "FILE.py:Class"]
            )
        for flag in self.inputs:
            if flag not in self.experiment.inputs:
                raise UserError(f"--{flag} has no meaning for --task {self.task}.")

    @property
    def experiment(self) -> catalogue.Experiment:
        return catalogue.experiment(self.task)

    @property
    def settings(self) -> TrainingConfig:
        presets = self.experiment.presets
        if self.preset not in presets:
            raise unknown("preset", self.preset, presets)
        return presets[self.preset].changed(self.changes)

    @property
    def name(self) -> str:
        """The variant's folder and table row: `ideas.py:NoGateBias` is `no_gate_bias`."""
        name = self.variant.rpartition(":")[2]
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()

    @property
    def study(self) -> Path:
        """The folder of the runs that share a table."""
        return self.out / self.task / self.preset

    @property
    def folder(self) -> RunFolder:
        return RunFolder(self.study / self.name / f"seed{self.seed}")

    def arguments(self) -> list[str]:
        """The flags of `experiments.run` for this job alone."""
        names = ("task", "variant", "preset", "out", "data_dir", "tensorboard")
        values = {**{name: getattr(self, name) for name in names}, "seeds": self.seed}
        flags = [f"--{name}={value}" for name, value in {**values, **self.inputs}.items()]
        return flags + [f"--set={name}={value}" for name, value in self.changes.items()]

    def variant_class(self, base: type) -> Any:
        reference = self.variant
        if ":" not in reference:
            subclass = self.experiment.rows[reference].subclass
            reference = f"{self.experiment.variants_module}:{subclass}"
        return user_code.import_subclass(reference, base)

    def identity(self) -> dict[str, Any]:
        """The part of config.json that is known without loading anything."""
        names = {"task": self.task, "preset": self.preset, "variant": self.name, "seed": self.seed}
        return {**names, "settings": self.settings.model_dump()}

    def config(self) -> dict[str, Any]:
        return {**self.identity(), **self.experiment.implementation().describe(self)}
