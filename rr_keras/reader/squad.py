"""Question files: SQuAD's nested JSON and Hugging Face's flat JSON Lines."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from rr_keras import files
from rr_keras.errors import UserError
from rr_keras.reader.questions import Label, Question, check_texts
from rr_keras.reader.tokenization import is_blank

Purpose = Literal["train", "score", "predict"]
Record = tuple[str, dict[str, Any], str | None]  # position in the file, fields, article

# A line that is one whole object, followed by another.
_JSON_LINES = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")


def read_questions(path: str | Path, purpose: Purpose = "score") -> list[Question]:
    """In the file's order. Prediction reads no labels, and scoring only their texts."""
    path = Path(path).expanduser()
    questions: dict[str, Question] = {}
    contexts: dict[str, str] = {}  # A flat file repeats each passage; keep one copy.
    for number, (position, fields, article) in enumerate(_records(path)):
        id_ = _identifier(fields.get("id"), number, f"{path}, {position}")
        where = f"{path}, question {id_!r} ({position})"
        if id_ in questions:
            raise UserError(f"{where}: this id is used twice.")
        check_texts(fields.get("question"), fields.get("context"), where)
        context = contexts.setdefault(fields["context"], fields["context"])
        answers = () if purpose == "predict" else _labels(fields, purpose, where)
        questions[id_] = Question(id_, fields["question"], context, answers, article or context)
    if not questions:
        raise UserError(f"{path} holds no questions.")
    if purpose == "train":
        _check_answers_are_present(list(questions.values()), path)
    return list(questions.values())


def canonical(questions: list[Question]) -> list[Question]:
    """An order and article names that do not depend on the file's order, layout or titles."""
    articles: dict[str, list[Question]] = {}
    for question in sorted(questions, key=lambda question: question.id):
        articles.setdefault(question.article, []).append(question)
    return [
        question._replace(article=str(number))
        for number, group in enumerate(articles.values())
        for question in group
    ]


def _records(path: Path) -> Iterator[Record]:
    with files.open_text(path) as file:
        text = file.read()
    if is_blank(text):
        return
    if _JSON_LINES.match(text):
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield from _entry(files.parse_json(line, path, number), f"line {number}", path)
        return
    document = files.parse_json(text, path)
    entries = document
    if isinstance(document, dict):
        entries = [document] if "question" in document else document.get("data", [document])
    for number, entry in enumerate(_items(entries, f"{path}: the data"), 1):
        yield from _entry(entry, f"entry {number}", path)


def _entry(entry: Any, position: str, path: Path) -> Iterator[Record]:
    """An article with paragraphs, or one flat question."""
    entry = _fields(entry, f"{path}, {position}")
    if "question" in entry or "paragraphs" not in entry:
        title = entry.get("title")
        yield position, entry, None if title in (None, "") else f"title {title}"
        return
    for p, paragraph in enumerate(
        _items(entry["paragraphs"], f"{path}, {position}: paragraphs"), 1
    ):
        place = f"{position}, paragraph {p}"
        paragraph = _fields(paragraph, f"{path}, {place}")
        for q, fields in enumerate(_items(paragraph.get("qas"), f"{path}, {place}: qas"), 1):
            fields = _fields(fields, f"{path}, {place}, item {q}")
            yield f"{place}, item {q}", {**fields, "context": paragraph.get("context")}, position


def _identifier(value: Any, number: int, where: str) -> str:
    if isinstance(value, str):
        return value
    whole = number if value is None else _whole_number(value)
    if whole is None:
        raise UserError(f"{where}: the id must be text or a whole number.")
    return str(whole)


def _labels(fields: dict[str, Any], purpose: Purpose, where: str) -> tuple[Label, ...]:
    answers = fields.get("answers")
    if answers is None:
        raise UserError(f'{where}: there is no "answers" entry, which is needed to {purpose}.')
    if isinstance(answers, dict):  # Hugging Face: parallel lists
        texts = _items(answers.get("text"), f"{where}: answers.text")
        starts = answers.get("answer_start") if purpose == "train" else None
        starts = [None] * len(texts) if starts is None else starts
        if len(_items(starts, f"{where}: answers.answer_start")) != len(texts):
            raise UserError(f"{where}: answers.text and answers.answer_start differ in length.")
        answers = [{"text": t, "answer_start": s} for t, s in zip(texts, starts, strict=True)]
    if not _items(answers, f"{where}: answers") or fields.get("is_impossible") is True:
        raise UserError(f"{where}: it has no answer. SQuAD 2.0 is not supported.")
    labels = []
    for answer in answers:
        text = _fields(answer, f"{where}, an answer").get("text")
        if not isinstance(text, str) or is_blank(text):
            raise UserError(f"{where}: an answer's text is empty or is not text.")
        start = answer.get("answer_start") if purpose == "train" else None
        if start is not None and (start := _whole_number(start)) is None:
            raise UserError(f"{where}: answer_start must be a whole number.")
        labels.append(Label(text, start))
    return tuple(labels)


def _check_answers_are_present(questions: list[Question], path: Path) -> None:
    absent = [q for q in questions if q.answers[0].text.strip() not in q.context]
    if absent:
        raise UserError(
            f"{path}, question {absent[0].id!r}: the answer {absent[0].answers[0].text[:80]!r} is "
            f"not in its context. This affects {len(absent)} of {len(questions)} questions."
        )


def _whole_number(value: Any) -> int | None:
    whole = type(value) is int or (type(value) is float and value.is_integer())
    return int(value) if whole else None


def _items(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise UserError(f"{what} should be a list.")
    return value


def _fields(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UserError(f"{where}: expected a JSON object, found {type(value).__name__}.")
    return value
