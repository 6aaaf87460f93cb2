"""The reader's figures in the docs are those of the committed runs."""

import json
import re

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
