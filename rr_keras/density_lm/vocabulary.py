"""The words that a model knows, with their statistics in the training text."""

import collections
import dataclasses
import functools
import re
import string
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from rr_keras.density_lm.alphabet import END, NUMBER, UNKNOWN

END_ID, UNKNOWN_ID = 0, 1
Sentences = Sequence[Sequence[str]]
_NUMERAL = re.compile(r"\d+([.,:/]\d+)*")
_PUNCTUATION = string.punctuation + "‘’“”…"


@dataclasses.dataclass(frozen=True)
class Vocabulary:
    words: Sequence[str]
    counts: Sequence[int]
    sentence_counts: Sequence[int]  # how many sentences hold each word

    @classmethod
    def fit(cls, sentences: Sentences, size: int = 10_000) -> Self:
        """END, UNKNOWN and the most frequent words, `size` in all."""
        seen = collections.Counter(word for sentence in sentences for word in sentence)
        ranked = sorted(seen.keys() - {END, UNKNOWN}, key=lambda word: (-seen[word], word))
        words = [END, UNKNOWN, *ranked[: size - 2]]
        ids = cls(words, (), ()).encode(sentences)
        sentence_of = np.cumsum(ids == END_ID) - (ids == END_ID)
        once_a_sentence = np.unique(sentence_of * len(words) + ids) % len(words)
        counts = (np.bincount(x, minlength=len(words)).tolist() for x in (ids, once_a_sentence))
        return cls(words, *counts)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def idf(self) -> np.ndarray:
        """Smoothed, so that it is positive even for END. A sentence is a document."""
        holding = np.array(self.sentence_counts)
        return np.log((1 + holding[END_ID]) / (1 + holding)) + 1

    @property
    def log_frequencies(self) -> np.ndarray:
        counts = np.maximum(self.counts, 1)
        return np.log(counts / counts.sum())

    def encode(self, sentences: Sentences) -> np.ndarray:
        """One stream of ids, with END after each sentence."""
        return self.ids(word for sentence in sentences for word in (*sentence, END))

    def ids(self, words: Iterable[str]) -> np.ndarray:
        index = self._index
        return np.array([index[w] if w in index else self._nearest(w) for w in words], np.int32)

    @functools.cached_property
    def _index(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.words)}

    def _nearest(self, word: str) -> int:
        """Reads "The", "said." and "1,200" as a model of Penn Treebank knows them."""
        bare = word.strip(_PUNCTUATION)
        forms = [word.lower(), bare, bare.lower(), NUMBER if _NUMERAL.fullmatch(bare) else UNKNOWN]
        return next((self._index[form] for form in forms if form in self._index), UNKNOWN_ID)
