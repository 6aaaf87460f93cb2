"""Figure 5 and the performance breakdown: where runs gain and lose F1."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rr_keras.reader import analysis
from rr_keras.reader.analysis import Group, ScoredRun
from rr_keras.reporting import legend


def f1_by_kind(*runs: ScoredRun) -> Figure:
    """Figure 5: F1 by the answer's length, above, and by the question's wh-word, below."""
    figure = _figure(runs, height=6.6)
    for axes, split, heading in zip(
        figure.subplots(2),
        (analysis.by_answer_length, analysis.by_question_word),
        ("Words in the first reference answer", "Question word"),
        strict=True,
    ):
        splits = [split(run) for run in runs]
        groups = {name: group for name, group in splits[0].items() if group.questions}
        _draw_bars(
            axes,
            [f"{name}\n({group.questions:,})" for name, group in groups.items()],
            [[each[name].f1 or 0 for name in groups] for each in splits],
        )
        axes.set_xlabel(f"{heading} (number of questions)", size=9)
        axes.set_ylabel("F1", size=9)
    return figure


def breakdown(*runs: ScoredRun) -> Figure:
    """The shares of failures, partial successes and successes."""
    figure = _figure(runs, height=3.8)
    axes, splits = figure.subplots(), [analysis.breakdown(run) for run in runs]
    names = ["Failure\nF1 = 0", f"Partial success\n{_partial_means(splits)}", "Success\nF1 = 100"]
    _draw_bars(axes, names, [[group.share for group in each.values()] for each in splits])
    axes.set_ylabel(f"% of {len(runs[0].questions):,} questions", size=9)
    return figure


def _partial_means(splits: Sequence[Mapping[str, Group]]) -> str:
    means = (each["partial"].f1 for each in splits)
    return "mean F1 " + " / ".join("–" if mean is None else f"{mean:.1f}" for mean in means)


def _figure(runs: Sequence[ScoredRun], height: float) -> Figure:
    analysis.check_comparable(runs)
    figure = Figure(figsize=(10, height), dpi=120, layout="constrained")
    legend.add(figure, [f"{run.label}: F1 {run.f1:.1f}" for run in runs])
    return figure


def _draw_bars(axes: Axes, names: Sequence[str], by_run: Sequence[Sequence[float]]) -> None:
    places, width = np.arange(len(names)), 0.8 / max(len(by_run), 2)
    for number, heights in enumerate(by_run):
        shift = (number - (len(by_run) - 1) / 2) * width
        bars = axes.bar(places + shift, heights, width, color=legend.colour(number))
        axes.bar_label(bars, fmt="%.1f", size=8, padding=1)
    axes.set_xticks(places, names)
    axes.set(xlim=(-0.6, len(names) - 0.4), ylim=(0, 106), axisbelow=True)
    axes.tick_params(labelsize=9)
    axes.grid(axis="y", color="#e4e4e4")
    axes.spines[["right", "top"]].set_visible(False)
