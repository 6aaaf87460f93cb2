import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rr_keras import UserError
from rr_keras.reader.questions import MAX_CONTEXT_CHARACTERS, Label
from rr_keras.reader.squad import canonical, read_questions
from tests.support import CASES

AWKWARD = json.loads((CASES / "awkward.json").read_text())
FLAT = [json.loads(line) for line in (CASES / "flat.jsonl").read_text().splitlines() if line]


def saved(tmp_path, content, name="questions.json"):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    (tmp_path / name).write_bytes(data)
    return tmp_path / name


def lines(records, end="\n"):
    return "".join(json.dumps(record, ensure_ascii=False) + end for record in records).encode()


def nested(records):
    def paragraph(r):
        pairs = zip(r["answers"]["text"], r["answers"]["answer_start"], strict=True)
        answers = [{"text": text, "answer_start": start} for text, start in pairs]
        qa = {"id": r["id"], "question": r["question"], "answers": answers}
        return {"context": r["context"], "qas": [qa]}

    return {"data": [{"paragraphs": [paragraph(record)]} for record in records]}


def test_outer_white_space_does_not_count_toward_the_limit(tmp_path):
    """As in question 572fdefb947a6a140053cd8d of SQuAD's training set."""
    padded = " " * 25_000 + FLAT[0]["question"]
    (found,) = read_questions(saved(tmp_path, [{**FLAT[0], "question": padded}]))
    assert found.question == padded


def test_awkward_file_is_read_whole():
    questions = read_questions(CASES / "awkward.json", "train")
    assert len(questions) == 15
    assert questions[13].id == "17"
    assert questions[11].context == "Departures:\r\n\tNoon from pier 4.\r\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("nested.json", nested(FLAT)),
        ("array.json", FLAT),
        ("wrapped.json", {"version": 1, "data": FLAT}),
        ("lines.json", lines(FLAT)),
        ("windows.jsonl", b"\xef\xbb\xbf\r\n" + lines(FLAT, " \r\n\r\n")),
        ("clashing.jsonl", lines({**r, "paragraphs": 3, "data": "x"} for r in FLAT)),
        ("reversed.jsonl", lines(FLAT[::-1])),
        ("extra.jsonl", lines({**r, "title": None, "note": "\u2028"} for r in FLAT)),
        ("packed.jsonl.gz", gzip.compress(lines(FLAT), mtime=0)),
        ("pretty.json", b"\xef\xbb\xbf" + json.dumps(nested(FLAT), indent=2).encode()),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, name, content):
    expected = canonical(read_questions(CASES / "flat.jsonl", "train"))
    assert expected[0].answers == (Label("1921", 19), Label("in 1921", 16))
    assert canonical(read_questions(saved(tmp_path, content, name), "train")) == expected


def test_prediction_needs_no_answers_or_ids(tmp_path):
    path = saved(
        tmp_path, lines({"context": r["context"], "question": r["question"]} for r in FLAT)
    )
    assert [question.id for question in read_questions(path, "predict")] == ["0", "1"]
    with pytest.raises(UserError, match='no "answers" entry'):
        read_questions(path, "score")


@pytest.mark.parametrize(
    ("name", "message", "refused_for"),
    [
        ("empty-context", "question '.*context is empty", "train score predict"),
        ("empty-question", "question '.*question is empty", "train score predict"),
        ("duplicate-id", "question '.*used twice", "train score predict"),
        ("truncated", r"line \d+, column \d+: not valid JSON", "train score predict"),
        ("answer-not-in-context", "'absent'.*not in its context.*affects 1 of 2", "train"),
        ("unanswerable", "'impossible'.*SQuAD 2.0 is not supported", "train score"),
    ],
)
@pytest.mark.parametrize("purpose", ["train", "score", "predict"])
def test_faulty_files(name, message, refused_for, purpose):
    path = CASES / "refuse" / f"{name}.json"
    if purpose in refused_for:
        with pytest.raises(UserError, match=f"{name}.json.*{message}"):
            read_questions(path, purpose)
    else:
        assert len(read_questions(path, purpose)) == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.json", b"", "holds no questions"),
        ("wide.json", json.dumps(FLAT).encode("utf-16"), "not UTF-8"),
        ("cut.json.gz", gzip.compress(lines(FLAT), mtime=0)[:-20], "Cannot read"),
        ("bad.jsonl", lines(FLAT) + b"{oops}\n", "line 3"),
        ("deep.json", b"[" * 9_000, "not usable JSON"),
        ("long.json", [{**FLAT[0], "context": "x" * (MAX_CONTEXT_CHARACTERS + 1)}], "the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read_questions(saved(tmp_path, content, name))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)


@given(st.data(), st.sampled_from([FLAT, nested(FLAT)]), JSON)
def test_any_wrong_value_is_read_or_refused_by_name(tmp_path_factory, data, document, value):
    node = document = json.loads(json.dumps(document))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not isinstance(node[key], dict | list) or not data.draw(st.integers(0, 5)):
            break
        node = node[key]
    node[key] = value
    path = saved(tmp_path_factory.getbasetemp(), document)
    try:
        questions = read_questions(path, "train")
    except UserError as error:
        assert str(path) in str(error)
        assert "\n" not in str(error)
    else:
        assert all(q.answers[0].text.strip() in q.context for q in questions)


@given(st.integers(0, len(json.dumps(AWKWARD)) - 1))
def test_a_file_cut_anywhere_is_refused(tmp_path_factory, length):
    path = saved(tmp_path_factory.getbasetemp(), json.dumps(AWKWARD).encode()[:length])
    with pytest.raises(UserError, match=r"questions\.json"):
        read_questions(path)
