"""Overlapping windows over a long passage."""

import itertools
from typing import NamedTuple

WHOLE = 800  # A passage of up to this many tokens is read at once, as all of SQuAD's dev set is.
LENGTH, OVERLAP = 400, 100


class Window(NamedTuple):
    """The model reads tokens first:stop, and its logits count for keep_first:keep_stop."""

    first: int
    stop: int
    keep_first: int
    keep_stop: int


def windows(length: int) -> list[Window]:
    """Each token is kept exactly once, from the window in which it is farthest from an edge."""
    if length <= WHOLE:
        return [Window(0, length, 0, length)]
    firsts = [*range(0, length - LENGTH, LENGTH - OVERLAP), length - LENGTH]
    seams = [0, *((a + LENGTH + b) // 2 for a, b in itertools.pairwise(firsts)), length]
    return [Window(f, f + LENGTH, *seams[i : i + 2]) for i, f in enumerate(firsts)]
