"""Whole runs, and what users do with them."""

import json
import shutil

import nbclient
import nbformat
import numpy as np
import pytest

import rr_keras
from experiments import predict_text, study
from experiments.execute import execute
from experiments.tasks import ptb
from rr_keras import UserError, density_lm
from rr_keras.density_lm import inspection, synthetic
from tests import support
from tests.density_lm.tiny import SENTENCES, TINY, job, write


def finished(*arguments, **options):
    run = job(*arguments, **options)
    execute(run)
    return run.folder


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("demo"), steps=300, validate_every=300)


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("counted"), "kn5")


def test_the_demo_learns_and_its_result_is_what_a_user_gets(demo):
    model, result = rr_keras.load(demo.path), demo.result()
    assert result["test_perplexity"] < 4  # Word frequencies alone give about 25.
    assert "Results on synthetic data" in study.markdown(demo.path.parents[1])
    assert list(model.next_words("the dog buries", top=1)) == ["bones"]
    text = synthetic.generate(200, seed=2)
    scored = model.score("\n".join(map(" ".join, text)))
    assert scored.words == [word for sentence in text for word in [*sentence, "<eos>"]]
    assert len(scored.log_probabilities) == result["test_tokens"]
    assert scored.perplexity == pytest.approx(result["test_perplexity"])
    in_training = demo.metrics()[-1]["held_out_perplexity"]
    assert result["dev_perplexity"] == pytest.approx(in_training, rel=1e-4)


def test_random_words_cannot_be_predicted(tmp_path):
    """A leak in training or in scoring would put the perplexity far below the 4 of chance."""
    words = np.random.default_rng(0).choice(["ab", "cd", "ef", "gh"], size=(40, 500))
    inputs = {"train_file": write(tmp_path / "random.txt", words)}
    result = finished(tmp_path, "mlp", inputs=inputs, steps=150).result()
    assert 3.9 < result["test_perplexity"] < 4.6


def test_the_lstm_learns_and_resumes_with_its_state(tmp_path, monkeypatch):
    options = {**TINY, "lstm_size": 32, "steps": 120, "validate_every": 60, "learning_rate": 0.03}
    unbroken = finished(tmp_path / "unbroken", "lstm_char_small", **options)
    assert unbroken.result()["test_perplexity"] < 15
    with np.load(unbroken.weights_file) as weights:
        assert np.abs(weights["carried"]).max() > 0.1

    def stop(self):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ptb.LaneTask, "validate", stop)
        finished(tmp_path, "lstm_char_small", **options)
    resumed = finished(tmp_path, "lstm_char_small", **options)
    assert support.log_without_times(resumed.path) == support.log_without_times(unbroken.path)


def test_a_run_loads_without_the_file_that_defined_its_variant(tmp_path):
    source = tmp_path / "ideas.py"
    source.write_text(
        "from rr_keras.density_lm.kneser_ney import KneserNey\n"
        "class Trigram(KneserNey):\n    order = 3\n"
    )
    folder = finished(tmp_path, f"{source}:Trigram")
    source.unlink()
    assert len(density_lm.load(folder.path).predictor.levels) == 3


def test_a_run_is_bound_to_its_text(tmp_path):
    inputs = {"train_file": write(tmp_path / "mine.txt", SENTENCES)}
    finished(tmp_path, "kn2", inputs=inputs)
    write(tmp_path / "mine.txt", SENTENCES[1:])
    with pytest.raises(UserError, match="other settings"):
        finished(tmp_path, "kn2", inputs=inputs)


def test_the_predict_command(counted):
    flags = [f"--model={counted.path}", "--text=The farmer grows", "--top=2"]
    shown = json.loads(support.command("predict", *flags).stdout)
    assert shown == predict_text.predict(counted.path, "the farmer grows", top=2)
    assert shown["words"] == ["the", "farmer", "grows", "<eos>"]
    assert shown["perplexity"] == pytest.approx(np.exp(-np.mean(shown["log_probabilities"])))
    assert len(shown["next_words"]) == 2
    assert shown["next_words"]["wheat"] > 0.9


def test_bad_requests_are_refused(counted):
    model = density_lm.load(counted.path)
    with pytest.raises(UserError, match="no words"):
        model.score(" \n")
    with pytest.raises(UserError, match="at least 1"):
        model.next_words("the", top=0)
    with pytest.raises(UserError, match="no density matrix"):
        inspection.seen_by(model, "the")


READER_CONFIG = (support.FORMAT1 / "run" / "config.json").read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", None, "not a run folder"),
        ("config.json", '{"format_version": 1, "task": "ptb"}', "damaged: it has no settings"),
        pytest.param("config.json", READER_CONFIG, "not a language model", id="a reader's"),
        ("weights.npz", None, "no weights.npz"),
        ("weights.npz", "PK", "damaged"),
        ("vocabulary.json", "{}", "damaged"),
    ],
)
def test_a_damaged_run_is_refused(counted, tmp_path, name, content, message):
    copy = shutil.copytree(counted.path, tmp_path / "run")
    (copy / name).write_text(content) if content else (copy / name).unlink()
    with pytest.raises(UserError, match=message):
        density_lm.load(copy)


def test_jax_trains_and_scores_a_tensorflow_run_alike(demo, tmp_path):
    script = f"""
import pathlib, sys
sys.modules["tensorflow"] = None
from experiments.execute import execute
from rr_keras import density_lm
from tests.density_lm.tiny import TINY, job
run = job(pathlib.Path({str(tmp_path)!r}), steps=3, **TINY)
execute(run)
assert run.folder.result()["backend"] == "jax"
print(density_lm.load({str(demo.path)!r}).score("the cat drinks milk").perplexity)
"""
    on_jax = float(support.python("-c", script, KERAS_BACKEND="jax").stdout)
    here = density_lm.load(demo.path).score("the cat drinks milk").perplexity
    assert on_jax == pytest.approx(here, rel=1e-4)


def test_the_notebook_runs_and_draws(demo, monkeypatch):
    monkeypatch.setenv("RR_RUN", str(demo.path))
    monkeypatch.setenv("PYTHONPATH", str(support.ROOT))
    notebook = nbformat.read(support.ROOT / "notebooks" / "density_matrices.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
    assert any("decay 1    distance 0.000" in output.get("text", "") for output in outputs)
