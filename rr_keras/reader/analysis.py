"""Error analysis, as in section 5.4 of the paper. Scores here run from 0 to 100."""

import functools
import re
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rr_keras.errors import UserError
from rr_keras.reader import metrics
from rr_keras.reader.questions import Question

OUTCOMES = ("failure", "partial", "success")
QUESTION_WORDS = ("what", "who", "how", "when", "which", "where", "why", "other")
ANSWER_LENGTHS = (*map(str, range(1, 10)), "10+")
_QUESTION_WORD = re.compile(r"\b(what|who|how|when|which|where|why)(?:(?<=who)(?:m|se))?\b")


class Attempt(NamedTuple):
    question: Question
    prediction: str
    f1: float

    @property
    def outcome(self) -> str:
        return "failure" if self.f1 == 0 else "success" if self.f1 == 100 else "partial"


class Group(NamedTuple):
    questions: int
    share: float  # per cent of all questions
    f1: float | None  # the mean, if there are questions


@dataclass(frozen=True)
class ScoredRun:
    """Labelled questions, and what one model answered."""

    name: str
    questions: Sequence[Question] = field(repr=False)
    predictions: Mapping[str, str] = field(repr=False)
    synthetic: bool = False

    @property
    def label(self) -> str:
        return self.name + " (synthetic data)" * self.synthetic

    @functools.cached_property
    def attempts(self) -> list[Attempt]:
        scores = metrics.score(self.questions, self.predictions).f1
        return [
            Attempt(question, self.predictions.get(question.id, ""), 100 * f1)
            for question, f1 in zip(self.questions, scores, strict=True)
        ]

    @property
    def f1(self) -> float:
        return statistics.fmean(attempt.f1 for attempt in self.attempts)

    def find(self, outcome: str | None = None, text: str = "") -> list[Attempt]:
        """The attempts with this outcome whose question or id contains `text`, in any case."""
        if outcome not in (None, *OUTCOMES):
            raise UserError(f"The outcome must be one of {', '.join(OUTCOMES)}, not {outcome!r}.")
        wanted = text.strip().casefold()
        return [
            attempt
            for attempt in self.attempts
            if outcome in (None, attempt.outcome)
            and wanted in f"{attempt.question.id}\n{attempt.question.question}".casefold()
        ]


def question_with_id(questions: Sequence[Question], id_: str) -> Question:
    for question in questions:
        if question.id == id_:
            return question
    raise UserError(f"No question has the id {id_!r}. The first has {questions[0].id!r}.")


def question_word(question: Question) -> str:
    """The first wh-word, wherever it stands. Whom and whose count as who."""
    found = _QUESTION_WORD.search(question.question.lower())
    return found.group(1) if found else "other"


def answer_length(question: Question) -> str:
    """The words, between spaces, of the first reference answer."""
    return ANSWER_LENGTHS[min(len(question.answers[0].text.split()), len(ANSWER_LENGTHS)) - 1]


def by_answer_length(run: ScoredRun) -> dict[str, Group]:
    return _grouped(run, ANSWER_LENGTHS, lambda attempt: answer_length(attempt.question))


def by_question_word(run: ScoredRun) -> dict[str, Group]:
    return _grouped(run, QUESTION_WORDS, lambda attempt: question_word(attempt.question))


def breakdown(run: ScoredRun) -> dict[str, Group]:
    """Failures have an F1 of 0, successes of 100, and partial successes lie between."""
    return _grouped(run, OUTCOMES, lambda attempt: attempt.outcome)


def check_comparable(runs: Sequence[ScoredRun]) -> None:
    if not runs:
        raise UserError("Name at least one run.")
    for other in runs[1:]:
        if other.questions != runs[0].questions:
            raise UserError(f"{runs[0].name} and {other.name} answered different questions.")


def _grouped(
    run: ScoredRun, names: Iterable[str], name_of: Callable[[Attempt], str]
) -> dict[str, Group]:
    scores: dict[str, list[float]] = {name: [] for name in names}
    for attempt in run.attempts:
        scores[name_of(attempt)].append(attempt.f1)
    total = len(run.attempts)
    return {
        name: Group(len(f1), 100 * len(f1) / total, statistics.fmean(f1) if f1 else None)
        for name, f1 in scores.items()
    }
