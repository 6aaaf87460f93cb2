"""`rr_keras.load`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rr_keras import data_folder
from rr_keras.errors import UserError
from rr_keras.reader import storage

if TYPE_CHECKING:
    from rr_keras.reader.answering import Reader

Location = str | Path


def load(
    model: Location | Sequence[Location],
    vectors: Location | None = None,
    data_dir: Location | None = None,
) -> "Reader":
    """Loads a run folder or an exported reader. A list of them, or several with commas, is an ensemble.

    Args:
        model: Where the reader lies.
        vectors: Where its word vectors lie, if not where they were or in the data folder.
        data_dir: The data folder; by default $RR_DATA_DIR, else ~/.cache/rr_keras.
    """
    if isinstance(model, str | Path):
        model = [model] if Path(model).expanduser().exists() else str(model).split(",")
    if not model or "" in model:
        raise UserError("Name a run folder or an exported reader.")
    given, folder = None if vectors is None else str(vectors), data_folder.locate(data_dir)
    stored = [storage.read(Path(path).expanduser(), given, folder) for path in model]

    from rr_keras.reader.answering import Reader  # Only now, so that a bad path fails at once.

    return Reader.restore(stored)
