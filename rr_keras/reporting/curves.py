"""Learning curves, from the metrics.jsonl of runs of any task, finished or not."""

import math
from pathlib import Path
from typing import Any, Literal

from matplotlib.figure import Figure

from rr_keras.errors import UserError, unknown
from rr_keras.reporting import legend, runs
from rr_keras.training.run_folder import RunFolder

_PANELS = {
    "loss": "Training loss",
    "likelihood": "Training negative log-likelihood",
    "cross_entropy": "Training cross-entropy per word",
    "similarity": "Answer–question similarity, unweighted",
    "held_out_f1": "Held-out F1",
    "held_out_exact_match": "Held-out exact match",
    "held_out_perplexity": "Validation perplexity",
    "learning_rate": "Learning rate",
}
_CLOCKS = {"step": "step", "seconds": "seconds of training"}
_COLUMNS = 3


def learning_curves(*paths: str | Path, against: Literal["step", "seconds"] = "step") -> Figure:
    """A panel for each logged quantity, and a line for each run."""
    if against not in _CLOCKS:
        raise unknown("axis", against, _CLOCKS)
    folders = [Path(path).expanduser() for path in paths]
    labels = [
        name + " (synthetic data)" * runs.is_synthetic(runs.read_config(folder))
        for name, folder in zip(legend.run_names(folders), folders, strict=True)
    ]
    logs = [_read_log(RunFolder(folder)) for folder in folders]
    keys = [key for key in _PANELS if any(key in record for log in logs for record in log)]
    if not keys:
        raise UserError(f"No training step is logged in {' or '.join(map(str, folders))}.")
    rows, columns = math.ceil(len(keys) / _COLUMNS), min(len(keys), _COLUMNS)
    figure = Figure(figsize=(10, 0.4 + 2.7 * rows), dpi=120, layout="constrained")
    for place, key in enumerate(keys, 1):
        axes = figure.add_subplot(rows, columns, place)
        for number, log in enumerate(logs):
            x, y = ([record[name] for record in log if key in record] for name in (against, key))
            axes.plot(x, y, color=legend.colour(number), marker="o" * (len(x) < 25), markersize=3)
        axes.set_title(_PANELS[key], size=9)
        axes.set_xlabel(_CLOCKS[against], size=8)
        axes.set_xlim(left=0)
        axes.tick_params(labelsize=8)
        axes.grid(color="#e4e4e4")
    notes = ["" if log else ": no steps logged" for log in logs]
    legend.add(figure, [label + note for label, note in zip(labels, notes, strict=True)])
    return figure


def _read_log(folder: RunFolder) -> list[dict[str, Any]]:
    log = folder.metrics()
    for record in log:
        whole = isinstance(record, dict) and record.keys() >= _CLOCKS.keys()
        if not (whole and all(isinstance(value, int | float) for value in record.values())):
            raise UserError(
                f"{folder.metrics_file} is damaged: each line should hold numbers by name, "
                'with "step" and "seconds".'
            )
    return log
