"""The questions and vectors that a reader's job names."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from experiments.reader_presets import ReaderSettings
from rr_keras import files
from rr_keras.errors import UserError
from rr_keras.reader import examples, squad, storage, synthetic
from rr_keras.reader.questions import Question
from rr_keras.reader.squad_tfds import load_squad
from rr_keras.reader.storage import StoredReader
from rr_keras.reader.vectors import GLOVE_NAMES, WordVectors, load_vectors

DEFAULT_VECTORS = "glove.6B.100d"
SYNTHETIC = "synthetic"
_HELD_OUT = "held-out training questions of {}"


@dataclass(frozen=True)
class Split:
    name: str
    questions: list[Question]

    @functools.cached_property
    def checksum(self) -> str:
        passages: dict[str, int] = {}
        rows = [
            (q.id, q.question, passages.setdefault(q.context, len(passages)), q.answers, q.article)
            for q in self.questions
        ]
        return files.content_checksum([list(passages), rows])


@dataclass(frozen=True)
class SquadData:
    train: Split
    dev: Split
    vectors: WordVectors | None
    earlier: StoredReader | None  # whose weights and vocabulary to start from
    sources: dict[str, str]

    @property
    def name(self) -> str:
        same = self.dev.name in (self.train.name, _HELD_OUT.format(self.train.name))
        return self.dev.name if same else f"{self.dev.name}, trained on {self.train.name}"

    def checksums(self) -> dict[str, Any]:
        return {
            "train": self.train.checksum,
            "dev": self.dev.checksum,
            "vectors": self.vectors and self.vectors.checksum,
            "init_from": self.earlier and self.earlier.weights_checksum(),
            "synthetic": SYNTHETIC in (self.train.name, self.dev.name),
        }


def load_split(
    split: Literal["train", "validation"], file: str | None, generated: bool, data_dir: Path
) -> Split:
    if file is not None:
        name = Path(file).name
        questions = squad.read_questions(file, "train" if split == "train" else "score")
    elif generated:
        name = SYNTHETIC
        questions = synthetic.generate(*((4000, 0) if split == "train" else (200, 1)))
    else:
        name, questions = "SQuAD v1.1", load_squad(split, data_dir)
        if split != "train":  # As from a file, where scoring reads no offsets.
            questions = [
                q._replace(answers=tuple(a._replace(start=None) for a in q.answers))
                for q in questions
            ]
    return Split(name, squad.canonical(questions))


def scored_split(
    settings: ReaderSettings, train_file: str | None, dev_file: str | None, data_dir: Path
) -> Split:
    """The questions on which a run's result is measured."""
    if settings.score_on == "dev":
        return load_split("validation", dev_file, settings.synthetic, data_dir)
    train = load_split("train", train_file, settings.synthetic, data_dir)
    _, held_out = examples.hold_out(train.questions, settings.held_out_share)
    if not held_out:
        raise UserError("score_on=held_out, but nothing is held out. Raise held_out_share.")
    return Split(_HELD_OUT.format(train.name), held_out)


@functools.lru_cache(maxsize=1)
def load_data(
    data_dir: Path,
    settings: ReaderSettings,
    train_file: str | None = None,
    dev_file: str | None = None,
    vectors: str | None = None,
    init_from: str | None = None,
) -> SquadData:
    paths = {"train_file": train_file, "dev_file": dev_file}
    sources = {name: _absolute(path) for name, path in paths.items() if path}
    dev = scored_split(settings, train_file, dev_file, data_dir)
    train = load_split("train", train_file, settings.synthetic, data_dir)
    earlier = None
    if init_from is not None:
        earlier = storage.read(storage.locate(init_from), vectors, data_dir)
        sources["init_from"] = str(earlier.path.absolute())
        loaded, vectors = earlier.vocabulary.vectors, earlier.vectors_source
    else:
        vectors = vectors or ("none" if settings.synthetic else DEFAULT_VECTORS)
        loaded = None if vectors == "none" else load_vectors(vectors, data_dir)
    if loaded and vectors:
        sources["vectors"] = vectors if vectors in GLOVE_NAMES else _absolute(vectors)
    return SquadData(train, dev, loaded, earlier, sources)


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())
