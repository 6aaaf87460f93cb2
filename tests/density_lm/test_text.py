import gzip

import numpy as np
import pytest

from experiments.tasks import ptb
from rr_keras import UserError
from rr_keras.density_lm import batches, corpus
from rr_keras.density_lm.vocabulary import Vocabulary
from tests.density_lm.tiny import SENTENCES, job, write

PLAIN = "the café opens\nit shuts\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffthe café opens\r\nit shuts",
        "\n the\tcafé  opens \n\n \nit\u00a0shuts\n\n",
        "the cafe\u0301 opens\r\ufeffit shuts\r",
    ],
)
def test_text_reads_alike_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.txt").write_bytes(saved.encode())
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(saved.encode()))
    for path in tmp_path.iterdir():
        assert corpus.read_sentences(path) == [["the", "café", "opens"], ["it", "shuts"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n\n", "holds no words"),
        (PLAIN.encode("latin-1"), "not UTF-8"),
        ("it shuts".encode("utf-16-le"), "not UTF-8"),
        (b"one line\nand another", "too few lines"),
    ],
)
def test_unusable_text_is_refused(tmp_path, content, message):
    (tmp_path / "mine.txt").write_bytes(content)
    with pytest.raises(UserError, match=f"mine.txt.*{message}"):
        job(tmp_path, inputs={"train_file": tmp_path / "mine.txt"}).config()


def test_penn_treebank_in_the_data_folder_must_be_the_published_one(tmp_path):
    (tmp_path / "data" / "ptb").mkdir(parents=True)
    for download in corpus.PTB.values():
        write(tmp_path / "data" / download.name, SENTENCES)
    with pytest.raises(UserError, match="not the published file"):
        job(tmp_path, preset="small").config()


def test_held_out_lines_are_cut_from_the_end_and_teach_nothing(tmp_path):
    lines = [["early"]] * 18 + [["late", "early"], ["last"]]
    inputs = {"train_file": write(tmp_path / "mine.txt", lines)}
    texts = ptb.build(job(tmp_path, "kn5", inputs=inputs)).texts
    assert texts.vocabulary == Vocabulary(["<eos>", "<unk>", "early"], [18, 0, 18], [18, 0, 18])
    assert (texts.dev.tolist(), texts.test.tolist()) == ([1, 2, 0], [1, 0])


def test_the_vocabulary_keeps_the_most_frequent_words():
    vocabulary = Vocabulary.fit([["b", "b", "rare"], ["a", "b", "<unk>", "a"]], size=4)
    assert vocabulary == Vocabulary(["<eos>", "<unk>", "b", "a"], [2, 2, 3, 2], [2, 2, 2, 1])


def test_ordinary_spelling_finds_the_words_of_prepared_text():
    vocabulary = Vocabulary.fit([["the", "u.s.", "said", "N", "US", "us"]])
    ids = vocabulary.ids(["The", "U.S.", "“said.”", "1,200.5", "US", "zebra", "?"])
    expected = ["the", "u.s.", "said", "N", "US", "<unk>", "<unk>"]
    assert [vocabulary.words[i] for i in ids] == expected


def test_an_epoch_has_every_target_once_after_the_words_before_it():
    ids = np.arange(1, 51)
    steps = [batches.shuffled_windows(ids, 0, step, size=20, window=3) for step in range(5)]
    targets, contexts = (np.concatenate([s[k] for s in steps]) for k in ("targets", "contexts"))
    assert sorted(targets[:50]) == sorted(targets[50:]) == list(ids)
    assert list(targets[:50]) != list(targets[50:])
    np.testing.assert_array_equal(contexts, np.maximum(targets[:, None] - [1, 2, 3], 0))


def test_lanes_go_on_where_they_stopped():
    steps = [batches.running_lanes(np.arange(1, 25), step, lanes=2, unroll=4) for step in range(3)]
    targets, contexts = (np.hstack([s[k] for s in steps]) for k in ("targets", "contexts"))
    assert targets.ravel().tolist() == list(range(1, 25))
    np.testing.assert_array_equal(contexts, targets - 1)
