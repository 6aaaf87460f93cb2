"""Pretrained word vectors: GloVe by name, or a text file of GloVe, word2vec or fastText."""

import functools
import hashlib
import itertools
import logging
import re
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rr_keras import data_folder, files
from rr_keras.data_folder import Arrays, Download
from rr_keras.errors import UserError

log = logging.getLogger(__name__)
GLOVE_NAMES = tuple(f"glove.6B.{size}d" for size in (50, 100, 200, 300))
GLOVE_WORDS = 400_000
GLOVE = Download(
    "glove.6B.zip",
    "https://huggingface.co/stanfordnlp/glove/resolve/main/glove.6B.zip",
    "617afb2fe6cbd085c235baf7a465b96f4112bd7f7ccb2b2cbd649fed9cbcf2fb",
)
Line = tuple[int, str]  # its number and its text


@dataclass(frozen=True, eq=False)
class WordVectors:
    name: str
    words: list[str]
    values: np.ndarray  # [words, size]
    checksum: str  # of the words and numbers, however the file was saved

    @classmethod
    def from_arrays(cls, name: str, arrays: Arrays) -> "WordVectors":
        digest = hashlib.sha256(arrays["words"].data)
        digest.update(arrays["values"].data)
        words = data_folder.unpack_text(arrays["words"]).split("\n")
        return cls(name, words, arrays["values"], digest.hexdigest())

    def to_arrays(self) -> Arrays:
        return {"words": data_folder.pack_text("\n".join(self.words)), "values": self.values}

    @functools.cached_property
    def rows(self) -> dict[str, int]:
        """A repeated word keeps its first row."""
        return dict(zip(reversed(self.words), reversed(range(len(self.words))), strict=True))


def load_vectors(source: str, data_dir: Path) -> WordVectors:
    path = _glove_file(source, data_dir) if source in GLOVE_NAMES else Path(source).expanduser()
    if not path.is_file():
        raise UserError(
            f"There is no vectors file {source}. Give a file, none, or {', '.join(GLOVE_NAMES)}."
        )
    key = f"vectors-{files.file_checksum(path)}"
    arrays = data_folder.cached(data_dir, key, lambda: _parse(path))
    if source in GLOVE_NAMES and len(arrays["values"]) != GLOVE_WORDS:
        raise UserError(f"{path} is not the whole of {source}. Move it away to download it again.")
    return WordVectors.from_arrays(source if source in GLOVE_NAMES else path.name, arrays)


def _glove_file(name: str, data_dir: Path) -> Path:
    path = data_dir / f"{name}.txt"
    if not path.exists():
        try:
            archive = GLOVE.fetch(data_dir)
        except UserError as error:
            raise UserError(f"{error} Its member {path.name} alone, at {path}, will do.") from None
        with (
            zipfile.Path(archive, path.name).open("rb") as member,
            files.write_atomically(path) as file,
        ):
            shutil.copyfileobj(member, file)
    return path


def _parse(path: Path) -> Arrays:
    if ".bin" in path.suffixes:
        raise UserError(f"{path}: binary word2vec and fastText files are not read. Give the text.")
    log.info("Reading %s; this happens once.", path)
    words: list[str] = []
    blocks = []
    with files.open_text(path) as file:
        lines = ((n, text) for n, raw in enumerate(file, 1) if (text := raw.rstrip(" \t\n")))
        promised, size, rows = _shape(lines, path)
        while block := list(itertools.islice(rows, 10_000)):
            parts = [_split(line, size, path) for line in block]
            words += [word for word, _ in parts]
            blocks.append(_numbers([numbers for _, numbers in parts], block, path))
    if not words or promised not in (None, len(words)):
        raise UserError(f"{path}: the header promises {promised} words, and {len(words)} follow.")
    return {"words": data_folder.pack_text("\n".join(words)), "values": np.concatenate(blocks)}


def _shape(lines: Iterator[Line], path: Path) -> tuple[int | None, int, Iterator[Line]]:
    """The word count if a header gives one, the width, and the remaining lines."""
    first = next(lines, None)
    if first is None:
        raise UserError(f"{path} holds no vectors.")
    if header := re.fullmatch(r"(\d{1,12})[ \t]+([1-9]\d{0,5})", first[1]):
        return int(header[1]), int(header[2]), lines
    size = len(list(itertools.takewhile(_is_number, reversed(_fields(first[1])[1:]))))
    if not size:
        raise UserError(f"{path}, line {first[0]}: expected a word and then its numbers.")
    return None, size, itertools.chain([first], lines)


def _split(line: Line, size: int, path: Path) -> tuple[str, str]:
    number, text = line
    if text.count(" ") == size and "\t" not in text and "  " not in text:
        word, _, numbers = text.partition(" ")
        return word, numbers
    fields = _fields(text)
    word_parts = fields[:-size]  # A word may hold spaces, but a surplus number is a fault.
    if not word_parts or (len(word_parts) > 1 and _is_number(word_parts[-1])):
        raise UserError(
            f"{path}, line {number}: expected a word and {size} numbers, found {len(fields) - 1}."
        )
    return " ".join(word_parts), " ".join(fields[-size:])


def _numbers(rows: list[str], lines: list[Line], path: Path) -> np.ndarray:
    try:
        values = np.loadtxt(rows, np.float32, comments=None, delimiter=" ", ndmin=2)
        if np.isfinite(values).all():
            return values
    except ValueError:
        pass
    if len(rows) > 1:  # Find the line at fault.
        for row, line in zip(rows, lines, strict=True):
            _numbers([row], [line], path)
    raise UserError(f"{path}, line {lines[0][0]}: a value is not a finite number.")


def _fields(text: str) -> list[str]:
    return re.split(r"[ \t]+", text)  # Other white space can be part of a word.


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
