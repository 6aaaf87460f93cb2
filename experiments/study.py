"""The tables and the forest plot of a study: a folder of <variant>/seed<N> runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from experiments import catalogue
from rr_keras import files
from rr_keras.errors import UserError
from rr_keras.reporting import as_csv, as_latex, as_markdown, runs, trials
from rr_keras.reporting.table import Entry, Layout, Table, build_tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def read_tables(folder: Path | str) -> list[Table]:
    """The numbers: one table for each group of like runs, the largest first."""
    return _tables(runs.finished_folders(Path(folder).expanduser()))


def markdown(folder: Path | str) -> str:
    """The text of table.md. Writes nothing."""
    return as_markdown.render(read_tables(folder))


def forest_plot(folder: Path | str) -> "Figure":
    """The figure of forest.png. Writes nothing."""
    return _draw(read_tables(folder))


def write_tables(folder: Path | str) -> str:
    """Writes table.md, table.csv, table.tex and forest.png, and returns the Markdown."""
    folder = Path(folder).expanduser()
    while True:
        finished = runs.finished_folders(folder)
        tables = _tables(finished)
        text = as_markdown.render(tables)
        files.write_text(folder / "table.md", text)
        files.write_text(folder / "table.csv", as_csv.render(tables))
        files.write_text(folder / "table.tex", as_latex.render(tables))
        with files.write_atomically(folder / "forest.png") as file:
            _draw(tables).savefig(file, format="png")
        # If a run finished meanwhile, we may just have replaced its newer tables.
        if runs.finished_folders(folder) == finished:
            return text


def trials_markdown(folder: Path | str) -> str:
    """A row for each finished run below `folder`, at any depth and whatever its settings."""
    folder = Path(folder).expanduser()
    paths = sorted(file.parent for file in folder.glob("*/**/result.json"))
    if not paths:
        raise UserError(f"There is no finished run below {folder}.")
    found, layout = _read(paths)
    parts = [path.relative_to(folder).parts for path in paths]
    shared = set.intersection(*(set(each[1:]) for each in parts))  # such as squad and seed0
    names = ["/".join([each[0], *(p for p in each[1:] if p not in shared)]) for each in parts]
    return trials.render(list(zip(names, found, strict=True)), layout)


def _tables(folders: Sequence[Path]) -> list[Table]:
    return build_tables(*_read(folders))


def _read(folders: Sequence[Path]) -> tuple[list[runs.Run], Layout]:
    configs = {path: runs.read_config(path) for path in folders}
    examples = {config["task"]: path for path, config in configs.items()}
    if len(examples) > 1:
        found = ", ".join(f"{task} in {path}" for task, path in examples.items())
        raise UserError(f"A study holds one task, but this one has {found}. Move them apart.")
    layout = _layout(catalogue.experiment(*examples))
    return [runs.read_run(*run, layout.measures) for run in configs.items()], layout


def _layout(experiment: catalogue.Experiment) -> Layout:
    entries = {
        name: Entry(row.label, row.published, quoted_only=row.subclass is None)
        for name, row in experiment.rows.items()
    }
    lower_is_better = "perplexity" in next(iter(experiment.measures))
    return Layout(entries, experiment.measures, lower_is_better, reference="full")


def _draw(tables: Sequence[Table]) -> "Figure":
    from rr_keras.reporting import forest  # Matplotlib is slow to import.

    return forest.draw(tables)
