"""Span search."""

import heapq
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Span = tuple[int, int, float]  # first token, last token, score


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits.astype(np.float64) - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def ranked_spans(start: np.ndarray, end: np.ndarray, limit: int | None) -> Iterator[Span]:
    """Every span with 0 <= last - first <= limit, by falling start[first] + end[last].

    The best takes time linear in the length. The rest are found only as they are asked for.
    """
    if limit is None or limit >= len(start):
        limit, best_start = len(start), np.maximum.accumulate(start)
    else:
        led_in = np.concatenate([np.full(limit, -np.inf), start])
        best_start = sliding_window_view(led_in, limit + 1).max(axis=1)
    best_totals = best_start + end  # of the spans that end at each token

    def best_within(last: int, low: int, high: int) -> tuple[float, int, int, int, int]:
        first = low + int(start[low : high + 1].argmax())
        return -float(start[first] + end[last]), last, first, low, high

    # The heap holds the best span of each range of starts, for the ends admitted so far.
    heap: list[tuple[float, int, int, int, int]] = []
    waiting = _descending(best_totals)
    upcoming: int | None = next(waiting)
    while heap or upcoming is not None:
        if upcoming is not None and not (heap and -heap[0][0] >= best_totals[upcoming]):
            entry, admitted = best_within(upcoming, max(0, upcoming - limit), upcoming), True
        else:
            entry, admitted = heapq.heappop(heap), False
        negative_score, last, first, low, high = entry
        yield first, last, -negative_score
        if admitted:
            upcoming = next(waiting, None)
        for below, above in ((low, first - 1), (first + 1, high)):
            if below <= above:
                heapq.heappush(heap, best_within(last, below, above))


def _descending(values: np.ndarray) -> Iterator[int]:
    """Indices by falling value; sorts only if more than the first is wanted."""
    yield int(values.argmax())
    yield from map(int, np.argsort(-values, kind="stable")[1:])
