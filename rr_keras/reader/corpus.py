"""Questions with their tokens."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rr_keras.reader.questions import Question
from rr_keras.reader.tokenization import tokenize


class Corpus:
    """Text i of `texts` is question i; the distinct passages follow."""

    def __init__(self, questions: Sequence[Question], cache_in: Path | None = None) -> None:
        self.questions = questions
        passages: dict[str, int] = {}
        numbers = [passages.setdefault(q.context, len(passages)) for q in questions]
        self.passage_of = len(questions) + np.array(numbers, np.int64)
        self.texts = tokenize([q.question for q in questions] + list(passages), cache_in)

    def __len__(self) -> int:
        return len(self.questions)

    def context_spans(self, question: int) -> np.ndarray:
        return self.texts.spans_of(self.passage_of[question])
