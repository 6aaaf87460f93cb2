"""The differences between variants, and how far to trust them. See docs/tables.md."""

import functools
import math
from collections.abc import Mapping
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
        # Banerjee: with a t value for each source, the many articles cannot vouch for few seeds.
        margin = math.sqrt(sum(t_critical(rate, n.degrees) ** 2 * n.variance for n in self.noises))
        return self.estimate - margin, self.estimate + margin

    def verdict(self, comparisons: int, lower_is_better: bool = False) -> Verdict | None:
        interval = self.interval(comparisons)
        if interval is None:
            return None
        if interval[0] <= 0 <= interval[1]:
            return "unresolved"
        return "better" if (self.estimate < 0) == lower_is_better else "worse"


def compare(
    scores: Mapping[str, np.ndarray], reference: str, sizes: np.ndarray
) -> dict[str, Difference]:
    """Every other variant minus `reference`.

    Each variant's scores are its means by [seed, article]; `sizes` counts the articles' questions.
    """
    if reference not in scores:
        return {}
    shares = sizes / sizes.sum()
    spreads = _variances_over_seeds({name: s @ shares for name, s in scores.items()})
    differences = {}
    for name in (name for name in scores if name != reference):
        by_article = scores[name].mean(axis=0) - scores[reference].mean(axis=0)
        noises = []
        if name in spreads and reference in spreads:
            seeds = len(scores[name]), len(scores[reference])
            noises.append(_seed_noise((spreads[name], spreads[reference]), seeds))
            if len(sizes) > 1:
                noises.append(_article_noise(by_article, shares))
        differences[name] = Difference(float(by_article @ shares), tuple(noises))
    return differences


def _variances_over_seeds(totals: Mapping[str, np.ndarray]) -> dict[str, float]:
    """A few seeds often agree by luck, so no variant counts as steadier than the median one."""
    variances = {name: float(runs.var(ddof=1)) for name, runs in totals.items() if len(runs) > 1}
    floor = float(np.median(list(variances.values()))) if variances else 0.0
    return {name: max(variance, floor) for name, variance in variances.items()}


def _seed_noise(variances: tuple[float, float], seeds: tuple[int, int]) -> Noise:
    """Welch's estimate, crediting neither side with more degrees of freedom than the smaller."""
    a, b = variances[0] / seeds[0], variances[1] / seeds[1]
    sides = (a + b) ** 2 / (a**2 + b**2) if a + b else 2  # from 1, if one side dominates, to 2
    return Noise(a + b, round(sides * (min(seeds) - 1), 2))


def _article_noise(by_article: np.ndarray, shares: np.ndarray) -> Noise:
    """The jackknife: how far the difference moves when each article is left out."""
    shifts = shares * (by_article @ shares - by_article) / (1 - shares)
    effective_articles = 1 / float(shares @ shares)  # Kish: unequal articles count for fewer
    return Noise(float(shifts.var()) * (len(shares) - 1), max(1, effective_articles - 1))


@functools.lru_cache(maxsize=4096)
def t_critical(rate: float, degrees: float) -> float:
    """The value that |t| exceeds with probability `rate`, for one degree of freedom or more.

    Importing SciPy for this would take longer than all the statistics of a table.
    """
    # With t = sqrt(degrees) tan(angle), the angle's density is cos(angle) ** (degrees - 1).
    angles = np.linspace(min(math.pi / 2, 10 / math.sqrt(degrees)), 0, 4001)
    density = np.cos((angles[1:] + angles[:-1]) / 2) ** (degrees - 1)
    tail = np.concatenate([[0], density.cumsum()]) / density.sum()
    return math.sqrt(degrees) * math.tan(np.interp(rate, tail, angles))
