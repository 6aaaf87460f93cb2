import collections

import numpy as np
import pytest

from rr_keras import ReaderConfig
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.pipeline import TrainingBatches
from rr_keras.reader.questions import Label, Question
from rr_keras.reader.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def corpus():
    """Question n is answered by the token wn, somewhere in a passage of up to 500 tokens."""
    random = np.random.default_rng(0)
    questions = []
    for n in range(203):
        before, after = ("x " * random.integers(250) for _ in range(2))
        asked = f"w{n} " + "y " * (45 if n == 7 else n % 20)
        questions.append(Question(str(n), asked, f"{before}w{n} {after}", (Label(f"w{n}"),)))
    return Corpus(questions)


def batches_of(corpus, seed):
    vocabulary = Vocabulary.fit(corpus.texts, None, 2)
    return TrainingBatches(corpus, vocabulary, ReaderConfig(), batch_size=6, steps=99, seed=seed)


def asked(batch):
    return batch["word_rows"][batch["question"][:, 0]].tolist()


def test_an_epoch_holds_every_question_uncut_with_its_label(corpus):
    batches, seen, padding = batches_of(corpus, 0), collections.Counter(), []
    for step in range(batches.steps_per_epoch):
        (batch,) = batches.batch(step)
        answers = batch["context"][np.arange(6), batch["start"]]
        np.testing.assert_array_equal(answers, batch["question"][:, 0])
        seen.update(zip(asked(batch), (batch["question"] > 0).sum(axis=1), strict=True))
        padding.append(np.mean(batch["context"] == 0))
    assert len(seen) == 203
    assert max(length for _, length in seen) == 46
    assert np.mean(padding) < 0.15


def test_batches_depend_only_on_seed_and_step(corpus):
    in_order = batches_of(corpus, 0)
    expected = [in_order.batch(step)[0] for step in range(80)]
    for step in (79, 3, 40):
        np.testing.assert_equal(batches_of(corpus, 0).batch(step)[0], expected[step])
    assert asked(batches_of(corpus, 1).batch(3)[0]) != asked(expected[3])
    assert asked(expected[in_order.steps_per_epoch]) != asked(expected[0])


def test_shards_divide_the_same_batch(corpus):
    batches = batches_of(corpus, 0)
    left, right = batches.batch(5, shards=2)
    assert asked(left) + asked(right) == asked(batches.batch(5)[0])
