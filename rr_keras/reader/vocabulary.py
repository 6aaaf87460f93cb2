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


class WordFeatures(NamedTuple):
    """A row for each distinct word, under the names of the model's inputs."""

    characters: np.ndarray  # [W, 16]
    word_rows: np.ndarray  # [W], the learnt vector, or -1 for a pretrained one
    word_vectors: np.ndarray  # [W, e]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    characters: str
    words: list[str]  # those with learnt vectors; row 0 is for all unknown words
    word_size: int
    vectors: WordVectors | None

    @classmethod
    def fit(cls, texts: Tokenized, vectors: WordVectors | None, learnt_size: int) -> "Vocabulary":
        characters: collections.Counter[str] = collections.Counter()
        words: collections.Counter[str] = collections.Counter()
        for word, count in zip(texts.words, np.bincount(texts.tokens).tolist(), strict=True):
            words[_folded(word)] += count
            for character in word:
                characters[character] += count
        known = "".join(c for c, _ in characters.most_common(CHARACTER_COUNT - _FIRST))
        if vectors:
            return cls(known, [""], vectors.values.shape[1], vectors)
        # Words seen once stay unknown, which teaches the unknown word's vector.
        frequent = [word for word, count in words.most_common(_MOST_LEARNT_WORDS) if count > 1]
        return cls(known, ["", *frequent], learnt_size, None)

    def to_stored(self) -> dict[str, Any]:
        return {"characters": self.characters, "words": self.words, "word_size": self.word_size}

    def features(self, words: list[str]) -> WordFeatures:
        codes = np.array([word[:WORD_LENGTH] for word in words], f"U{WORD_LENGTH}")
        characters = self._character_ids[codes.view(np.uint32).reshape(-1, WORD_LENGTH)]
        rows = np.array([self._learnt_rows.get(_folded(word), 0) for word in words], np.int32)
        vectors = np.zeros((len(words), self.word_size), np.float32)
        if self.vectors:
            known = self.vectors.rows  # As written first, for vectors that keep case.
            found = np.array([known.get(word, known.get(_folded(word), -1)) for word in words])
            vectors[found >= 0] = self.vectors.values[found[found >= 0]]
            rows[found >= 0] = -1
        return WordFeatures(characters.astype(np.int32), rows, vectors)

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


def _folded(word: str) -> str:
    return word.lower().replace("’", "'")
