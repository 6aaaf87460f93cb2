import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rr_keras import UserError
from rr_keras.reader.layers.embedding import WordEmbedding
from rr_keras.reader.tokenization import tokenize
from rr_keras.reader.vectors import load_vectors
from rr_keras.reader.vocabulary import Vocabulary
from tests.support import CASES

FILES = CASES / "vectors"


def loaded(folder, content, name="vectors.txt"):
    (folder / name).write_bytes(content)
    return load_vectors(str(folder / name), folder)


def test_every_layout_gives_the_same_vectors(tmp_path):
    plain = load_vectors(str(FILES / "plain.txt"), tmp_path)
    assert plain.words == ["the", "mill", "nan", '"', "#"]
    np.testing.assert_array_equal(plain.values[1], np.float32([-0.4, 0.5, 1e-5]))
    for name in ("header-and-trailing-space.vec", "bom-crlf.txt"):
        assert load_vectors(str(FILES / name), tmp_path).checksum == plain.checksum
    content = (FILES / "plain.txt").read_bytes()
    assert loaded(tmp_path, gzip.compress(content), "v.txt.gz").checksum == plain.checksum
    assert loaded(tmp_path, content.replace(b" ", b"\t")).checksum == plain.checksum
    assert loaded(tmp_path, content.replace(b"0.1", b"0.2")).checksum != plain.checksum


def test_words_may_hold_spaces(tmp_path):
    words = load_vectors(str(FILES / "spaces-in-words.txt"), tmp_path).words
    assert words[4:] == ["#", ". . .", "at\xa0home"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((FILES / "short-row.txt").read_bytes(), "line 6: expected a word and 3 numbers, found 1"),
        (b"a 1 2\nb 1 2 3\n", "line 2: expected a word and 2 numbers, found 3"),
        (b"a 1 2\n\nb 1 x\n", "line 3: a value is not a finite number"),
        (b"a 1 2\nb nan 1\n", "line 2: a value is not a finite number"),
        (b"3 2\na 1 2\n", "promises 3 words, and 1 follow"),
        (b"only words\n", "line 1: expected a word and then its numbers"),
        (b"\n", "holds no vectors"),
        (b"2 2\na \x80\x81\xfe", "not UTF-8"),
    ],
)
def test_faulty_files_are_refused(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        loaded(tmp_path, content)


WORDS = st.text(st.characters(codec="utf-8", exclude_characters=" \t\r\n\ufeff"), min_size=1)
NUMBERS = st.lists(st.floats(-9, 9, width=32), min_size=2, max_size=2)


@given(st.dictionaries(WORDS, NUMBERS, min_size=1))
def test_any_words_and_numbers_come_back(tmp_path_factory, table):
    text = "".join(f"{word} {x!r} {y!r}\n" for word, (x, y) in table.items())
    vectors = loaded(tmp_path_factory.getbasetemp(), text.encode())
    assert dict(zip(vectors.words, vectors.values.tolist(), strict=True)) == table


def test_every_pretrained_word_is_known_whatever_training_saw(tmp_path):
    vectors = loaded(tmp_path, b"mill 1 2\nBill 3 4\nbill 5 6\nmill 7 8\n")
    vocabulary = Vocabulary.fit(tokenize(["il"]), vectors, learnt_size=9)
    features = vocabulary.features(["MILL", "Bill", "bill", "illusive" * 5])
    assert features.word_vectors.tolist() == [[1, 2], [3, 4], [5, 6], [0, 0]]
    assert features.word_rows.tolist() == [-1, -1, -1, 0]
    assert features.characters[2].tolist() == [1, 2, 3, 3] + [0] * 12


def test_only_the_commonest_words_train_and_they_start_from_their_vectors(tmp_path):
    vectors = loaded(tmp_path, b"mill 1 2\nweir 3 4\n")
    texts = tokenize(["Mill mill mill mill leat leat leat weir weir"])
    vocabulary = Vocabulary.fit(texts, vectors, learnt_size=9, trained_words=2)
    assert vocabulary.features(["MILL", "leat", "weir", "ford"]).word_rows.tolist() == [1, 2, -1, 0]
    embedding = WordEmbedding(len(vocabulary.words))
    embedding.build((None, 2))
    unknown, _, leat = embedding.table.numpy().tolist()
    embedding.start_from(*vocabulary.pretrained(vocabulary.words))
    assert embedding.table.numpy().tolist() == [unknown, [1, 2], leat]


def test_keys_join_words_by_case_and_by_stem():
    words = ["", "Invented", "invented", "inventor", "invest"]
    keys = Vocabulary.fit(tokenize(["a"]), None, 2).features(words).word_keys
    assert keys.T.tolist() == [[0, 1, 1, 2, 3], [0, 1, 1, 1, 2]]
