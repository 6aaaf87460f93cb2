"""The tasks that the runner knows. Free of TensorFlow."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType

from ablations import density_lm_rows, reader_rows
from ablations.rows import Row
from experiments import density_lm_presets, reader_presets
from rr_keras.errors import unknown
from rr_keras.training.config import TrainingConfig


@dataclass(frozen=True)
class Experiment:
    name: str
    presets: Mapping[str, TrainingConfig]
    rows: Mapping[str, Row]
    variants_module: str
    measures: Mapping[str, str]  # result.json key: column heading; the first is the main one
    inputs: tuple[str, ...]  # the flags of `experiments.run` that name its files

    @property
    def runnable(self) -> list[str]:
        return [name for name, row in self.rows.items() if row.subclass]

    def implementation(self) -> ModuleType:
        return importlib.import_module(f"experiments.tasks.{self.name}")


_EXPERIMENTS = [
    Experiment(
        "squad",
        reader_presets.PRESETS,
        reader_rows.ROWS,
        "ablations.reader",
        {"f1": "F1", "exact_match": "EM"},
        ("train_file", "dev_file", "vectors", "init_from"),
    ),
    Experiment(
        "ptb",
        density_lm_presets.PRESETS,
        density_lm_rows.ROWS,
        "ablations.density_lm",
        {"test_perplexity": "Test perplexity", "dev_perplexity": "Validation perplexity"},
        ("train_file", "dev_file", "test_file"),
    ),
]


def experiment(task: str) -> Experiment:
    for known in _EXPERIMENTS:
        if known.name == task:
            return known
    raise unknown("task", task, [known.name for known in _EXPERIMENTS])
