"""What the model is told about each word."""

import collections
import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rr_keras.reader.config import CHARACTER_COUNT, WORD_LENGTH
from rr_keras.reader.tokenization import Tokenized
from rr_keras.reader.vectors import WordVectors

_PADDING, _UNKNOWN, _FIRST = 0, 1, 2  # character ids
_MOST_LEARNT_WORDS = 30_000
_STEM_LENGTH = 5  # characters


class WordFeatures(NamedTuple):
    """A row for each distinct word, under the names of the model's inputs."""

    characters: np.ndarray  # [W, 16]
    word_keys: np.ndarray  # [W, 2], numbers for the lower-case word and its stem; 0 is padding
    word_rows: np.ndarray  # [W], the learnt vector, or -1 for a pretrained one
    word_vectors: np.ndarray  # [W, e]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    characters: str
    words: list[str]  # those with learnt vectors; row 0 is for all unknown words
    word_size: int
    vectors: WordVectors | None

    @classmethod
    def fit(
        cls, texts: Tokenized, vectors: WordVectors | None, learnt_size: int, trained_words: int = 0
    ) -> "Vocabulary":
        characters: collections.Counter[str] = collections.Counter()
        words: collections.Counter[str] = collections.Counter()
        for word, count in zip(texts.words, np.bincount(texts.tokens).tolist(), strict=True):
            words[_folded(word)] += count
            for character in word:
                characters[character] += count
        known = "".join(c for c, _ in characters.most_common(CHARACTER_COUNT - _FIRST))
        most = trained_words if vectors else _MOST_LEARNT_WORDS
        # Words seen once stay unknown, which teaches the unknown word's vector.
        frequent = [word for word, count in words.most_common(most) if count > 1]
        size = vectors.values.shape[1] if vectors else learnt_size
        return cls(known, ["", *frequent], size, vectors)

    def to_stored(self) -> dict[str, Any]:
        return {"characters": self.characters, "words": self.words, "word_size": self.word_size}

    def features(self, words: list[str]) -> WordFeatures:
        codes = np.array([word[:WORD_LENGTH] for word in words], f"U{WORD_LENGTH}")
        characters = self._character_ids[codes.view(np.uint32).reshape(-1, WORD_LENGTH)]
        folded = list(map(_folded, words))
        keys = np.stack([_numbered(folded), _numbered([w[:_STEM_LENGTH] for w in folded])], axis=1)
        rows = np.array([self._learnt_rows.get(word, 0) for word in folded], np.int32)
        vectors, found = self.pretrained(words)
        rows[found & (rows == 0)] = -1
        return WordFeatures(characters.astype(np.int32), keys, rows, vectors)

    def pretrained(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The words' pretrained vectors [W, e], and which words have one [W]."""
        vectors = np.zeros((len(words), self.word_size), np.float32)
        known = self.vectors.rows if self.vectors else {}
        # As written first, for vectors that keep case.
        rows = np.array([known.get(word, known.get(_folded(word), -1)) for word in words])
        if self.vectors:
            vectors[rows >= 0] = self.vectors.values[rows[rows >= 0]]
        return vectors, rows >= 0

    @functools.cached_property
    def _learnt_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @functools.cached_property
    def _character_ids(self) -> np.ndarray:
        """By code point."""
        ids = np.full(0x110000, _UNKNOWN, np.uint8)
        ids[[ord(c) for c in self.characters]] = _FIRST + np.arange(len(self.characters))
        ids[0] = _PADDING
        return ids


def _numbered(words: list[str]) -> np.ndarray:
    """Equal numbers for equal words."""
    numbers = {"": 0}
    return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)


def _folded(word: str) -> str:
    return word.lower().replace("’", "'")
