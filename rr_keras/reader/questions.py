"""A question, and the limits on it."""

import numbers
from typing import NamedTuple

from rr_keras.errors import UserError
from rr_keras.reader.tokenization import is_blank

MAX_QUESTION_CHARACTERS = 2_000  # SQuAD's longest has 270
MAX_CONTEXT_CHARACTERS = 5_000_000  # about a million tokens
MAX_TOP = 100


class Label(NamedTuple):
    text: str
    start: int | None = None  # a character offset


class Question(NamedTuple):
    id: str
    question: str
    context: str
    answers: tuple[Label, ...] = ()
    article: str = ""  # equal for questions on one article


def check_top(k: object) -> None:
    if not isinstance(k, numbers.Integral) or k not in range(1, MAX_TOP + 1):
        raise UserError(f"The number of answers must be whole, from 1 to {MAX_TOP}, not {k!r}.")


def check_texts(question: object, context: object, where: str) -> None:
    for name, text, limit in (
        ("question", question, MAX_QUESTION_CHARACTERS),
        ("context", context, MAX_CONTEXT_CHARACTERS),
    ):
        if not isinstance(text, str):
            found = "missing" if text is None else f"of type {type(text).__name__}, not text"
            raise UserError(f"{where}: the {name} is {found}.")
        # One of SQuAD's training questions comes with 25,000 spaces.
        if len(text) > limit and (length := len(text.strip())) > limit:
            raise UserError(
                f"{where}: the {name} has {length:,} characters; the limit is {limit:,}."
            )
        if is_blank(text):
            raise UserError(f"{where}: the {name} is empty.")
