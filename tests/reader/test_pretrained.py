"""The packaged reader. GloVe is absent here, so it has only the vectors that it trained."""

import json
import re
import shutil
import zipfile

import numpy as np
import pytest

import rr_keras
from rr_keras.reader import storage, vectors
from tests import support

RUN = support.ROOT / "experiments" / "results" / "squad" / "tuned" / "full" / "seed0"
CONFIG = json.loads(zipfile.Path(storage.PRETRAINED, "config.json").read_text())


def test_it_answers_questions_in_common_words(monkeypatch):
    def without_words(name, _):
        assert name == "glove.6B.50d"
        return vectors.WordVectors(name, [], np.zeros((0, 50)), CONFIG["data"]["vectors"])

    monkeypatch.setattr(storage, "load_vectors", without_words)
    context = "The school was built in 1921 by the church. It now has 400 students."
    questions = ["When was the school built?", "Who built it?", "How many students does it have?"]
    answers = rr_keras.load("pretrained").answer_many((q, context) for q in questions)
    assert [answer.text.removeprefix("the ") for answer in answers] == ["1921", "church", "400"]
    # As when it was exported: other figures mean that the code no longer fits the weights.
    probabilities = [answer.probability for answer in answers]
    assert probabilities == pytest.approx([0.9507, 0.6912, 0.7267], abs=1e-3)


def test_it_refuses_other_vectors():
    other = support.CASES / "vectors" / "plain.txt"
    flags = ["--model=pretrained", "--question=Who?", "--context=Ada.", f"--vectors={other}"]
    assert "differ from the glove.6B.50d" in support.refusal("predict", *flags)


def test_a_model_of_the_users_keeps_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pretrained").mkdir()
    assert storage.locate("pretrained") == storage.PRETRAINED
    shutil.copytree(support.FORMAT1 / "run", tmp_path / "pretrained", dirs_exist_ok=True)
    assert storage.locate("pretrained").samefile(tmp_path / "pretrained")


def test_it_is_small_and_is_the_run_that_its_card_describes():
    assert storage.PRETRAINED.stat().st_size < 15e6
    assert json.loads((RUN / "config.json").read_text()) == CONFIG
    result = json.loads((RUN / "result.json").read_text())
    card = (support.ROOT / "docs" / "pretrained.md").read_text()
    (scores,) = re.findall(r"^\| `pretrained` \| ([\d.]+) \| ([\d.]+) \|", card, re.M)
    assert list(map(float, scores)) == pytest.approx(
        [result["f1"], result["exact_match"]], abs=0.05
    )
