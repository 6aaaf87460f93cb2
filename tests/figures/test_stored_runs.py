"""Reading run folders, here written without training."""

import json
import shutil

import pytest

from experiments import finished_run
from experiments.tasks import squad_data
from rr_keras import UserError, files
from rr_keras.reporting import curves
from rr_keras.training.run_folder import RunFolder
from tests import support
from tests.figures import made_up

LOG = [
    {"step": 5, "seconds": 1.5, "loss": 4.0},
    {"step": 10, "seconds": 2.5, "loss": 3.0, "held_out_perplexity": 20.0},
]


def write_run(path, task="ptb", log=LOG, **parts):
    folder = RunFolder(path)
    names = {"task": task, "preset": "demo", "variant": "full", "seed": 0}
    empty = {"settings": {}, "switches": {}, "data": {}, "sources": {}}
    folder.begin({**names, **empty, **parts})
    folder.write_metrics(log)
    return path


def write_reader_run(path, dev_file):
    dev = squad_data.load_split("validation", str(dev_file), False, path)
    data = {"dev": dev.checksum, "synthetic": False}
    sources = {"dev_file": str(dev_file)}
    write_run(path, "squad", settings={"synthetic": False}, data=data, sources=sources)
    files.write_json(path / "predictions.json", {q.id: q.answers[0].text for q in dev.questions})
    RunFolder(path).finish({})
    return path


@pytest.fixture
def run(tmp_path):
    dev_file = shutil.copy(support.CASES / "flat.jsonl", tmp_path / "dev.jsonl")
    return write_reader_run(tmp_path / "full" / "seed0", dev_file)


def test_curves_draw_what_each_run_logged(tmp_path):
    generated = write_run(tmp_path / "a" / "full" / "seed0", data={"synthetic": True})
    own = write_run(tmp_path / "b" / "full" / "seed0", log=LOG[:1])
    figure = curves.learning_curves(generated, own, against="seconds")
    drawn = {a.get_title(): [line.get_xydata().tolist() for line in a.lines] for a in figure.axes}
    assert drawn == {
        "Training loss": [[[1.5, 4], [2.5, 3]], [[1.5, 4]]],
        "Validation perplexity": [[[2.5, 20]], []],
    }
    assert {"a/full/seed0 (synthetic data)", "b/full/seed0"} < set(made_up.texts(figure))


@pytest.mark.parametrize(
    ("log", "message"),
    [([], "No training step"), ([[1]], "damaged"), ([{**LOG[0], "loss": "x"}], "damaged")],
)
def test_an_empty_or_damaged_log_is_refused(tmp_path, log, message):
    with pytest.raises(UserError, match=message):
        curves.learning_curves(write_run(tmp_path, log=log))


def test_a_moved_dev_file_is_taken_and_a_changed_one_is_not(run, tmp_path):
    assert finished_run.read(run).label == "full/seed0"
    moved = (tmp_path / "dev.jsonl").rename(tmp_path / "moved.jsonl")
    with pytest.raises(UserError, match=r"no longer at .*--dev_file"):
        finished_run.read(run)
    assert finished_run.read(run, dev_file=moved).f1 == 100
    first, *rest = map(json.loads, filter(None, moved.read_text().splitlines()))
    moved.write_text("\n".join(map(json.dumps, [{**first, "question": "Why?"}, *rest])))
    with pytest.raises(UserError, match="are not those of"):
        finished_run.read(run, dev_file=moved)


def test_incomplete_predictions_are_refused(run):
    files.write_json(run / "predictions.json", {})
    with pytest.raises(UserError, match="lacks 2 of"):
        finished_run.read(run)


def test_the_command_draws_a_language_models_curves(tmp_path):
    flags = [f"--model={write_run(tmp_path / 'run')}", f"--out={tmp_path / 'out'}", "--format=pdf"]
    support.command("figures", *flags)
    (written,) = (tmp_path / "out").iterdir()
    assert (written.name, written.read_bytes()[:4]) == ("learning_curves.pdf", b"%PDF")


def test_the_command_draws_what_it_can_of_an_unfinished_run(run, tmp_path):
    (run / "result.json").unlink()
    done = support.command("figures", f"--model={run}", cwd=tmp_path)
    assert "is unfinished" in done.stderr
    assert [path.name for path in (tmp_path / "figures").iterdir()] == ["learning_curves.png"]


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--question=Who?", "--question with --context"),
        ("--id=absent", "No question has the id 'absent'"),
        ("--baseline=nowhere", "nowhere is not a run folder"),
        ("--baseline=ptb", "different tasks"),
        ("--baseline=other", "different dev questions"),
        ("--model=dev.jsonl", "Give --question and --context"),
    ],
)
def test_the_command_refuses_mistakes_before_it_writes(run, tmp_path, flag, message):
    write_run(tmp_path / "ptb")
    write_reader_run(tmp_path / "other", support.CASES / "awkward.json")
    assert message in support.refusal("figures", f"--model={run}", flag, cwd=tmp_path)
    assert not (tmp_path / "figures").exists()
