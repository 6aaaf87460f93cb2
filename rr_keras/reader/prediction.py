"""Runs a model over a corpus, in bounded memory."""

import collections
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from keras import ops

from rr_keras.backend import environment
from rr_keras.backend.active import backend
from rr_keras.backend.types import Batch, Tensor
from rr_keras.reader import pipeline
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.model import RuminatingReader
from rr_keras.reader.vocabulary import Vocabulary, WordFeatures
from rr_keras.reader.windows import Window, windows

_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 12_000, 40_000
_QUESTIONS_AT_ONCE = 16  # on one long passage; each holds logits for all of it


class Row(NamedTuple):
    question: int
    passage: int
    window: Window


class Predictor:
    """Traced once, so on TensorFlow no length causes a compilation."""

    def __init__(self, model: RuminatingReader, vocabulary: Vocabulary) -> None:
        self.model, self.vocabulary = model, vocabulary

        def forward(batch: Batch) -> Tensor:
            outputs = model(batch)
            return ops.stack([outputs["start_logits"], outputs["end_logits"]], axis=1)

        self._forward = backend.compiled(forward, model.variables, [model.input_specs()], xla=False)
        self._batch_tokens = _GPU_BATCH_TOKENS if backend.gpu_name() else _CPU_BATCH_TOKENS

    @functools.cached_property
    def internals(self) -> Callable[[Batch], dict[str, Tensor]]:
        """The model with all its named outputs, traced when first wanted."""
        model, specs = self.model, [self.model.input_specs()]
        return backend.compiled(
            lambda x: model(x, internals=True), model.variables, specs, xla=False
        )

    def logits(self, corpus: Corpus) -> Iterator[tuple[int, np.ndarray]]:
        """Each question's number and its start and end logits [2, C], shortest passages first."""
        features = self.vocabulary.features(corpus.texts.words)
        lengths = corpus.texts.lengths

        def run(rows: list[Row]) -> Iterable[tuple[Row, np.ndarray]]:
            logits = ops.convert_to_numpy(self._forward(make_batch(corpus, features, rows)))
            return zip(rows, logits[: len(rows)], strict=True)

        pieces = collections.defaultdict(list)
        for results in _side_by_side(run, _batches(corpus, self._batch_tokens)):
            for (question, passage, window), logits in results:
                kept = slice(window.keep_first - window.first, window.keep_stop - window.first)
                pieces[question].append(logits[:, kept])
                if window.keep_stop == lengths[passage]:
                    yield question, np.concatenate(pieces.pop(question), axis=1)


def make_batch(corpus: Corpus, features: WordFeatures, rows: list[Row]) -> Batch:
    tokens_of = corpus.texts.tokens_of
    shared: dict[tuple[int, Window], int] = {}
    passage = [shared.setdefault((row.passage, row.window), len(shared)) for row in rows]
    context = pipeline.padded([tokens_of(text)[w.first : w.stop] for text, w in shared])
    question = pipeline.padded([tokens_of(row.question) for row in rows])
    if not backend.DYNAMIC_SHAPES:
        count = 1 << (len(rows) - 1).bit_length()
        context, question = _enlarged(context, count, 64), _enlarged(question, count, 32)
        passage += [0] * (count - len(rows))
    batch = pipeline.assemble(features, context, question, few_shapes=not backend.DYNAMIC_SHAPES)
    return {**batch, "passage": np.array(passage, np.int32)}


def _enlarged(tokens: np.ndarray, rows: int, step: int) -> np.ndarray:
    wider = np.pad(tokens, [(0, 0), (0, -tokens.shape[1] % step)])
    return np.pad(wider, [(0, rows - len(tokens)), (0, 0)], mode="edge")


def _rows(corpus: Corpus) -> Iterator[Row]:
    lengths = corpus.texts.lengths
    order = np.lexsort((corpus.passage_of, lengths[corpus.passage_of])).tolist()
    for passage, group in itertools.groupby(order, corpus.passage_of.item):
        while questions := list(itertools.islice(group, _QUESTIONS_AT_ONCE)):
            for window in windows(int(lengths[passage])):
                yield from (Row(question, passage, window) for question in questions)


def _batches(corpus: Corpus, most_tokens: int) -> Iterator[list[Row]]:
    lengths = corpus.texts.lengths
    batch: list[Row] = []
    widest = 0
    for row in _rows(corpus):
        width = row.window.stop - row.window.first + int(lengths[row.question])
        if batch and (len(batch) + 1) * max(widest, width) > most_tokens:
            yield batch
            batch, widest = [], 0
        batch.append(row)
        widest = max(widest, width)
    if batch:
        yield batch


def _side_by_side(function: Callable[[Any], Any], items: Iterator[Any]) -> Iterator[Any]:
    """`map` on all cores, in order, and only a little ahead of its reader."""
    workers = environment.core_count() if backend.prefers_shards() else 1
    with ThreadPoolExecutor(workers) as pool:
        running: collections.deque[Future[Any]] = collections.deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > workers + 1:
                yield running.popleft().result()
        yield from (future.result() for future in running)
