"""The reader's figures in the docs are those of the committed runs."""

import json
import re

import nbformat
import pytest

from experiments import study
from tests import support

RESULTS = support.ROOT / "experiments" / "results" / "squad"
PAGE = (support.ROOT / "docs" / "results.md").read_text()
TABLES = dict(re.findall(r"<!-- (\w+) -->(.*?)<!-- end -->", PAGE, re.DOTALL))


def test_every_study_has_a_table():
    assert set(TABLES) == {"trials", *(folder.name for folder in RESULTS.iterdir())}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_what_the_command_prints_for_the_rows_that_ran(name):
    trials = name == "trials"
    text = (
        study.trials_markdown(RESULTS.parent / name) if trials else study.markdown(RESULTS / name)
    )
    _, budget, table, _ = text.split("\n\n")
    rows = [row for row in table.splitlines() if "not run" not in row]
    assert TABLES[name].split() == " ".join([budget, *rows]).split()


def test_the_readme_quotes_committed_runs():
    readme = (support.ROOT / "README.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)`, ([\d,]+) steps \| ([\d. /]+) \|", readme, re.M)
    assert rows
    for variant, preset, steps, scores in rows:
        result = json.loads((RESULTS / preset / variant / "seed0" / "result.json").read_text())
        assert steps == f"{result['budget']['steps']:,}"
        assert scores == f"{result['f1']:.1f} / {result['exact_match']:.1f}"


def saved_outputs(name):
    """By the cell's last line."""
    notebook = nbformat.read(support.ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    assert "widgets" not in notebook.metadata
    cells = [cell for cell in notebook.cells if cell.get("outputs")]
    return {cell.source.splitlines()[-1]: cell.outputs for cell in cells}


def test_the_notebook_shows_the_committed_table():
    (output,) = saved_outputs("ablations_and_errors")["Markdown(study.markdown(study_folder))"]
    assert output.data["text/markdown"] == study.markdown(RESULTS / "small")


def test_the_notebook_that_trains_saves_no_outputs():
    assert not saved_outputs("own_variant")


@pytest.mark.parametrize("name", ["ablations_and_errors", "attention_and_gates"])
def test_a_notebook_saves_figures_but_no_logs_or_dev_questions(name):
    saved = saved_outputs(name)
    assert not any("examples(" in line or "Explorer(" in line for line in saved)
    outputs = [output for cell in saved.values() for output in cell]
    assert all("data" in output for output in outputs)
    assert sum("image/png" in output.data for output in outputs) >= 2
