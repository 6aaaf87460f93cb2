import csv
import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ablations.rows import Row
from experiments import catalogue, study
from rr_keras import files
from rr_keras.errors import UserError
from rr_keras.reporting import as_csv
from tests.reporting.made_up import write_ptb_run, write_run

OUTPUTS = {"table.md", "table.csv", "table.tex", "forest.png"}


def records(folder):
    return list(csv.DictReader(as_csv.render(study.read_tables(folder)).splitlines()))


def markdown_rows(folder):
    lines = [line for line in study.markdown(folder).splitlines() if line.startswith("|")]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return {label: cells for label, *cells in rows}


def test_published_and_measured_figures_keep_their_columns(tmp_path):
    for seed in range(3):
        write_run(tmp_path, "full", seed, 60 + seed / 10, noise=0)
        write_run(tmp_path, "no_crl", seed, 50 + seed / 10, noise=0)
    write_run(tmp_path, "no_l2", 0, 61, noise=0)
    write_run(tmp_path, "my_idea", 0, 62, noise=0)
    (write_run(tmp_path, "no_qrl", 0) / "result.json").unlink()
    rows = {label: "|".join(cells) for label, cells in markdown_rows(tmp_path).items()}
    assert rows["Variant"] == "Paper F1|Paper EM|Our F1|Our EM|Seeds|Δ F1 [95%]|Verdict"
    assert rows["Ruminating Reader"] == "79.5|70.6|60.10 ± 0.10|50.10 ± 0.10|3||reference"
    # 2.776 x 0.1 x sqrt(2 / 3) = 0.227
    assert rows["4. No context ruminate layer (CRL)"] == (
        "78.9|70.0|50.10 ± 0.10|40.10 ± 0.10|3|-10.00 [-10.23, -9.77]|worse"
    )
    assert rows["3. No query ruminate layer (QRL)"] == "78.7|69.6|||||not run"
    assert rows["Control: no L2"] == "||61.00|51.00|1|+0.90|one seed"
    assert rows["my_idea"] == "||62.00|52.00|1|+1.90|one seed"
    assert "Control: three hops" not in rows
    record = next(record for record in records(tmp_path) if record["variant"] == "no_crl")
    expected = {"paper_f1": 78.9, "our_f1": 50.1, "our_f1_sd": 0.1, "delta_f1": -10}
    expected |= {"interval_high": -9.773, "corrected_high": -9.52}
    assert {key: float(record[key]) for key in expected} == pytest.approx(expected, abs=2e-3)


def test_the_caption_says_what_was_measured(tmp_path):
    write_run(tmp_path, "no_crl", 0)
    write_run(tmp_path, "no_crl", 7, result={"hardware": "Slide rule"})
    text = study.markdown(tmp_path)
    facts = ["SQuAD v1.1, preset small", "3,000 steps, 96,000 questions, 600 to 607 seconds"]
    facts += ["Seeds: 0, 7.", "glove.6B.50d", "Abacus, 1 core / Slide rule", "no reference"]
    assert [fact for fact in facts if fact not in text] == []
    assert "synthetic" not in text.lower()


def test_a_gain_on_one_article_is_not_a_verdict(tmp_path):
    for seed in range(3):
        write_run(tmp_path, "full", seed, sizes=(10,) * 8, noise=0)
        run = write_run(tmp_path, "no_crl", seed, 73, sizes=(10,) * 8, noise=0)
        files.write_json(
            run / "scores.json", {"article_sizes": [10] * 8, "f1": [94] * 10 + [70] * 70}
        )
    *_, difference, verdict = markdown_rows(tmp_path)["4. No context ruminate layer (CRL)"]
    assert (difference, verdict) == ("+3.00 [-4.09, +10.09]", "unresolved")


def test_one_article_and_many_rows_are_owned_up_to(tmp_path):
    for variant in ["full", *(f"idea{n}" for n in range(14))]:
        for seed in range(2):
            write_run(tmp_path, variant, seed, sizes=(5,))
    assert "seed variation only. Verdicts are corrected for 14 " in study.markdown(tmp_path)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"settings": {"steps": 20}}, "steps is 20, not 3000"),
        ({"data": {"dev": "b" * 64, "synthetic": False}}, f"dev is {'b' * 12}, not {'a' * 12}."),
        ({"switches": {"hops": 3}}, "full's hops is 3, not 2"),
    ],
)
def test_unlike_runs_get_a_table_of_their_own(tmp_path, change, said):
    write_run(tmp_path, "full", 0, 10, noise=0, **change)
    write_run(tmp_path, "full", 1, 70, noise=0)
    write_run(tmp_path, "full", 2, 70, noise=0)
    found = [(r["group"], r["seeds"], r["our_f1"]) for r in records(tmp_path) if r["our_f1"]]
    assert found == [("1", "2", "70.0"), ("2", "1", "10.0")]
    assert said in study.markdown(tmp_path)
    assert len(study.forest_plot(tmp_path).axes) == 2


