import json
import re
import shutil
import signal

import numpy as np
import pytest

from experiments import finished_run
from rr_keras import data_folder
from rr_keras.reader import storage
from rr_keras.training.run_folder import RunFolder
from tests import support
from tests.support import CASES, command, refusal, tiny_flags

RUN = "squad/small/bidaf_plus/seed0"


def flags(out, **settings):
    return [*tiny_flags(out, **settings), "--variant=bidaf_plus"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def test_the_demo_learns_and_is_labelled_synthetic(tmp_path):
    run = command("run", "--variant", "no_crl", "--preset", "demo", cwd=tmp_path)
    study = tmp_path / "runs" / "squad" / "demo"
    assert RunFolder(study / "no_crl" / "seed0").result()["f1"] >= 80
    assert run.stdout.strip() == (study / "table.md").read_text().strip()
    assert "synthetic" in run.stdout.lower()
    assert "78.9" in run.stdout
    assert "LSTM path" in run.stderr
    assert "questions/s" in run.stderr


def test_a_run_folder_holds_the_documented_files(tiny_run):
    assert set(contents(tiny_run)) == {
        *("config.json", "vocabulary.json", "weights.npz", "metrics.jsonl"),
        *("predictions.json", "scores.json", "result.json"),
    }
    folder = RunFolder(tiny_run)
    assert folder.config()["switches"]["hops"] == 1
    assert [line["step"] for line in folder.metrics()] == [5, 10, 15, 20]
    assert folder.result()["budget"]["questions"] == 100
    predictions = tiny_run / "predictions.json"
    assert len(json.loads(predictions.read_text())) == 15
    scored = command("score", f"--gold={CASES}/awkward.json", f"--predictions={predictions}")
    assert json.loads(scored.stdout) == pytest.approx(
        {name: folder.result()[name] for name in ("exact_match", "f1")}
    )


def test_a_finished_run_is_not_redone_and_other_settings_or_data_are_refused(tiny_run, tmp_path):
    shutil.copytree(tiny_run, tmp_path / RUN)
    assert "already finished" in command("run", *flags(tmp_path)).stderr
    assert "steps: 20 there, 21 now" in refusal("run", *flags(tmp_path, steps=21))
    other_data = command("run", *flags(tmp_path), f"--dev_file={CASES}/flat.jsonl", status=1)
    assert "other settings:\n  dev: " in other_data.stderr
    assert re.search(r"dev: \S+awkward.json .* there, \S+flat.jsonl .* now", other_data.stderr)
    assert contents(tmp_path / RUN) == contents(tiny_run)


def test_a_trial_is_scored_on_held_out_questions_and_never_reads_dev(tmp_path):
    trial = flags(tmp_path, score_on="held_out", held_out_share=0.3)
    run = command("run", *trial, f"--dev_file={CASES}/refuse/truncated.json")
    assert "Results on held-out training questions of awkward.json, preset" in run.stdout
    folder, scored = RunFolder(tmp_path / RUN), finished_run.read(tmp_path / RUN)
    assert 0 < len(scored.questions) < 15
    best = max(line.get("held_out_f1", 0) for line in folder.metrics())
    assert scored.f1 == pytest.approx(folder.result()["f1"]) == pytest.approx(best, abs=1e-3)
    assert "nothing is held out" in refusal("run", *trial, "--set=held_out_share=0", "--seeds=1")


def test_two_processes_cannot_share_a_folder(tmp_path):
    with RunFolder(tmp_path / RUN).locked():
        assert "Another process" in command("run", *flags(tmp_path), status=1).stderr


def test_a_terminated_run_saves_and_resumes_to_the_same_end(tmp_path):
    long = {"steps": 600, "validate_every": 600, "log_every": 20}
    command("run", *flags(tmp_path / "unbroken", **long))
    process = support.start("-m", "experiments.run", *flags(tmp_path, **long))
    support.wait_for((tmp_path / RUN / "metrics.jsonl").exists, process)
    process.send_signal(signal.SIGTERM)
    assert "Saved at step" in process.communicate()[1]
    assert process.returncode == 128 + signal.SIGTERM
    assert "Resuming at step" in command("run", *flags(tmp_path, **long)).stderr
    broken, unbroken = (
        (data_folder.read_arrays(folder / "weights.npz"), support.log_without_times(folder))
        for folder in (tmp_path / RUN, tmp_path / "unbroken" / RUN)
    )
    np.testing.assert_equal(broken, unbroken)


@pytest.mark.parametrize("exported", [False, True])
def test_training_can_start_from_an_earlier_run_or_its_export_alone(tiny_run, tmp_path, exported):
    source, given = tiny_run, flags(tmp_path, learning_rate=1e-9)
    if exported:
        source = tmp_path / "whole.rrk"
        command("export", f"--model={tiny_run}", f"--output={source}", "--with_vectors")
        given = [flag for flag in given if not flag.startswith("--vectors")]
    command("run", *given, f"--init_from={source}", "--seeds=1")
    run = (tmp_path / RUN).with_name("seed1")
    earlier = data_folder.read_arrays(tiny_run / "weights.npz")
    later = storage.read(run, None, tmp_path).weights  # It must find its vectors unaided.
    for name, values in earlier.items():
        np.testing.assert_allclose(later[name], values, atol=1e-6)


def test_an_earlier_run_of_another_size_is_refused_with_its_preset(tiny_run, tmp_path):
    done = command("run", *flags(tmp_path, hidden_size=6), f"--init_from={tiny_run}", status=1)
    assert f"(from --preset small --variant {tiny_run.parent.name}) do not fit" in done.stderr


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--variant=no_clr", "Did you mean 'no_crl'? Valid: bidaf, bidaf_plus"),
        ("--variant=absent.py:Mine", "There is no file absent.py"),
        ("--preset=tiny", "Valid: paper, small"),
        ("--task=imdb", "Valid: squad"),
        ("--set=step=5", "Did you mean 'steps'?"),
        ("--set=steps=many", "steps=many"),
        ("--set=dropout=1", "less than 1"),
        ("--set=shards=4", "must divide"),
        ("--set=steps", "should look like"),
        ("--seeds=one", "whole numbers"),
        ("--test_file=x", "no meaning"),
        ("--vectors=glove.6B.51d", "glove.6B.50d"),
        (f"--vectors={CASES}/vectors/short-row.txt", "line 6"),
        (f"--train_file={CASES}/refuse/answer-not-in-context.json", "affects 1 of 2"),
        (f"--dev_file={CASES}/refuse/unanswerable.json", "SQuAD 2.0"),
    ],
)
def test_mistakes_are_refused_before_tensorflow_loads_and_leave_nothing(tmp_path, flag, message):
    assert message in refusal("run", *flags(tmp_path), flag)
    assert not list(tmp_path.iterdir())
