"""Contexts and targets from a stream of word ids. A context never holds its target."""

import functools

import numpy as np

from rr_keras.backend.types import Batch
from rr_keras.density_lm.vocabulary import END_ID


def words_at(ids: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Before its start, a text is all END."""
    return np.where(positions < 0, END_ID, ids[np.maximum(positions, 0)]).astype(np.int32)


def windows(ids: np.ndarray, positions: np.ndarray, window: int) -> np.ndarray:
    """The words before each position, newest first: [B, window]."""
    return words_at(ids, positions[:, None] - 1 - np.arange(window))


def last_window(ids: np.ndarray, window: int) -> np.ndarray:
    """What the word after `ids` is predicted from: [1, window]."""
    return windows(np.append(ids, END_ID), np.array([len(ids)]), window)


def shuffled_windows(ids: np.ndarray, seed: int, step: int, size: int, window: int) -> Batch:
    """Every token is a target once an epoch."""
    epochs, places = np.divmod(step * size + np.arange(size), len(ids))
    positions = np.empty(size, int)
    for epoch in np.unique(epochs):
        positions[epochs == epoch] = _order(len(ids), seed, epoch)[places[epochs == epoch]]
    return {"contexts": windows(ids, positions, window), "targets": ids[positions]}


def running_lanes(ids: np.ndarray, step: int, lanes: int, unroll: int) -> Batch:
    """Each row goes on where it stopped a step ago, around the text as a ring: [lanes, unroll]."""
    starts = np.arange(lanes) * len(ids) // lanes + step * unroll
    positions = (starts[:, None] + np.arange(unroll)) % len(ids)
    return {"contexts": words_at(ids, positions - 1), "targets": ids[positions]}


@functools.lru_cache(maxsize=2)
def _order(length: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(length)
