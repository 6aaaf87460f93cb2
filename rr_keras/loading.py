"""`rr_keras.load`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rr_keras import data_folder
from rr_keras.errors import UserError
from rr_keras.reader import storage
from rr_keras.training.run_folder import RunFolder

if TYPE_CHECKING:
    from rr_keras.reader.answering import Reader

Location = str | Path


def load(
    model: Location | Sequence[Location],
    vectors: Location | None = None,
    data_dir: Location | None = None,
) -> Any:
    """Loads a `Reader` or, from a run of `--task ptb`, a language model.

    Args:
        model: A run folder, an exported reader, or "pretrained". Several, in a list or with
            commas, make an ensemble.
        vectors: Where the word vectors lie, if not where they were or in the data folder.
        data_dir: The data folder; by default $RR_DATA_DIR, else ~/.cache/rr_keras.
    """
    first, *others = map(RunFolder, model_paths(model))
    if not others and first.config_file.exists() and first.config().get("task") == "ptb":
        from rr_keras import density_lm

        return density_lm.load(first.path)
    return load_reader(model, vectors, data_dir)


def load_reader(
    model: Location | Sequence[Location],
    vectors: Location | None = None,
    data_dir: Location | None = None,
) -> "Reader":
    given, folder = None if vectors is None else str(vectors), data_folder.locate(data_dir)
    stored = [storage.read(path, given, folder) for path in model_paths(model)]

    from rr_keras.reader.answering import Reader  # Only now, so that a bad path fails at once.

    return Reader.restore(stored)


def model_paths(model: Location | Sequence[Location]) -> list[Path]:
    if isinstance(model, str | Path):
        model = [model] if Path(model).expanduser().exists() else str(model).split(",")
    if not model or "" in model:
        raise UserError("Name a run folder, an exported reader, or pretrained.")
    return [storage.locate(path) for path in model]
