"""The measured figures in docs/language-model.md are those of the committed runs."""

import json
import re

import pytest

from ablations.density_lm_rows import ROWS
from experiments import study
from tests import support

PAGE = (support.ROOT / "docs" / "language-model.md").read_text()
RESULTS = support.ROOT / "experiments" / "results" / "ptb"
STUDIES = sorted({path.parents[2] for path in RESULTS.glob("*/*/seed0/result.json")})


def test_the_tables_hold_every_run_and_no_other():
    expected = []
    for path in RESULTS.glob("*/*/seed0/result.json"):
        result, variant = json.loads(path.read_text()), path.parents[1]
        assert result["test_tokens"] == 82_430
        cells = [
            f"`{variant.parent.name}/{variant.name}`",
            f"{result['parameters'] / 1e6:.2f}M",
            f"{result['budget']['tokens'] / 929_589:.2f}" if "budget" in result else "–",
            f"{result['dev_perplexity']:.1f}",
            f"{result['test_perplexity']:.1f}",
            str(ROWS[variant.name].published.get("test_perplexity", "–")),
        ]
        expected.append(f"| {' | '.join(cells)} |")
    assert expected
    assert sorted(re.findall(r"\| `\w+/\w+` \|.*", PAGE)) == sorted(expected)


@pytest.mark.parametrize("folder", STUDIES, ids=lambda folder: folder.name)
def test_each_study_makes_one_table(folder):
    assert len(study.read_tables(folder)) == 1


def test_the_figures_in_the_prose():
    run = RESULTS / "small" / "full" / "seed0"
    result = json.loads((run / "result.json").read_text())
    assert f"it reaches {result['test_perplexity']:.1f}" in PAGE
    first = next(r for r in support.log_without_times(run) if "held_out_perplexity" in r)
    assert f"stood at {first['held_out_perplexity']:.1f}" in PAGE


def test_the_quoted_rows_are_the_published_ones():
    for row in ROWS.values():
        assert row.subclass or f"{row.label} {row.published['test_perplexity']}" in PAGE


def test_the_speed_table():
    for step in json.loads((RESULTS / "speed.json").read_text())["steps"]:
        cells = [
            f"`{step['preset']}`",
            f"`{step['precision']}`",
            f"{step['tokens_a_second']:,.0f}",
            str(step["gflops"]),
            str(step["product_gflops"]),
            f"{step['gflops'] / step['product_gflops']:.0%}",
            f"{step['encoder_share']:.1%}",
        ]
        assert f"| {' | '.join(cells)} |" in PAGE
