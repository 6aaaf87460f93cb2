"""The difference between two variants, and how far to trust it. See docs/tables.md."""

import functools
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

ERROR_RATE = 0.05
# The paper's twelve ablations. A table that is still filling up is held to the same standard.
LEAST_COMPARISONS = 12

Verdict = Literal["better", "worse", "unresolved"]


@dataclass(frozen=True)
class Noise:
    """One source of error in a difference: its variance, estimated on `degrees` of freedom."""

    variance: float
    degrees: float


@dataclass(frozen=True)
class Difference:
    estimate: float
    noises: tuple[Noise, ...]  # empty when either side has one seed

    def interval(self, comparisons: int = 1) -> tuple[float, float] | None:
        """A 95% interval, widened so that `comparisons` of them hold together (Bonferroni)."""
        if not self.noises:
            return None
        rate = ERROR_RATE / comparisons
        margin = math.sqrt(sum(t_critical(rate, n.degrees) ** 2 * n.variance for n in self.noises))
        return self.estimate - margin, self.estimate + margin

    def verdict(self, comparisons: int, lower_is_better: bool = False) -> Verdict | None:
        interval = self.interval(comparisons)
        if interval is None:
            return None
        if interval[0] <= 0 <= interval[1]:
            return "unresolved"
        return "better" if (self.estimate < 0) == lower_is_better else "worse"


def compare(variant: np.ndarray, reference: np.ndarray, sizes: np.ndarray) -> Difference:
    """Variant minus reference, each given as mean scores [seeds, articles]."""
    shares = sizes / sizes.sum()
    by_article = variant.mean(axis=0) - reference.mean(axis=0)
    estimate = float(by_article @ shares)
    if min(len(variant), len(reference)) < 2:
        return Difference(estimate, ())
    sides = [variant @ shares, reference @ shares]
    noises = [Noise(float(s.var(ddof=1)) / len(s), len(s) - 1) for s in sides]
    if len(sizes) > 1:
        shifts = shares * (by_article - estimate) / (1 - shares)
        noises.append(Noise(float(shifts.var()) * (len(sizes) - 1), len(sizes) - 1))
    return Difference(estimate, tuple(noises))


@functools.cache
def t_critical(rate: float, degrees: float) -> float:
    """The value that |t| exceeds with probability `rate`, for one degree of freedom or more.

    Importing SciPy for this would take longer than all the statistics of a table.
    """
    # With t = sqrt(degrees) tan(angle), the angle's density is cos(angle) ** (degrees - 1).
    angles = np.linspace(min(math.pi / 2, 10 / math.sqrt(degrees)), 0, 4001)
    density = np.cos((angles[1:] + angles[:-1]) / 2) ** (degrees - 1)
    tail = np.concatenate([[0], density.cumsum()]) / density.sum()
    return math.sqrt(degrees) * math.tan(np.interp(rate, tail, angles))
