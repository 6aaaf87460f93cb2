"""A table of runs whose settings differ, each beside the earlier one that is most like it."""

from collections.abc import Sequence

from rr_keras.reporting import as_markdown, grouping, wording
from rr_keras.reporting.runs import Run
from rr_keras.reporting.table import Layout


def render(trials: Sequence[tuple[str, Run]], layout: Layout) -> str:
    """`trials` are named runs, in order."""
    measures, main = layout.measures, layout.main_measure
    rows = [["Trial", "Beside", "Difference", *measures.values(), f"Δ {measures[main]}"]]
    for index, (name, run) in enumerate(trials):
        beside = change = gain = ""
        # A score on other questions is no yardstick. Of equally like trials, the best counts.
        if earlier := [t for t in trials[:index] if _scored_on(t[1]) == _scored_on(run)]:
            earlier.sort(key=lambda t: t[1].result[main], reverse=not layout.lower_is_better)
            beside, other = min(earlier, key=lambda trial: len(grouping.departures(run, trial[1])))
            change = "; ".join(grouping.departures(run, other))
            gain = f"{run.result[main] - other.result[main]:+z.2f}"
        scores = (f"{run.result[key]:.2f}" for key in measures)
        rows.append([*map(as_markdown.escape, (name, beside, change)), *scores, gain])
    runs = [run for _, run in trials]
    return (
        f"## Trials on {as_markdown.escape(wording.dataset(runs))}\n\n"
        f"{as_markdown.escape(wording.conditions(runs))}\n\n"
        f"{as_markdown.grid(rows, text_columns=(0, 1, 2))}\n"
        "Each trial is one run, so a small Δ may be chance.\n"
    )


def _scored_on(run: Run) -> list[object]:
    return [run.config["data"].get(split) for split in ("dev", "test")]
