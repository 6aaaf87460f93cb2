"""Checkpoints: one atomic, checksummed file each, of which the last two are kept."""

import dataclasses
import json
import logging
import zipfile
from pathlib import Path
from typing import Any

from rr_keras import data_folder
from rr_keras.data_folder import Arrays
from rr_keras.errors import UserError

log = logging.getLogger(__name__)
# What NumPy and zipfile raise for a cut or altered file; zip's CRC catches a flipped bit.
DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)


@dataclasses.dataclass
class Progress:
    """All that the loop remembers besides its variables."""

    shards: int
    step: int = 0
    seconds: float = 0.0  # spent on training steps
    validated_step: int = 0
    best_step: int = 0
    best_score: float | None = None  # signed so that higher is better
    stalls: int = 0
    drops: int = 0
    machines: list[dict[str, str]] = dataclasses.field(default_factory=list)  # one for each start
    unlogged: list[dict[str, float]] = dataclasses.field(default_factory=list)
    log: list[dict[str, Any]] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class Checkpoint:
    progress: Progress
    variables: Arrays
    best_weights: Arrays


def save(folder: Path, checkpoint: Checkpoint) -> None:
    progress = json.dumps(dataclasses.asdict(checkpoint.progress))
    arrays = {
        "progress": data_folder.pack_text(progress),
        **{f"now:{name}": array for name, array in checkpoint.variables.items()},
        **{f"best:{name}": array for name, array in checkpoint.best_weights.items()},
    }
    path = folder / f"step{checkpoint.progress.step:09}.npz"
    data_folder.write_arrays(path, arrays)
    # Files beyond this one were passed over as damaged, and do not count as kept.
    for old in [other for other in _newest_first(folder) if other < path][1:]:
        old.unlink()


def latest(folder: Path) -> Checkpoint | None:
    """The newest whole checkpoint, or None before the first."""
    paths = _newest_first(folder)
    for path in paths:
        try:
            arrays = data_folder.read_arrays(path)
            progress = Progress(**json.loads(data_folder.unpack_text(arrays["progress"])))
        except DAMAGE as error:
            log.warning("Passing over the damaged checkpoint %s (%s).", path, error)
        else:
            return Checkpoint(progress, _under("now:", arrays), _under("best:", arrays))
    if paths:
        raise UserError(f"Every checkpoint in {folder} is damaged. Remove it to start again.")
    return None


def _newest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob("step*.npz"), reverse=True)


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
