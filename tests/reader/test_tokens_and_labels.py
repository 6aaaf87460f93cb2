import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rr_keras.reader import synthetic, tokenization
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.examples import hold_out, locate, make_examples
from rr_keras.reader.questions import Label
from rr_keras.reader.squad import read_questions
from rr_keras.reader.tokenization import is_blank, token_spans, tokenize
from tests.support import CASES

ANY_TEXT = st.text(st.characters() | st.sampled_from(" \n.,'nts1U\x1c\u200b\u200d\u0301\ud800"))


def tokens(text):
    return [text[start:end] for start, end in token_spans(text)]


def test_numbers_and_abbreviations_stay_whole_and_clitics_split():
    assert tokens("The U.S. didn't pay Ann’s $1,000.50 tin-roof fee.") == [
        *["The", "U.S.", "did", "n't", "pay", "Ann", "’s", "$", "1,000.50"],
        *["tin", "-", "roof", "fee", "."],
    ]


@given(ANY_TEXT)
def test_tokens_are_ordered_slices_that_leave_only_blanks(text):
    texts = tokenize([text])
    position = 0
    for word, (start, end) in zip(texts.tokens, texts.spans, strict=True):
        assert position <= start < end
        assert is_blank(text[position:start])
        assert texts.words[word] == text[start:end]
        position = end
    assert is_blank(text[position:])
    assert is_blank(text) or len(texts.tokens)


def test_a_very_long_text_tokenises_like_its_parts():
    sentence = "It cost 1,234.50 in the U.S. then. "
    assert tokens(sentence * 9000) == tokens(sentence) * 9000


def test_the_cache_is_keyed_by_content_and_survives_damage(tmp_path, monkeypatch):
    first = tokenize(["a b", "c"], tmp_path)
    (cache,) = (tmp_path / "cache").iterdir()
    cache.write_bytes(cache.read_bytes()[:50])
    assert tokenize(["a b", "c"], tmp_path).words == first.words
    assert tokenize(["a", "b c"], tmp_path).lengths.tolist() == [1, 2]
    monkeypatch.setattr(tokenization, "token_spans", None)
    np.testing.assert_array_equal(tokenize(["a b", "c"], tmp_path).spans, first.spans)


def test_all_awkward_labels_land_on_tokens(caplog):
    corpus = Corpus(read_questions(CASES / "awkward.json", "train"))
    with caplog.at_level(logging.INFO):
        examples = make_examples(corpus, max_tokens=400)
    assert "15 questions. Labels: 1 widened to tokens, 1 moved to their text, 0 left" in caplog.text
    for index, first, stop, start, end in zip(*examples, strict=True):
        question, spans = corpus.questions[index], corpus.context_spans(index)[first:stop]
        wanted = {"inside-number-and-unit": "40km"}.get(question.id, question.answers[0].text)
        assert question.context[spans[start, 0] : spans[end, 1]] == wanted.strip()
        assert len(spans) == min(400, len(corpus.context_spans(index)))


def test_an_answer_longer_than_the_window_is_left_out_and_counted(caplog):
    corpus = Corpus(read_questions(CASES / "awkward.json", "train"))
    with caplog.at_level(logging.INFO):
        assert len(make_examples(corpus, max_tokens=2).question) == 13
    assert "2 left out" in caplog.text


@pytest.mark.parametrize(("claimed", "found"), [(8, 8), (9, 8), (6, 8), (2, 0), (99, 16), (-5, 0)])
def test_a_label_moves_to_the_nearest_copy_of_its_text(claimed, found):
    assert locate(Label("ox", claimed), "ox, the ox, the ox")[:2] == (found, found + 2)


def test_whole_articles_are_held_out():
    questions = synthetic.generate(1000, seed=0)
    kept, held = hold_out(questions, 0.02)
    assert (len(kept), len(held)) == (3920, 80)
    assert not {q.article for q in kept} & {q.article for q in held}


def test_passages_are_held_out_when_articles_are_few_and_nothing_when_both_are():
    questions = [q._replace(article="one") for q in synthetic.generate(100, seed=0)]
    kept, held = hold_out(questions, 0.02)
    assert len(held) == 8
    assert not {q.context for q in kept} & {q.context for q in held}
    assert hold_out(questions[:20], 0.02) == (questions[:20], [])
