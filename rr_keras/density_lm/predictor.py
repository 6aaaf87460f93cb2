"""What every language model here can do, whether it learns or counts."""

import abc
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from rr_keras.density_lm.vocabulary import END_ID

Forecast = tuple[np.ndarray, np.ndarray]  # positions [n], and log p of every word at each [n, V]


class Predictor(Protocol):
    def log_probabilities(self, ids: np.ndarray) -> np.ndarray:
        """Of each token, given those before it: [T]."""

    def next_word(self, ids: np.ndarray) -> np.ndarray:
        """The log-probability of every word after `ids`: [V]."""


class NeuralPredictor:
    """A `Predictor` that computes whole distributions anyway."""

    @abc.abstractmethod
    def forecasts(self, ids: np.ndarray, first: int = 0) -> Iterator[Forecast]:
        """Covers each position from `first` on once, in any order."""

    def log_probabilities(self, ids: np.ndarray) -> np.ndarray:
        found = np.full(len(ids), np.nan)  # A token passed over would spoil the mean, not hide.
        for positions, distributions in self.forecasts(ids):
            found[positions] = distributions[np.arange(len(positions)), ids[positions]]
        return found

    def next_word(self, ids: np.ndarray) -> np.ndarray:
        ((_, distributions),) = self.forecasts(np.append(ids, END_ID), first=len(ids))
        return distributions[0]


def perplexity(log_probabilities: np.ndarray) -> float:
    return float(np.exp(-np.mean(log_probabilities, dtype=np.float64)))
