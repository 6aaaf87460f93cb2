import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rr_keras.reader import metrics, windows
from rr_keras.reader.decoding import ranked_spans
from rr_keras.reader.questions import Label, Question

SCORE = st.integers(-3, 3).map(float) | st.floats(-50, 50)  # The integers make ties.


@given(st.lists(st.tuples(SCORE, SCORE), min_size=1, max_size=25), st.none() | st.integers(0, 16))
def test_span_search_matches_brute_force(scores, limit):
    start, end = np.array(scores).T
    every = [
        (first, last, start[first] + end[last])
        for first in range(len(start))
        for last in range(first, len(start))
        if limit is None or last - first <= limit
    ]
    found = list(ranked_spans(start, end, limit))
    assert sorted(found) == every
    assert [score for *_, score in found] == sorted((score for *_, score in every), reverse=True)


@pytest.mark.parametrize(("limit", "best"), [(15, (500_000, 500_015)), (None, (500_000, 900_000))])
def test_span_search_handles_a_million_tokens(limit, best):
    start, end = np.zeros((2, 1_000_000))
    start[500_000], end[[500_015, 500_016, 900_000]] = 9, [1, 2, 3]
    assert next(ranked_spans(start, end, limit))[:2] == best


@given(st.integers(1, 5000))
def test_windows_keep_each_token_once_and_away_from_cut_edges(length):
    kept = []
    for window in windows.windows(length):
        kept += range(window.keep_first, window.keep_stop)
        assert window.first == 0 or window.keep_first - window.first >= windows.OVERLAP // 2
        assert window.stop == length or window.stop - window.keep_stop >= windows.OVERLAP // 2
    assert kept == list(range(length))


@pytest.mark.parametrize(
    ("prediction", "golds", "exact", "f1"),
    [
        ("The  Mill!", ["mill"], 1, 1),
        ("old mill", ["river", "the old water mill"], 0, 0.8),
        ("mill mill", ["mill"], 0, 2 / 3),
        ("tin-roof", ["tin roof"], 0, 0),
        ("“mill”", ["mill"], 0, 0),  # Only ASCII punctuation goes.
        ("the", ["a"], 1, 0),  # Version 1.1 finds no words in common.
    ],
)
def test_official_scoring(prediction, golds, exact, f1):
    question = Question("q", "?", "", tuple(map(Label, golds)))
    scores = metrics.score([question], {"q": prediction})
    assert scores.totals() == pytest.approx({"exact_match": 100 * exact, "f1": 100 * f1})


def test_a_missing_prediction_scores_zero_and_is_counted():
    questions = [Question(id_, "?", "", (Label(text),)) for id_, text in ("ax", "ba")]
    scores = metrics.score(questions, {"a": "x", "extra": "x"})
    assert (scores.totals(), scores.missing) == ({"exact_match": 50, "f1": 50}, 1)
