"""Decides which runs may share a table, and says what sets the others apart."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rr_keras.errors import UserError
from rr_keras.reporting.runs import Run

_HARMLESS_SETTINGS = ("shards", "log_every", "checkpoint_seconds")


def group_alike(runs: Iterable[Run]) -> list[list[Run]]:
    """Groups of runs that may be pooled and compared, the largest first."""
    groups: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.seed):
        group = next((group for group in groups if not _differences(run, group)), None)
        if group is None:
            groups.append([run])
        else:
            _check_fits(run, group)
            group.append(run)
    return sorted(groups, key=len, reverse=True)


def differences(group: Sequence[Run], other: Sequence[Run]) -> list[str]:
    """Such as ["steps is 2000, not 3000"], said of `group`."""
    return list(dict.fromkeys(text for run in group for text in _differences(run, other)))


def departures(run: Run, other: Run) -> list[str]:
    """As `differences`, between two runs whose variant and seed may differ too."""
    ours, theirs = [{"variant": one.variant, "seed": one.seed} for one in (run, other)]
    # A setting that was added after one of them ran was off in it.
    return _changes("", ours, theirs) + _differences(run, [other], unset=False)


def _differences(run: Run, group: Sequence[Run], unset: object = None) -> list[str]:
    ours, theirs = run.config, group[0].config
    found = _changes("", ours["settings"], theirs["settings"], _HARMLESS_SETTINGS, unset)
    found += _changes("data.", ours["data"], theirs["data"])
    if namesake := next((other for other in group if other.variant == run.variant), None):
        found += _changes(f"{run.variant}'s ", ours["switches"], namesake.config["switches"])
    return found


def _changes(
    prefix: str,
    ours: Mapping[str, Any],
    theirs: Mapping[str, Any],
    ignored: Sequence[str] = (),
    unset: object = None,
) -> list[str]:
    found = []
    for key in sorted({*ours, *theirs}.difference(ignored)):
        here, there = ours.get(key, unset), theirs.get(key, unset)
        if isinstance(here, dict) and isinstance(there, dict):
            found += _changes(f"{prefix}{key}.", here, there)
        elif here != there:
            found.append(f"{prefix}{key} is {_shown(here)}, not {_shown(there)}")
    return found


def _shown(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value)
    return re.sub(r"\b([0-9a-f]{12})[0-9a-f]{52}\b", r"\1", text)  # Shortens checksums.


def _check_fits(run: Run, group: Sequence[Run]) -> None:
    for other in group:
        if (other.variant, other.seed) == (run.variant, run.seed):
            raise UserError(
                f"{other.path} and {run.path} both hold seed {run.seed} of {run.variant}, "
                "which would count twice. Move one out of the study."
            )
    if not np.array_equal(run.article_sizes, group[0].article_sizes):
        raise UserError(
            f"{group[0].path} and {run.path} name the same data, but scores.json is missing from "
            "one or lists other articles. Restore it, or remove that run and repeat it."
        )
