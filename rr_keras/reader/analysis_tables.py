"""The error analysis as Markdown."""

from collections.abc import Iterable, Sequence

from rr_keras.reader import analysis
from rr_keras.reader.analysis import Group, ScoredRun
from rr_keras.reporting import as_markdown


def scores(*runs: ScoredRun) -> str:
    """The numbers behind the breakdown and Figure 5."""
    analysis.check_comparable(runs)
    rows = []
    for run in runs:
        parts = analysis.breakdown(run)
        shares = [f"{part.share:.1f}%" for part in parts.values()]
        rows.append([run.label, f"{run.f1:.1f}", *shares, _f1(parts["partial"])])
    tables = [_table(["Run", "F1", "Failure", "Partial", "Success", "F1 of the partial"], rows)]
    for heading, split in (
        ("Answer length", analysis.by_answer_length),
        ("Question word", analysis.by_question_word),
    ):
        splits = [split(run) for run in runs]
        rows = [
            [name, f"{group.questions:,}", *(_f1(each[name]) for each in splits)]
            for name, group in splits[0].items()
            if group.questions
        ]
        tables.append(_table([heading, "Questions", *(f"F1, {run.label}" for run in runs)], rows))
    return "\n".join(tables)


def examples(run: ScoredRun, outcome: str, text: str = "", count: int = 10) -> str:
    """Some of `run.find(outcome, text)`, spread evenly so that they span the articles."""
    found = run.find(outcome, text)
    shown = min(count, len(found))
    rows = []
    for question, prediction, f1 in (found[n * len(found) // shown] for n in range(shown)):
        references = " / ".join(dict.fromkeys(answer.text for answer in question.answers))
        rows.append([question.id, question.question, references, prediction, f"{f1:.0f}"])
    caption = f"{_cell(run.label)}: {shown} of {len(found):,} with the outcome {outcome}."
    return f"{caption}\n\n{_table(['Id', 'Question', 'References', 'Prediction', 'F1'], rows)}"


def _f1(group: Group) -> str:
    return "–" if group.f1 is None else f"{group.f1:.1f}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(map(_cell, line))} |\n" for line in lines)


def _cell(text: str) -> str:
    # Jupyter pairs dollar signs twice: in the source, and then within each HTML element.
    return as_markdown.escape(text).replace(r"\$", "<span>&#36;</span>")
