import json
import shutil

import pytest

import rr_keras
from tests.support import CASES, command, refusal, same_answer

AWKWARD = CASES / "awkward.json"


def test_one_question_has_one_answer_through_every_door(tiny_run, tmp_path):
    questions = rr_keras.read_questions(AWKWARD, "predict")
    reader = rr_keras.load(tiny_run)
    alone = {q.id: reader.answer(question=q.question, context=q.context) for q in questions}
    texts = {id_: answer.text for id_, answer in alone.items()}
    assert texts == json.loads((tiny_run / "predictions.json").read_text())

    batched = reader.answer_many((q.question, q.context) for q in questions)
    for found, expected in zip(batched, alone.values(), strict=True):
        assert found.to_json() == same_answer(expected.to_json())

    export, output = tmp_path / "reader.rrk", tmp_path / "new" / "answers.json"
    command("export", f"--model={tiny_run}", f"--output={export}", "--with_vectors")
    command("predict", f"--model={export}", f"--input={AWKWARD}", f"--output={output}")
    assert json.loads(output.read_text()) == texts

    asked = questions[6]
    flags = [f"--question={asked.question}", f"--context={asked.context}", "--top=3"]
    listed = json.loads(command("predict", f"--model={tiny_run},{export}", *flags).stdout)
    assert len(listed) == 3
    assert listed[0] == same_answer(alone[asked.id].to_json())


@pytest.mark.parametrize("name", ["empty-context", "empty-question", "duplicate-id", "truncated"])
def test_a_faulty_file_gives_one_message_and_leaves_the_output_alone(tiny_run, tmp_path, name):
    output = tmp_path / "answers.json"
    output.write_text("earlier")
    flags = [f"--model={tiny_run}", f"--input={CASES}/refuse/{name}.json", f"--output={output}"]
    (message,) = refusal("predict", *flags).splitlines()
    assert f"{name}.json" in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--question=Who?"], "with --context"),
        (["--question= ", "--context=Me."], "question is empty"),
        (["--question=Who?", "--context=Me.", "--top=0"], "from 1 to 100"),
        (["--question=Who?", "--context=Me."], "no run folder or exported reader at nowhere"),
        ([f"--input={AWKWARD}", f"--output={AWKWARD}"], "would change"),
        ([f"--input={AWKWARD}", "--output=nowhere/predictions.json"], "would change nowhere"),
        (["--question=Who?", "--context=Me.", "--layers=ablations.nope"], "no module"),
    ],
)
def test_mistakes_are_refused_before_tensorflow_loads(flags, message):
    assert message in refusal("predict", "--model=nowhere", *flags)


def test_an_export_cannot_replace_its_runs_weights(tiny_run, tmp_path):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    assert "would change" in refusal("export", f"--model={run}", f"--output={run}/weights.npz")
    assert (run / "weights.npz").read_bytes() == (tiny_run / "weights.npz").read_bytes()


def test_score_counts_missing_answers_and_reads_numeric_ids(tmp_path):
    (tmp_path / "p.json").write_text('{"17": "1832", "extra": "x"}')
    run = command("score", f"--gold={AWKWARD}", f"--predictions={tmp_path}/p.json")
    assert json.loads(run.stdout) == pytest.approx({"exact_match": 100 / 15, "f1": 100 / 15})
    assert "14 of 15 questions have no prediction" in run.stderr
    (tmp_path / "p.json").write_text('{"17": 1832}')
    flags = [f"--gold={AWKWARD}", f"--predictions={tmp_path}/p.json"]
    assert "'17' is not text" in refusal("score", *flags)
