"""Reads and checks the finished runs of a study folder."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rr_keras import files
from rr_keras.errors import UserError
from rr_keras.training.run_folder import RunFolder

# RunFolder.config checks the settings, switches and data.
_CONFIG_TYPES = {"task": str, "preset": str, "variant": str, "seed": int}
_ROUNDING = 0.01  # how far a result may lie from the mean of its per-question scores


@dataclass(frozen=True, eq=False)
class Run:
    path: Path
    config: Mapping[str, Any]
    result: Mapping[str, Any]
    # The main measure by dev article. Without scores.json, the whole set is one article.
    article_means: np.ndarray
    article_sizes: np.ndarray

    @property
    def variant(self) -> str:
        return self.config["variant"]

    @property
    def seed(self) -> int:
        return self.config["seed"]

    @property
    def synthetic(self) -> bool:
        return is_synthetic(self.config)


def is_synthetic(config: Mapping[str, Any]) -> bool:
    return bool(config["data"].get("synthetic"))


def finished_folders(study: Path) -> list[Path]:
    """Every <variant>/seed<N> that has a result. Finding none is an error."""
    try:
        if not study.is_dir():
            raise UserError(f"{study} is not a folder. Name a study, such as runs/squad/small.")
        found = [file.parent for file in study.glob("*/seed*/result.json")]
        if folders := sorted(path for path in found if re.fullmatch(r"seed\d+", path.name)):
            return folders
        raise UserError(f"{study} has no finished run in <variant>/seed<N>/.{_hint(study)}")
    except OSError as error:
        raise UserError(f"Cannot read {study}: {files.reason(error)}.") from None


def _hint(folder: Path) -> str:
    """Names the studies just above or below a folder that is not one."""
    depths = ["", "seed*/", "*/*/seed*/", "*/*/*/seed*/"]
    results = [file.resolve() for depth in depths for file in folder.glob(f"{depth}result.json")]
    studies = sorted({str(file.parent.parent.parent) for file in results})
    return f" Did you mean {' or '.join(studies)}?" if studies else ""


def read_config(path: Path) -> dict[str, Any]:
    folder = RunFolder(path)
    config = folder.config()
    for key, kind in _CONFIG_TYPES.items():
        if not isinstance(config.get(key), kind):
            raise _damaged(folder.config_file, f"{key!r} is missing or of the wrong type")
    return config


def read_run(path: Path, config: Mapping[str, Any], measures: Iterable[str]) -> Run:
    """`measures` are the keys that result.json must have, the main one first."""
    folder, keys = RunFolder(path), list(measures)
    result = folder.result()
    for key in keys:
        if not (isinstance(result, dict) and _is_number(result.get(key))):
            raise _damaged(folder.result_file, f"{key!r} is not a finite number")
    budget = result.get("budget") or {}
    if not (isinstance(budget, dict) and all(map(_is_number, budget.values()))):
        raise _damaged(folder.result_file, "'budget' should hold numbers")
    total, scores_file = result[keys[0]], path / "scores.json"
    if not scores_file.exists():
        return Run(path, config, result, np.array([total], float), np.ones(1, int))
    means, sizes = _read_article_means(scores_file, keys[0])
    if abs(np.average(means, weights=sizes) - total) > _ROUNDING:
        raise _damaged(scores_file, f"its mean {keys[0]!r} is not the {total:g} of result.json")
    return Run(path, config, result, means, sizes)


def _read_article_means(file: Path, measure: str) -> tuple[np.ndarray, np.ndarray]:
    stored = files.read_json(file)
    try:
        sizes, scores = np.array(stored["article_sizes"], int), np.array(stored[measure], float)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise _damaged(file, f"'article_sizes' and {measure!r} should list numbers") from None
    if sizes.ndim != 1 or scores.shape != (sizes.sum(),) or not scores.size or sizes.min() < 0:
        raise _damaged(file, f"'article_sizes' does not add up to its {scores.size} scores")
    if not np.isfinite(scores).all():
        raise _damaged(file, "a score is not a finite number")
    sizes = sizes[sizes > 0]
    return np.add.reduceat(scores, sizes.cumsum() - sizes) / sizes, sizes


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _damaged(file: Path, fault: str) -> UserError:
    return UserError(f"{file} is damaged: {fault}. Restore it, or remove the run and repeat it.")
