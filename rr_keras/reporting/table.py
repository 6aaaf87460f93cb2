"""A results table as numbers, before it takes any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rr_keras.reporting import grouping, statistics
from rr_keras.reporting.runs import Run


@dataclass(frozen=True)
class Entry:
    """What is known of a row before anything runs."""

    label: str
    published: Mapping[str, float]
    quoted_only: bool = False


@dataclass(frozen=True)
class Layout:
    entries: Mapping[str, Entry]  # by variant, in the table's order
    measures: Mapping[str, str]  # result.json key: heading; the first is the one compared
    lower_is_better: bool
    reference: str  # the variant that the others are compared with

    @property
    def main_measure(self) -> str:
        return next(iter(self.measures))


@dataclass(frozen=True)
class Line:
    variant: str
    entry: Entry
    runs: Sequence[Run]
    difference: statistics.Difference | None  # from the reference, if both have run

    def mean(self, measure: str) -> float | None:
        return float(np.mean([run.result[measure] for run in self.runs])) if self.runs else None

    def spread(self, measure: str) -> float | None:
        """The sample standard deviation over seeds."""
        scores = [run.result[measure] for run in self.runs]
        return float(np.std(scores, ddof=1)) if len(scores) > 1 else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.difference.interval() if self.difference else None


@dataclass(frozen=True)
class Table:
    layout: Layout
    lines: Sequence[Line]
    runs: Sequence[Run]
    number: int | None  # None for a study's only table
    differences: Sequence[str]  # from table 1

    @property
    def synthetic(self) -> bool:
        return self.runs[0].synthetic

    @property
    def comparisons(self) -> int:
        compared = sum(line.difference is not None for line in self.lines)
        return max(statistics.LEAST_COMPARISONS, compared)

    def verdict(self, line: Line) -> str:
        """Better, worse or unresolved, or else why the line has no verdict."""
        if not line.runs:
            return "quoted" if line.entry.quoted_only else "not run"
        if line.variant == self.layout.reference:
            return "reference"
        if line.difference is None:
            return "no reference"
        return line.difference.verdict(self.comparisons, self.layout.lower_is_better) or "one seed"


def build_tables(runs: Sequence[Run], layout: Layout) -> list[Table]:
    """One table for each group of like runs."""
    groups = grouping.group_alike(runs)
    return [
        Table(
            layout,
            _lines(group, layout),
            group,
            number if len(groups) > 1 else None,
            grouping.differences(group, groups[0]),
        )
        for number, group in enumerate(groups, 1)
    ]


def _lines(runs: Sequence[Run], layout: Layout) -> list[Line]:
    own_variants = sorted({run.variant for run in runs}.difference(layout.entries))
    entries = {**layout.entries, **{name: Entry(name, {}) for name in own_variants}}
    runs_of = {name: [run for run in runs if run.variant == name] for name in entries}
    scores = {
        name: np.array([r.article_means for r in its]) for name, its in runs_of.items() if its
    }
    differences = statistics.compare(scores, layout.reference, runs[0].article_sizes)
    return [
        Line(name, entry, runs_of[name], differences.get(name))
        for name, entry in entries.items()
        if runs_of[name] or entry.published
    ]
