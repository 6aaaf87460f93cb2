"""The forest plot: each variant's difference from the reference, ours beside the paper's."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from rr_keras.reporting import wording
from rr_keras.reporting.table import Line, Table

# Inches. Fixed margins spare the extra drawing pass that an automatic layout makes.
_WIDTH, _LEFT, _RIGHT, _BELOW, _ROW, _TEXT_LINE = 10.0, 3.7, 1.1, 0.95, 0.27, 0.16
_COLOURS = {"better": "#0072b2", "worse": "#d55e00"}  # told apart by colour-blind readers too
_NEUTRAL = "#444444"
_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}  # A $ in a name is a dollar.
_WIDEST_LINEAR = 8  # Beyond this, one collapsed variant would squeeze the rest into a dot.


def draw(tables: Sequence[Table]) -> Figure:
    """One panel for each table."""
    captions = [textwrap.wrap(wording.one_line(wording.caption(t)), 150) for t in tables]
    above = [0.5 + _TEXT_LINE * len(caption) for caption in captions]
    bodies = [_ROW * max(len(_shown(table)), 1) for table in tables]
    height = top = sum(above) + sum(bodies) + _BELOW * len(tables)
    figure = Figure(figsize=(_WIDTH, height), dpi=120)
    for table, caption, header, body in zip(tables, captions, above, bodies, strict=True):
        title = wording.one_line(wording.title(table))
        figure.text(0.015, (top - 0.25) / height, title, size=11, weight="bold", **_PLAIN)
        figure.text(0.015, (top - 0.35) / height, "\n".join(caption), size=8, va="top", **_PLAIN)
        top -= header + body
        box = (_LEFT / _WIDTH, top / height, 1 - (_LEFT + _RIGHT) / _WIDTH, body / height)
        axes = figure.add_axes(box)
        _draw_rows(axes, table)
        _draw_scale(axes, table)
        top -= _BELOW
        _draw_legend(figure, table, top / height)
    return figure


def _shown(table: Table) -> list[Line]:
    """The lines that can be run, less the reference, which is the line at 0."""
    others = (line for line in table.lines if line.variant != table.layout.reference)
    return [line for line in others if line.runs or not line.entry.quoted_only]


def _draw_rows(axes: Axes, table: Table) -> None:
    lines, measure = _shown(table), table.layout.main_measure
    reference = table.layout.entries.get(table.layout.reference)
    published = reference.published.get(measure) if reference else None
    beside = {"transform": axes.get_yaxis_transform(), "va": "center", "size": 9, **_PLAIN}
    axes.axvline(0, color="black", linewidth=0.8)
    for row, line in enumerate(lines):
        verdict, label = table.verdict(line), wording.one_line(line.entry.label)
        colour = _COLOURS.get(verdict, _NEUTRAL)
        axes.text(
            -0.015, row, label if len(label) <= 54 else f"{label[:53]}…", ha="right", **beside
        )
        axes.text(1.015, row, verdict, color=colour, **beside)
        if line.difference:
            for comparisons, width in ((table.comparisons, 0.8), (1, 2.6)):
                if interval := line.difference.interval(comparisons):
                    axes.add_line(_bar(interval, row, colour, width))
            axes.add_line(_our_mark(line.difference.estimate, row, colour))
        if published is not None and measure in line.entry.published:
            axes.add_line(_paper_mark(line.entry.published[measure] - published, row + 0.27))
    axes.set_ylim(max(len(lines), 1) - 0.4, -0.6)
    axes.set_yticks([])
    axes.spines[["left", "right", "top"]].set_visible(False)


def _draw_scale(axes: Axes, table: Table) -> None:
    extent = axes.dataLim.intervalx
    heading = table.layout.measures[table.layout.main_measure]
    label = f"{heading} minus that of {wording.reference_label(table)}"
    label += "; lower is better" * table.layout.lower_is_better
    if max(abs(extent)) > _WIDEST_LINEAR:
        label += " (logarithmic beyond ±1)"
        axes.set_xscale("symlog", linthresh=1, linscale=0.5)
        low, high = min(extent[0], -1) * 1.2, max(extent[1], 1) * 1.2
        steps = (1, 3) if max(-low, high) < 1000 else (1,)
        marks = [
            sign * step * 10**power for sign in (-1, 1) for power in range(9) for step in steps
        ]
        ticks = sorted(mark for mark in [0, *marks] if low <= mark <= high)
        axes.set_xticks(ticks, [f"{tick:g}".replace("-", "−") for tick in ticks])
        axes.set_xlim(low, high)
        axes.minorticks_off()
    else:
        axes.set_xlim(min(extent[0] * 1.05, -0.5), max(extent[1] * 1.05, 0.5))
    axes.tick_params(labelsize=8)
    axes.grid(axis="x", color="#e4e4e4")
    axes.set_xlabel(label, size=9, **_PLAIN)


def _draw_legend(figure: Figure, table: Table, bottom: float) -> None:
    ours = "ours, on synthetic data" if table.synthetic else "ours"
    keys = {ours: _our_mark(0, 0, _NEUTRAL), "paper, as published": _paper_mark(0, 0)}
    if any(line.interval for line in table.lines):
        keys["95% interval"] = _bar((0, 0), 0, _NEUTRAL, 2.6)
        keys[f"corrected for {table.comparisons} comparisons"] = _bar((0, 0), 0, _NEUTRAL, 0.8)
    place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (0.95, bottom)}
    figure.legend(list(keys.values()), list(keys), ncols=4, fontsize=8, frameon=False, **place)


def _bar(interval: tuple[float, float], row: float, colour: str, width: float) -> Line2D:
    return Line2D(interval, [row, row], color=colour, linewidth=width, solid_capstyle="butt")


def _our_mark(x: float, row: float, colour: str) -> Line2D:
    return Line2D([x], [row], color=colour, marker="o", markersize=5.5, linestyle="")


def _paper_mark(x: float, row: float) -> Line2D:
    return Line2D([x], [row], color="#009e73", marker="^", markersize=5, mfc="white", linestyle="")
