"""Uses the run and the export of format 1, which every release must load."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rr_keras
from rr_keras import Answer, Reader, UserError
from rr_keras.reader import decoding, path_check, prediction, windows
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.questions import Question
from rr_keras.reader.tokenization import is_blank
from tests.reader.tiny import randomized
from tests.support import CASES, FORMAT1, FORMAT2, same_answer

PLAIN = CASES / "vectors" / "plain.txt"
ASKED = ("When did the mill close?", "The mill closed in 1921, and the mill was sold.")
VISIBLE = st.text(st.characters() | st.sampled_from(" \0\ud800"), max_size=30).filter(
    lambda text: not is_blank(text)
)


@pytest.fixture(scope="module")
def reader():
    return rr_keras.load(FORMAT1 / "reader.rrk")


@pytest.fixture(scope="module")
def other():
    other = rr_keras.load(FORMAT1 / "reader.rrk")
    randomized(other.model)
    return other


def logits(reader, question, context):
    ((_, found),) = reader._members[0].logits(Corpus([Question("", question, context)]))
    return found


def test_format_1_opens_and_answers_as_when_it_was_written(reader):
    expected = json.loads((FORMAT1 / "answer.json").read_text())
    with path_check.using_path("stock"):
        from_run = rr_keras.load(FORMAT1 / "run", vectors=PLAIN)
    for loaded in (reader, from_run):
        assert loaded.answer(*ASKED).to_json() == same_answer(expected)


def test_format_2_opens_and_answers_as_when_it_was_written():
    expected = json.loads((FORMAT2 / "answer.json").read_text())
    assert rr_keras.load(FORMAT2 / "reader.rrk").answer(*ASKED).to_json() == same_answer(expected)


@settings(max_examples=50)
@given(VISIBLE, VISIBLE)
def test_every_answer_is_an_exact_slice(reader, question, context):
    for answer in reader.top_answers(question, context, 3):
        assert answer.text == context[answer.start : answer.end] != ""
        assert 0 < answer.probability <= 1 + 1e-9


def test_top_answers_are_distinct_and_ordered(reader):
    answers = reader.top_answers("Which?", "Mill mill weir", k=20)
    assert sorted(answer.text.lower() for answer in answers) == [
        *("mill", "mill mill", "mill mill weir", "mill weir", "weir")
    ]
    assert answers == sorted(answers, key=lambda answer: -answer.probability)


def test_no_question_is_lost_or_mixed_up_across_batches(other, monkeypatch):
    pairs = [(f"Is it {n}?", "The mill is old. " * (1 + n * 7 % 5)) for n in range(23)]
    monkeypatch.setattr(other._members[0], "_batch_tokens", 100)
    for pair, answer in zip(pairs, other.answer_many(pairs), strict=True):
        assert answer.probability == pytest.approx(other.answer(*pair).probability, rel=1e-4)
    assert other.answer_many([]) == []


def test_a_long_passage_is_stitched_from_windows_under_one_softmax(other):
    words = np.random.default_rng(0).choice(["the", "mill", "nan", "weir", "1"], 1100).tolist()
    expected = [
        logits(other, "Which?", " ".join(words[first:stop]))[:, low - first : high - first]
        for first, stop, low, high in windows.windows(1100)
    ]
    assert len(expected) > 2
    start, end = decoding.log_softmax(np.concatenate(expected, axis=1))
    np.testing.assert_allclose(
        logits(other, "Which?", " ".join(words)), np.concatenate(expected, axis=1), atol=1e-4
    )
    best = next(decoding.ranked_spans(start, end, 15))[2]
    assert other.answer("Which?", " ".join(words)).probability == pytest.approx(np.exp(best), 1e-3)


def test_batches_stay_within_their_budget_however_long_the_passage():
    corpus = Corpus([Question(str(n), "Which?", "word " * 20_000) for n in range(3)])
    sizes = [len(rows) * windows.LENGTH for rows in prediction._batches(corpus, 6000)]
    assert 3 * 20_000 <= sum(sizes) < 3 * 30_000
    assert max(sizes) <= 6000


def test_an_ensemble_averages_probabilities(reader, other):
    each = [np.exp(decoding.log_softmax(logits(one, *ASKED))) for one in (reader, other)]
    start, end = np.mean(each, axis=0)
    ensemble = Reader([*reader._members, *other._members])
    assert ensemble.answer(*ASKED).probability == pytest.approx(np.triu(np.outer(start, end)).max())
    with pytest.raises(UserError, match="not an ensemble"):
        ensemble.export("never.rrk")


def test_inspection_names_hops_and_gates(reader):
    seen = reader.inspect(*ASKED)
    assert seen.question_tokens == ["When", "did", "the", "mill", "close", "?"]
    assert {hop: m.shape for hop, m in seen.interactions.items()} == {1: (12, 6), 2: (12, 6)}
    assert (seen.query_gates[1].shape, seen.context_gates[1].shape) == ((6, 4), (12, 4))
    assert seen.answer == reader.answer(*ASKED)


def test_a_passage_stays_text_in_a_notebook():
    context = "<b>$5</b> & <i> $8"
    shown = Answer("<i>", 12, 15, 0.5, context)._repr_html_()
    assert "&lt;b&gt;<span>$</span>5&lt;/b&gt; &amp; <mark>&lt;i&gt;</mark>" in shown


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (("Who?", "\u200b"), "context is empty"),
        ((None, "Me."), "question is missing"),
        (("Who? " * 500, "Me."), "limit is 2,000"),
        ("ab", "not a .question, context. pair"),
    ],
)
def test_bad_questions_are_refused(reader, pair, message):
    with pytest.raises(UserError, match=message):
        reader.answer_many([pair])


def test_an_export_finds_its_vectors_by_name_and_checks_them(reader, tmp_path):
    path = tmp_path / "light.rrk"
    reader.export(path)
    with pytest.raises(UserError, match=r"needs the word vectors plain\.txt"):
        rr_keras.load(path)
    with pytest.raises(UserError, match=r"differ from the plain\.txt"):
        rr_keras.load(path, vectors=CASES / "vectors" / "spaces-in-words.txt")
    shutil.copy(CASES / "vectors" / "bom-crlf.txt", tmp_path / "plain.txt")
    assert rr_keras.load(path).answer(*ASKED) == reader.answer(*ASKED)


def test_an_export_holds_the_weights_that_the_model_has_now(other, tmp_path):
    other.export(tmp_path / "changed.rrk", with_vectors=True)
    assert rr_keras.load(tmp_path / "changed.rrk").answer(*ASKED) == other.answer(*ASKED)


def rewritten(path, name, change):
    with zipfile.ZipFile(FORMAT1 / "reader.rrk") as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return path


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"format_version": 1', b'"format_version": 99', "has format 99.*Upgrade"),
        (b'"switches"', b'"witches"', "is damaged"),
        (b'"hops": 2', b'"hops": 1', "do not fit this model"),
        (b"rr_keras>AttentionFlow", b"os>system", "Import the file that defines it"),
    ],
)
def test_a_newer_or_altered_export_is_refused(tmp_path, old, new, message):
    path = rewritten(tmp_path / "x.rrk", "config.json", lambda text: text.replace(old, new))
    with pytest.raises(UserError, match=message):
        rr_keras.load(path)


def test_pickled_weights_are_never_unpickled(tmp_path):
    np.savez(tmp_path / "pickled.npz", a=np.array([{}], object))
    path = rewritten(
        tmp_path / "x.rrk", "weights.npz", lambda _: (tmp_path / "pickled.npz").read_bytes()
    )
    with pytest.raises(UserError, match="allow_pickle=False"):
        rr_keras.load(path)


@given(st.data())
def test_a_damaged_export_is_refused_or_reads_the_same(tmp_path_factory, data):
    from rr_keras.reader import storage

    folder = tmp_path_factory.getbasetemp()
    content = bytearray((FORMAT1 / "reader.rrk").read_bytes())
    at = data.draw(
        st.integers(0, len(content) - 1) | st.integers(len(content) - 300, len(content) - 1)
    )
    content[at] ^= data.draw(st.integers(1, 255))
    (folder / "x.rrk").write_bytes(content[: at if data.draw(st.booleans()) else None])
    try:
        found = storage.read(folder / "x.rrk", None, folder)
    except UserError as error:
        assert "x.rrk" in str(error)
    else:
        whole = storage.read(FORMAT1 / "reader.rrk", None, folder)
        assert (found.config, found.weights_checksum()) == (whole.config, whole.weights_checksum())
