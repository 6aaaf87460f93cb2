"""Text to tokens, each an exact slice of the untouched text."""

import array
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rr_keras import data_folder, files

_BLANK = r"\s\x1c-\x1f\u200b-\u200f\u2060\ufeff"  # white space, and what has no width
_PATTERN = "|".join(
    [
        r"\d+(?:[.,]\d+)+",  # 1,000.5
        r"(?:[A-Za-z]\.){2,}",  # U.S.
        r"\w+(?=n['’]t\b)",  # the do of don't
        r"n['’]t\b",
        r"['’]s\b",
        r"\w+",
        rf"[^{_BLANK}]",
    ]
)
_VISIBLE = re.compile(rf"[^{_BLANK}]")
# nltk gives each call a few seconds, so a very long text goes in pieces that end at a space.
_PIECE = re.compile(r".{1,100000}\S{0,100000}", re.DOTALL)


def is_blank(text: str) -> bool:
    return not _VISIBLE.search(text)


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    for piece in _PIECE.finditer(text):
        offset = piece.start()
        for start, end in _tokenizer().span_tokenize(piece.group()):
            yield offset + start, offset + end


@functools.cache
def _tokenizer() -> Any:
    from nltk.tokenize import RegexpTokenizer  # A slow import, which a warm cache avoids.

    return RegexpTokenizer(_PATTERN)


@dataclass(frozen=True)
class Tokenized:
    """Many texts, end to end in flat arrays."""

    words: list[str]  # the distinct tokens; the first is empty and stands for padding
    tokens: np.ndarray  # [N], indices into `words`
    spans: np.ndarray  # [N, 2], character offsets within each token's text
    bounds: np.ndarray  # text i has tokens bounds[i]:bounds[i + 1]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.bounds)

    def tokens_of(self, text: int) -> np.ndarray:
        return self.tokens[self.bounds[text] : self.bounds[text + 1]]

    def spans_of(self, text: int) -> np.ndarray:
        return self.spans[self.bounds[text] : self.bounds[text + 1]]


def tokenize(texts: Sequence[str], cache_in: Path | None = None) -> Tokenized:
    if cache_in is None:
        arrays = _tokenize(texts)
    else:
        key = f"tokens-{files.content_checksum([_PATTERN, texts])}"
        arrays = data_folder.cached(cache_in, key, lambda: _tokenize(texts))
    words = data_folder.unpack_text(arrays.pop("words")).split("\n")
    return Tokenized(words, **arrays)


def _tokenize(texts: Sequence[str]) -> data_folder.Arrays:
    index = {"": 0}
    tokens, offsets, bounds = array.array("i"), array.array("i"), [0]
    for text in texts:
        for span in token_spans(text):
            tokens.append(index.setdefault(text[span[0] : span[1]], len(index)))
            offsets.extend(span)
        bounds.append(len(tokens))
    return {
        "words": data_folder.pack_text("\n".join(index)),
        "tokens": np.array(tokens, np.int32),
        "spans": np.array(offsets, np.int32).reshape(-1, 2),
        "bounds": np.array(bounds),
    }