def test_harmless_settings_and_other_variants_switches_share_a_table(tmp_path):
    harmless = {"steps": 3000, "shards": 2, "log_every": 5, "checkpoint_seconds": 1}
    write_run(tmp_path, "full", 0)
    write_run(tmp_path, "full", 1, settings=harmless)
    write_run(tmp_path, "three_hops", 0, switches={"hops": 3})
    assert [len(table.runs) for table in study.read_tables(tmp_path)] == [3]


def test_lower_perplexity_is_better_and_quoted_rows_are_only_quoted(tmp_path, monkeypatch):
    rows = {"full": Row("Full", "Full"), "old": Row("Old", None, {"test_perplexity": 141.2})}
    experiment = SimpleNamespace(rows=rows, measures={"test_perplexity": "PPL"})
    monkeypatch.setattr(catalogue, "experiment", {"ptb": experiment}.get)
    for seed in range(3):
        write_ptb_run(tmp_path, "full", seed, 150 + seed)
        write_ptb_run(tmp_path, "counts", seed, 120)
    table = markdown_rows(tmp_path)
    assert table["Old"] == ["141.2", "", "", "", "quoted"]
    assert table["counts"][-1] == "better"
    assert "Lower is better" in study.write_tables(tmp_path)


def test_a_run_that_finishes_during_writing_is_not_lost(tmp_path, monkeypatch):
    write_run(tmp_path, "full", 0)
    render, late = as_csv.render, ["latecomer"]

    def render_while_another_finishes(tables):
        if late:
            write_run(tmp_path, late.pop(), 0)
        return render(tables)

    monkeypatch.setattr(as_csv, "render", render_while_another_finishes)
    study.write_tables(tmp_path)
    assert "latecomer" in (tmp_path / "table.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "damage", "said"),
    [
        ("config.json", "{", "not valid JSON"),
        ("config.json", "[]", "no format version"),
        ("config.json", {"seed": "one"}, "'seed' is missing or of the wrong type"),
        ("config.json", {"task": "ptb"}, "holds one task"),
        ("config.json", {"seed": 0}, "would count twice"),
        ("config.json", None, "Cannot read"),
        ("result.json", "[]", "'f1' is not a finite number"),
        ("result.json", {"exact_match": float("nan")}, "'exact_match' is not a finite number"),
        ("result.json", {"budget": 5}, "'budget'"),
        ("result.json", {"f1": 99}, "is not the 99 of result.json"),
        ("scores.json", "[]", "should list numbers"),
        ("scores.json", {"f1": [70]}, "does not add up"),
        ("scores.json", {"f1": [None], "article_sizes": [1]}, "not a finite number"),
        ("scores.json", None, "scores.json is missing"),
    ],
)
def test_damage_is_named(tmp_path, name, damage, said):
    write_run(tmp_path, "full", 0)
    file = write_run(tmp_path, "full", 1) / name
    if isinstance(damage, dict):
        damage = json.dumps(files.read_json(file) | damage)
    file.unlink()
    if damage:
        file.write_text(damage)
    with pytest.raises(UserError, match=said) as error:
        study.write_tables(tmp_path)
    assert str(file.parent) in str(error.value)
    assert not (tmp_path / "table.md").exists()


def test_a_wrong_folder_points_to_the_study(tmp_path):
    folder = tmp_path / "runs" / "squad" / "small"
    run = write_run(folder, "full", 0)
    for wrong in (run, run.parent, folder.parent, folder.parent.parent):
        with pytest.raises(UserError) as error:
            study.markdown(wrong)
        assert str(error.value).endswith(f"Did you mean {folder.resolve()}?")
    with pytest.raises(UserError, match="is not a folder"):
        study.markdown(tmp_path / "absent")


def test_the_command_prints_and_writes_without_keras(tmp_path):
    def command(*arguments):
        line = [sys.executable, "-X", "importtime", "-m", "experiments.table", *arguments]
        return subprocess.run(line, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    write_run(tmp_path, "full", 0)
    printed = command(tmp_path, "--nowrite").stdout
    assert {path.name for path in tmp_path.iterdir()} == {"full"}
    done = command(tmp_path)
    assert done.stdout == printed == (tmp_path / "table.md").read_text(encoding="utf-8")
    assert {path.name for path in tmp_path.iterdir()} == {"full", *OUTPUTS}
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"numpy", "keras", "tensorflow", "scipy"} == {"numpy"}
    refused = command()
    assert (refused.returncode, "Error: Name one study folder" in refused.stderr) == (1, True)
