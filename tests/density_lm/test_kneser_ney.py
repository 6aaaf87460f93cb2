import collections
import math

import numpy as np
import pytest

from rr_keras.density_lm.kneser_ney import KneserNey
from rr_keras.density_lm.vocabulary import Vocabulary


def zipf_text(seed, sentences):
    random = np.random.default_rng(seed)
    return [[f"w{n}" for n in random.zipf(1.4, random.integers(1, 9))] for _ in range(sentences)]


def grams(sentences, order):
    for sentence in sentences:
        marked = ("<s>", *sentence, "<eos>")
        yield from (marked[max(0, end - order) : end] for end in range(2, len(marked) + 1))


def textbook_model(sentences, order, words):
    """Chen and Goodman's recursion, with dictionaries."""
    counts = collections.Counter(grams(sentences, order))
    for length in range(order, 1, -1):
        counts.update([gram[1:] for gram in counts if len(gram) == length])
    followers = collections.defaultdict(dict)
    for gram, count in counts.items():
        followers[gram[:-1]][gram[-1]] = count
    n = collections.Counter((len(gram), count) for gram, count in counts.items())

    def discount(length, count):
        c, y = min(count, 3), n[length, 1] / (n[length, 1] + 2 * n[length, 2])
        return c and c - (c + 1) * y * n[length, c + 1] / n[length, c]

    def probability(gram):
        lower = probability(gram[1:]) if len(gram) > 1 else 1 / words
        if not (seen := followers.get(gram[:-1])):
            return lower
        count, freed = seen.get(gram[-1], 0), sum(discount(len(gram), c) for c in seen.values())
        return (count - discount(len(gram), count) + freed * lower) / sum(seen.values())

    return probability


@pytest.mark.parametrize("order", [2, 5])
def test_it_agrees_with_the_textbook_recursion(order):
    train = zipf_text(0, 4000)
    vocabulary = Vocabulary.fit(train)
    test = [[vocabulary.words[i] for i in vocabulary.ids(s)] for s in zipf_text(1, 60)]
    probability = textbook_model(train, order, len(vocabulary))
    model = KneserNey.with_switches({"order": order})(vocabulary.encode(train), len(vocabulary))
    expected = [math.log(probability(gram)) for gram in grams(test, order)]
    np.testing.assert_allclose(model.log_probabilities(vocabulary.encode(test)), expected)


@pytest.mark.parametrize("train", [zipf_text(0, 500), [["w1"]]], ids=["text", "one word"])
@pytest.mark.parametrize("context", ["", "w1", "w2 w1 w1 w1 w1 w1", "unheard of"])
def test_next_words_are_a_distribution_that_scoring_agrees_with(train, context):
    vocabulary = Vocabulary.fit(train)
    model = KneserNey(vocabulary.encode(train), len(vocabulary))
    ids = vocabulary.ids([*context.split(), "w1"])
    scores = model.next_word(ids[:-1])
    assert np.isfinite(scores).all()
    assert np.exp(scores).sum() == pytest.approx(1)
    assert scores[ids[-1]] == model.log_probabilities(ids)[-1]
