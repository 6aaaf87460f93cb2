"""SQuAD v1.1's exact match and F1."""

import collections
import itertools
import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rr_keras import files
from rr_keras.errors import UserError
from rr_keras.reader.questions import Question

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(?:a|an|the)\b")


def normalized_words(text: str) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split()


def overlap_f1(predicted: list[str], gold: list[str]) -> float:
    shared = (collections.Counter(predicted) & collections.Counter(gold)).total()
    return 2 * shared / (len(predicted) + len(gold)) if shared else 0.0


@dataclass(frozen=True)
class Scores:
    """Per question, from 0 to 1."""

    exact_match: list[float]
    f1: list[float]
    missing: int  # questions with no prediction, which score 0

    def totals(self) -> dict[str, float]:
        return {
            "exact_match": 100 * sum(self.exact_match) / len(self.exact_match),
            "f1": 100 * sum(self.f1) / len(self.f1),
        }

    def compact(self, questions: Sequence[Question]) -> dict[str, Any]:
        """What the tables' statistics need. The questions must be grouped by article."""
        articles = itertools.groupby(questions, lambda question: question.article)
        return {
            "article_sizes": [len(list(group)) for _, group in articles],
            "exact_match": [round(100 * score) for score in self.exact_match],
            "f1": [round(100 * f1, 2) if 0 < f1 < 1 else round(100 * f1) for f1 in self.f1],
        }


def score(questions: Sequence[Question], predictions: Mapping[str, str]) -> Scores:
    exact, f1 = [], []
    for question in questions:
        answered = question.id in predictions
        predicted = normalized_words(predictions.get(question.id, ""))
        golds = [normalized_words(text) for text in {label.text for label in question.answers}]
        exact.append(float(answered and predicted in golds))
        f1.append(max(overlap_f1(predicted, gold) for gold in golds))
    return Scores(exact, f1, sum(question.id not in predictions for question in questions))


def read_predictions(path: Path) -> dict[str, str]:
    predictions = files.read_json(path)
    if not isinstance(predictions, dict):
        raise UserError(f"{path} should hold one JSON object, from question id to answer text.")
    for id_, text in predictions.items():
        if not isinstance(text, str):
            raise UserError(f"{path}: the answer for {id_!r} is not text.")
    return predictions
