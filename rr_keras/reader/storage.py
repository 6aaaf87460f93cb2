"""Readers on disk. An export is a zip of the three files that a run folder also has."""

import contextlib
import hashlib
import json
import logging
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rr_keras import data_folder, files
from rr_keras.data_folder import Arrays
from rr_keras.errors import UserError
from rr_keras.reader.vectors import GLOVE_NAMES, WordVectors, load_vectors
from rr_keras.reader.vocabulary import Vocabulary
from rr_keras.training import checkpoints, formats, run_folder

log = logging.getLogger(__name__)
PRETRAINED = Path(__file__).with_name("pretrained.rrk")
VOCABULARY_FILE = "vocabulary.json"
_VECTORS_FILE = "vectors.npz"


@dataclass(frozen=True)
class StoredReader:
    path: Path
    config: dict[str, Any]  # config.json
    vocabulary: Vocabulary
    weights: Arrays
    vectors_source: str | None  # a GloVe name, a text file, or an export that holds them

    def weights_checksum(self) -> str:
        return hashlib.sha256(
            b"".join(array.tobytes() for array in self.weights.values())
        ).hexdigest()


def locate(model: str | Path) -> Path:
    """The name "pretrained" means the packaged reader, unless a user's own model has it."""
    path = Path(model).expanduser()
    if model != "pretrained" or path.is_file() or run_folder.RunFolder(path).config_file.exists():
        return path
    return PRETRAINED


def read(path: Path, vectors: str | None, data_dir: Path) -> StoredReader:
    """Reads JSON and plain arrays only, so a stored reader cannot run code."""
    if not path.exists():
        raise UserError(f"There is no run folder or exported reader at {path}.")
    if path.is_dir():
        _check_run(path)
    with refusing_damage(path):
        root = path if path.is_dir() else zipfile.Path(path)
        config = formats.upgraded(json.loads((root / "config.json").read_bytes()), path)
        if config["task"] != "squad":
            raise UserError(f"{path} is a run of the task {config['task']!r}, not a reader.")
        weights = data_folder.read_arrays(root / "weights.npz")
        words = json.loads((root / VOCABULARY_FILE).read_bytes())
        found, source = _find_vectors(config, path, vectors, data_dir)
        vocabulary = Vocabulary(words["characters"], words["words"], words["word_size"], found)
    return StoredReader(path, config, vocabulary, weights, source)


def export(stored: StoredReader, path: Path, with_vectors: bool) -> None:
    files.refuse_overwriting(path, [stored.path, stored.vectors_source])
    vectors = stored.vocabulary.vectors
    # Only the vectors' name travels: the folders of this machine mean nothing on another.
    config = {**stored.config, "sources": {"vectors": vectors.name} if vectors else {}}
    arrays = {"weights.npz": stored.weights}
    if vectors and with_vectors:
        arrays[_VECTORS_FILE] = vectors.to_arrays()
    with files.write_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("config.json", json.dumps(config, indent=1))
        archive.writestr(VOCABULARY_FILE, json.dumps(stored.vocabulary.to_stored()))
        for name, content in arrays.items():
            with archive.open(name, "w", force_zip64=True) as member:
                np.savez(member, allow_pickle=False, **content)


@contextlib.contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except (*checkpoints.DAMAGE, TypeError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise UserError(f"{path} is damaged, or is not a reader ({cause}).") from None


def _check_run(path: Path) -> None:
    folder = run_folder.RunFolder(path)
    if not folder.config_file.exists():
        raise UserError(f"{path} is not a run folder, such as runs/squad/small/full/seed0.")
    if not folder.finished:
        if not folder.weights_file.exists():
            raise UserError(f"{path} has no weights yet: it has not reached a validation.")
        log.warning("%s is unfinished; these are its best weights so far.", path)


def _find_vectors(
    config: dict[str, Any], path: Path, given: str | None, data_dir: Path
) -> tuple[WordVectors | None, str | None]:
    """The vectors, and where they were found."""
    checksum = config["data"]["vectors"]
    if checksum is None:
        if given not in (None, "none"):
            raise UserError(f"{path} learnt its own word vectors, and cannot use {given}.")
        return None, None
    stated = config["sources"]["vectors"]
    name = Path(stated).name
    places = map(str, filter(Path.is_file, [Path(stated), path.parent / name, data_dir / name]))
    nearby = stated if stated in GLOVE_NAMES else next(places, None)
    source = given or (str(path) if _holds_vectors(path) else nearby)
    if not source:
        raise UserError(
            f"{path} needs the word vectors {name}. Put that file in {data_dir}, "
            "or say where it is with --vectors (vectors= in Python)."
        )
    vectors = _read_vectors(source, data_dir)
    if vectors.checksum != checksum:
        raise UserError(
            f"The vectors in {vectors.name} differ from the {name} that {path} was trained with "
            f"(checksum {vectors.checksum[:12]}, not {checksum[:12]})."
        )
    return vectors, source


def _holds_vectors(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, _VECTORS_FILE).exists()


def _read_vectors(source: str, data_dir: Path) -> WordVectors:
    path = Path(source).expanduser()
    if not _holds_vectors(path):
        return load_vectors(source, data_dir)
    with refusing_damage(path):
        root = zipfile.Path(path)
        name = json.loads((root / "config.json").read_bytes())["sources"]["vectors"]
        return WordVectors.from_arrays(name, data_folder.read_arrays(root / _VECTORS_FILE))
