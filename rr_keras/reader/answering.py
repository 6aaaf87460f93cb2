"""Asking a trained reader, or an ensemble of them."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from keras import ops
from tqdm import tqdm

from rr_keras.errors import UserError
from rr_keras.reader import decoding, prediction, storage, windows
from rr_keras.reader.answer import Answer, Inspection
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.model import RuminatingReader
from rr_keras.reader.prediction import Predictor
from rr_keras.reader.questions import Question, check_texts, check_top
from rr_keras.reader.storage import StoredReader
from rr_keras.training import weights

Pair = tuple[str, str]  # question, context


class Reader:
    """Made by `rr_keras.load`. An ensemble averages its members' start and end probabilities."""

    def __init__(self, members: Sequence[Predictor], stored: Sequence[StoredReader] = ()) -> None:
        self._members, self._stored = members, stored
        limits = [member.model.span_limit for member in members]
        self._span_limit = None if None in limits else max(limit or 0 for limit in limits)

    @classmethod
    def restore(cls, stored: Sequence[StoredReader]) -> "Reader":
        return cls([Predictor(_restore_model(one), one.vocabulary) for one in stored], stored)

    @property
    def model(self) -> RuminatingReader:
        """The Keras model."""
        return self._only_member().model

    def answer(self, question: str, context: str) -> Answer:
        return self.top_answers(question, context, k=1)[0]

    def top_answers(self, question: str, context: str, k: int = 5) -> list[Answer]:
        """The k likeliest answers whose texts differ by more than case, or as many as there are."""
        return self.rank(_single(question, context), k)[0]

    def answer_many(self, pairs: Iterable[Pair], progress: bool = False) -> list[Answer]:
        """Answers (question, context) pairs in their order, far faster than one by one."""
        return [ranked[0] for ranked in self.top_answers_many(pairs, 1, progress)]

    def top_answers_many(
        self, pairs: Iterable[Pair], k: int = 5, progress: bool = False
    ) -> list[list[Answer]]:
        return self.rank(_corpus(pairs), k, progress)

    def predictions(self, corpus: Corpus, progress: bool = False) -> dict[str, str]:
        """The official {id: answer text} object."""
        pairs = zip(corpus.questions, self.rank(corpus, 1, progress), strict=True)
        return {question.id: ranked[0].text for question, ranked in pairs}

    def rank(self, corpus: Corpus, k: int, progress: bool = False) -> list[list[Answer]]:
        check_top(k)
        ranked: list[list[Answer]] = [[] for _ in corpus.questions]
        streams = zip(*(member.logits(corpus) for member in self._members), strict=True)
        hidden = None if progress else True  # None shows the bar on a terminal only
        for results in tqdm(streams, total=len(corpus), unit="question", disable=hidden):
            index = results[0][0]
            # One softmax over the whole passage, so that its windows compete.
            each = [decoding.log_softmax(logits) for _, logits in results]
            start, end = np.logaddexp.reduce(each) - np.log(len(each))
            ranked[index] = list(itertools.islice(self._distinct(corpus, index, start, end), k))
        return ranked

    def inspect(self, question: str, context: str) -> Inspection:
        """The interaction matrices and gates behind an answer."""
        member, corpus = self._only_member(), _single(question, context)
        context_tokens, question_tokens = (
            [corpus.texts.words[word] for word in corpus.texts.tokens_of(text)] for text in (1, 0)
        )
        c, q = len(context_tokens), len(question_tokens)
        if c > windows.WHOLE:
            raise UserError(f"inspect reads up to {windows.WHOLE} tokens; this passage has {c}.")
        row = prediction.Row(0, 1, windows.windows(c)[0])
        batch = prediction.make_batch(corpus, member.vocabulary.features(corpus.texts.words), [row])
        named = {k: ops.convert_to_numpy(v)[0] for k, v in member.internals(batch).items()}

        def by_hop(prefix: str, *part: slice) -> dict[int, np.ndarray]:
            hops = range(1, member.model.hops + 1)
            return {h: named[f"{prefix}_{h}"][part] for h in hops if f"{prefix}_{h}" in named}

        return Inspection(
            self.rank(corpus, 1)[0][0],
            context_tokens,
            question_tokens,
            by_hop("interaction", slice(c), slice(q)),
            by_hop("query_gate", slice(q)),
            by_hop("context_gate", slice(c)),
        )

    def export(self, path: str | Path, with_vectors: bool = False) -> None:
        """Writes one file that `rr_keras.load` reads on any machine."""
        current = weights.read(weights.named(self.model.weights))
        stored = dataclasses.replace(self._stored[0], weights=current)
        storage.export(stored, Path(path).expanduser(), with_vectors)

    def _distinct(
        self, corpus: Corpus, index: int, start: np.ndarray, end: np.ndarray
    ) -> Iterator[Answer]:
        context, spans = corpus.questions[index].context, corpus.context_spans(index)
        seen = set()
        for first, last, score in decoding.ranked_spans(start, end, self._span_limit):
            left, right = int(spans[first, 0]), int(spans[last, 1])
            text = context[left:right]
            if text.lower() not in seen:
                seen.add(text.lower())
                yield Answer(text, left, right, float(np.exp(score)), context)

    def _only_member(self) -> Predictor:
        if len(self._members) > 1:
            raise UserError("This needs one model, not an ensemble.")
        return self._members[0]


def _restore_model(stored: StoredReader) -> RuminatingReader:
    vocabulary = stored.vocabulary
    sizes = {"word_size": vocabulary.word_size, "learnt_words": len(vocabulary.words)}
    with storage.refusing_damage(stored.path):
        model = RuminatingReader.from_config({**stored.config, **sizes})
    weights.assign(weights.named(model.weights), stored.weights, stored.path)
    return model


def _single(question: str, context: str) -> Corpus:
    check_texts(question, context, where="Cannot answer")
    return Corpus([Question("", question, context)])


def _corpus(pairs: Iterable[Pair]) -> Corpus:
    questions = []
    for index, pair in enumerate(pairs):
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise UserError(f"Item {index} is not a (question, context) pair.")
        check_texts(*pair, where=f"Question {index}")
        questions.append(Question(str(index), *pair))
    return Corpus(questions)
