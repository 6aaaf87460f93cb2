"""Training examples: labels placed on tokens, and the held-out split."""

import collections
import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rr_keras.errors import UserError
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.questions import Label, Question

log = logging.getLogger(__name__)


class Examples(NamedTuple):
    """Parallel arrays. The model reads the passage's tokens first:stop; labels count from first."""

    question: np.ndarray
    first: np.ndarray
    stop: np.ndarray
    start: np.ndarray
    end: np.ndarray


def hold_out(questions: Sequence[Question], share: float) -> tuple[list[Question], list[Question]]:
    """Splits off whole articles, or passages if articles are too few. The same for any seed."""
    for groups in ([q.article for q in questions], [q.context for q in questions]):
        distinct = list(dict.fromkeys(groups))
        if count := round(share * len(distinct)):
            # RandomState's stream is frozen, so no NumPy release moves the split.
            order = np.random.RandomState(0).permutation(len(distinct))
            held = {distinct[index] for index in order[:count]}
            pairs = list(zip(questions, groups, strict=True))
            return [q for q, g in pairs if g not in held], [q for q, g in pairs if g in held]
    return list(questions), []


def locate(label: Label, context: str) -> tuple[int, int, bool]:
    """The label's characters less outer white space, and whether its offset had to move."""
    text = label.text.strip()
    claimed = max(0, min(label.start or 0, len(context))) + label.text.index(text)
    nearest = (context.find(text, claimed), context.rfind(text, 0, claimed + len(text)))
    start = min((at for at in nearest if at >= 0), key=lambda at: abs(at - claimed))
    return start, start + len(text), start != claimed


def make_examples(corpus: Corpus, max_tokens: int) -> Examples:
    counts: collections.Counter[str] = collections.Counter()
    positions = np.random.RandomState(0).random_sample(len(corpus)).tolist()
    rows = []
    for index, question in enumerate(corpus.questions):
        spans = corpus.context_spans(index)
        left, right, moved = locate(question.answers[0], question.context)
        start = int(spans[:, 1].searchsorted(left, "right"))
        end = int(spans[:, 0].searchsorted(right)) - 1
        if end - start >= max_tokens:
            counts["left out"] += 1
            continue
        counts["moved"] += moved
        counts["widened"] += bool(spans[start, 0] < left or spans[end, 1] > right)
        counts["cropped"] += len(spans) > max_tokens
        # Any window that holds the answer, so that its place in the window gives nothing away.
        lowest, highest = max(0, end + 1 - max_tokens), min(start, max(0, len(spans) - max_tokens))
        first = lowest + int(positions[index] * (highest - lowest + 1))
        rows.append((index, first, min(first + max_tokens, len(spans)), start - first, end - first))
    log.info(
        f"Training on {len(rows):,} questions. Labels: {counts['widened']} widened to tokens, "
        f"{counts['moved']} moved to their text, {counts['left out']} left out as over "
        f"{max_tokens} tokens. {counts['cropped']:,} read a window of their passage."
    )
    if not rows:
        raise UserError(f"Every answer is longer than max_train_tokens={max_tokens}.")
    return Examples(*np.array(rows, np.int32).T)
