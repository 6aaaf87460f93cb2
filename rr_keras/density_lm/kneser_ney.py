"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), in NumPy.

Contexts stop at the start of their sentence, for which the END before it stands.
"""

from dataclasses import dataclass

import numpy as np
from pydantic import PositiveInt

from rr_keras.density_lm import batches
from rr_keras.density_lm.variant import Variant
from rr_keras.density_lm.vocabulary import END_ID

_UNSEEN = -1
_PLAIN_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


@dataclass(frozen=True)
class _Level:
    """The n-grams of one length. A key is (index of a context) * V + (a word)."""

    contexts: np.ndarray  # sorted keys: the context one word shorter, and the word before it
    grams: np.ndarray  # sorted keys: the context, and the word after it
    discounted: np.ndarray  # the probability that each gram keeps
    backoff: np.ndarray  # the probability that each context leaves to the level below


class KneserNey(Variant):
    order: PositiveInt = 5

    def __init__(self, ids: np.ndarray, words: int) -> None:
        self.words = words
        before = batches.windows(ids, np.arange(len(ids)), self.order)
        reach = _reach(before)
        context = np.zeros(len(ids), np.int64)
        keys = np.zeros(len(ids), np.int64)
        found = []
        for length in range(self.order):
            (at,) = np.nonzero(reach >= length)
            contexts, context[at] = np.unique(keys[at], return_inverse=True)
            grams, first, gram = np.unique(
                context[at] * words + ids[at], return_index=True, return_inverse=True
            )
            found.append((contexts, grams, at, gram, at[first]))
            keys = context * words + before[:, length]

        self.levels: list[_Level] = []
        counted = np.ones(len(ids), bool)  # The longest grams count every time they occur.
        for length, (contexts, grams, at, gram, firsts) in reversed(list(enumerate(found))):
            counts = np.bincount(gram[counted[at] | (reach[at] == length)], minlength=len(grams))
            self.levels.insert(0, self._smooth(contexts, grams, counts))
            # Shorter ones count once for each different word before them, if one can be there.
            counted = np.zeros(len(ids), bool)
            counted[firsts] = True

    @property
    def gram_count(self) -> int:
        return sum(len(level.grams) for level in self.levels)

    def log_probabilities(self, ids: np.ndarray) -> np.ndarray:
        return self._score(batches.windows(ids, np.arange(len(ids)), self.order), ids)

    def next_word(self, ids: np.ndarray) -> np.ndarray:
        before = batches.last_window(ids, self.order)
        return self._score(before.repeat(self.words, axis=0), np.arange(self.words))

    def _smooth(self, contexts: np.ndarray, grams: np.ndarray, counts: np.ndarray) -> _Level:
        discount = _discounts(counts)[np.minimum(counts, 3)]
        context = grams // self.words
        totals = np.bincount(context, counts)
        backoff = np.bincount(context, discount) / totals
        return _Level(contexts, grams, (counts - discount) / totals[context], backoff)

    def _score(self, before: np.ndarray, targets: np.ndarray) -> np.ndarray:
        probabilities = np.full(len(targets), 1 / self.words)
        keys = np.zeros(len(targets), np.int64)
        for length, level in enumerate(self.levels):
            if not len(level.contexts):
                break  # No training sentence was this long.
            context = _find(level.contexts, keys)
            gram = _find(level.grams, context * self.words + targets)
            own = np.where(gram == _UNSEEN, 0, level.discounted[gram])
            mixed = own + level.backoff[context] * probabilities
            probabilities = np.where(context == _UNSEEN, probabilities, mixed)
            keys = context * self.words + before[:, length]  # negative once a context is unseen
        return np.log(probabilities)


def _reach(before: np.ndarray) -> np.ndarray:
    """How many words of each window belong to the sentence, its start mark included."""
    return 1 + np.cumprod(before != END_ID, axis=1).sum(axis=1)


def _find(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    index = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[index] == keys, index, _UNSEEN)


def _discounts(counts: np.ndarray) -> np.ndarray:
    """What is taken from a count of 0, 1, 2 and more. Small texts cannot estimate it."""
    n = np.bincount(counts, minlength=5)[1:5]  # how many grams have a count of 1, 2, 3, 4
    if not n.all():
        return _PLAIN_DISCOUNTS
    size = np.arange(1, 4)
    discounts = size - (size + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
    return np.array([0, *discounts]) if discounts.min() > 0 else _PLAIN_DISCOUNTS
