"""A table's title, caption and cells as plain text, which each format then escapes."""

from collections.abc import Iterable, Sequence

from rr_keras.reporting.runs import Run
from rr_keras.reporting.table import Line, Table


def title(table: Table) -> str:
    number = f"Group {table.number}: " if table.number else ""
    presets = _listed(run.config["preset"] for run in table.runs)
    return f"{number}Results on {dataset(table.runs)}, preset {presets}"


def dataset(runs: Sequence[Run]) -> str:
    name = _listed(run.result.get("dataset") for run in runs) or runs[0].config["task"]
    if not runs[0].synthetic:
        return name
    return "synthetic data" if name == "synthetic" else f"synthetic data ({name})"


def caption(table: Table) -> str:
    """What was measured, and how it differs from the study's first table."""
    unlike = "; ".join(table.differences)
    return conditions(table.runs) + (f" Not comparable with group 1: {unlike}." if unlike else "")


def conditions(runs: Sequence[Run]) -> str:
    facts = {
        "Budget": _budget(runs),
        "Seeds": ", ".join(map(str, sorted({run.seed for run in runs}))),
        "Vectors": _listed(run.result.get("vectors") for run in runs),
        "Hardware": _listed(run.result.get("hardware") for run in runs),
        "Back end": _listed(run.result.get("backend") for run in runs),
    }
    return " ".join(f"{name}: {value}." for name, value in facts.items() if value)


def key(table: Table) -> str:
    """How to read the columns."""
    sentences = [
        "Paper: as published, on the paper's data and budget.",
        "The other figures are measured here: mean ± standard deviation over seeds.",
    ]
    if table.synthetic:
        sentences.append("Scores on synthetic data say nothing about the paper's.")
    if table.layout.lower_is_better:
        sentences.append("Lower is better.")
    if any(line.difference for line in table.lines):
        sentences.append(f"Δ: the row minus {reference_label(table)}.")
    if any(line.interval for line in table.lines):
        articles = len(table.runs[0].article_sizes)
        sources = f"and the sampling of {articles:,} dev articles" if articles > 1 else "only"
        sentences.append(
            f"Its 95% interval covers seed variation {sources}. Verdicts are corrected for "
            f"{table.comparisons} comparisons, so they need more than an interval that excludes 0."
        )
    else:
        sentences.append(
            f"A verdict needs two seeds or more of both the row and {table.layout.reference}."
        )
    return " ".join(sentences)


def reference_label(table: Table) -> str:
    entry = table.layout.entries.get(table.layout.reference)
    return entry.label if entry else table.layout.reference


def headings(table: Table) -> list[str]:
    names = list(table.layout.measures.values())
    return [
        "Variant",
        *(f"Paper {name}" for name in names),
        *(f"{_ours(table)} {name}" for name in names),
        "Seeds",
        f"Δ {names[0]} [95%]",
        "Verdict",
    ]


def cells(table: Table, line: Line) -> list[str]:
    measures, published = table.layout.measures, line.entry.published
    difference = f"{line.difference.estimate:+z.2f}" if line.difference else ""
    if line.interval:
        difference += " [{:+.2f}, {:+.2f}]".format(*line.interval)
    return [
        line.entry.label,
        *(str(published.get(measure, "")) for measure in measures),
        *(_mean_and_spread(line, measure) for measure in measures),
        str(len(line.runs) or ""),
        difference,
        table.verdict(line),
    ]


def one_line(text: str) -> str:
    """Line breaks and control characters in a name become spaces."""
    return "".join(character if character.isprintable() else " " for character in text)


def _ours(table: Table) -> str:
    return "Synthetic" if table.synthetic else "Our"


def _mean_and_spread(line: Line, measure: str) -> str:
    figures = (line.mean(measure), line.spread(measure))
    return " ± ".join(f"{figure:.2f}" for figure in figures if figure is not None)


def _budget(runs: Sequence[Run]) -> str:
    budgets = [run.result["budget"] for run in runs if run.result.get("budget")]
    parts = []
    for unit in dict.fromkeys(unit for budget in budgets for unit in budget):
        amounts = [budget[unit] for budget in budgets if unit in budget]
        ends = dict.fromkeys(f"{amount:,.0f}" for amount in (min(amounts), max(amounts)))
        parts.append(f"{' to '.join(ends)} {unit}")
    return f"{', '.join(parts)} a run" if parts else "no training"


def _listed(values: Iterable[object]) -> str:
    return " / ".join(sorted({str(value) for value in values if value}))
