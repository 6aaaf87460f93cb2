"""The measurements of `experiments.benchmark`, through the runner's own step and reader."""

import dataclasses
import logging
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from experiments.execute import describe_hardware
from experiments.job import Job
from experiments.tasks import squad
from experiments.tasks.squad_training import SquadTask
from rr_keras.backend.active import backend
from rr_keras.errors import UserError
from rr_keras.reader import path_check
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.layers.recurrent import lstm_path
from rr_keras.reader.vectors import WordVectors
from rr_keras.training.step import Stepper, choose_shards

log = logging.getLogger(__name__)
_PASSAGES_A_BATCH = 20  # how much to predict, for each training batch that is timed
_COLUMNS = ("Training, questions/s", "Prediction, questions/s", "One question, ms")


class Contender:
    def __init__(self, job: Job, path: str, batches: int) -> None:
        self.settings = settings = squad.settings_of(job)
        # Speed does not depend on the vectors' values, so none need be downloaded.
        values = np.ones((1, settings.learnt_word_size), np.float32)
        data = dataclasses.replace(
            squad.data_for(job), vectors=WordVectors("-", ["the"], values, "")
        )
        with path_check.using_path(path):
            self.task = task = SquadTask(job, settings, data)
        task.xla = path != "stock"  # Stock LSTMs are slower with it.
        self.stepper, self.shards = Stepper(task, settings, 0), choose_shards(task, settings)

        # Evenly spaced by length, so that each sample has the mix of the whole set.
        by_length = sorted(range(task.batches.steps_per_epoch), key=task.batches.shape_at)
        self.steps = _spread(by_length, batches)
        passages = sorted(
            {q.context for q in task.dev.questions}, key=lambda text: (len(text), text)
        )
        chosen = set(_spread(passages, batches * _PASSAGES_A_BATCH))
        self.dev = Corpus([q for q in task.dev.questions if q.context in chosen])
        self._fresh = iter(np.random.default_rng(0).permutation(len(task.dev)).tolist() * 1000)

    def round(self) -> tuple[float, float, float]:
        training = _seconds(self._train)
        prediction = _seconds(lambda: self.task.reader.predictions(self.dev))
        single = statistics.median(_seconds(self._answer_one) for _ in range(len(self.steps)))
        trained = len(self.steps) * self.settings.batch_size
        return trained / training, len(self.dev) / prediction, 1000 * single

    def _train(self) -> None:
        for step in self.steps:
            self.stepper(self.task.batch(step, self.shards), step, self.settings.rate_at(0, 0))

    def _answer_one(self) -> None:
        asked = self.task.dev.questions[next(self._fresh)]
        self.task.reader.answer(asked.question, asked.context)


def report(job: Job, batches: int, rounds: int, with_stock: bool, on_gpu: bool) -> str:
    if on_gpu and not backend.gpu_count():
        raise UserError(f"--gpu was given, but {backend.NAME} sees no GPU.")
    paths = dict.fromkeys([lstm_path(), *["stock"] * with_stock])
    contenders = {path: Contender(job, path, batches) for path in paths}
    task = contenders[lstm_path()].task
    lines = [
        f"{job.name}, preset {job.preset}, lengths of {task.data.name}; {backend.NAME} on "
        f"{describe_hardware()}; medians of {rounds} alternating rounds."
    ]
    if on_gpu:
        errors = path_check.differences(task.model, task.batch(0, 1)[0])
        lines.append(f"Relative difference from the CPU: {errors}.")
        if not all(error < path_check.GPU_TOLERANCE for error in errors.values()):
            raise UserError(f"The GPU path is wrong. {lines[-1]}")

    timed: dict[str, list[tuple[float, float, float]]] = {path: [] for path in paths}
    for number in range(rounds + 1):
        log.info(f"Round {number} of {rounds}." if number else "Compiling, which is not timed.")
        for path, contender in contenders.items():
            timed[path].append(contender.round())
    lines += ["", f"| LSTM path | {' | '.join(_COLUMNS)} |", "|---|--:|--:|--:|"]
    for path, results in timed.items():
        medians = np.median(results[1:], axis=0)
        lines.append(f"| {path} | {' | '.join(f'{median:.1f}' for median in medians)} |")
    return "\n".join(lines)


def _spread(items: list[Any], count: int) -> list[Any]:
    return [items[int((index + 0.5) * len(items) / count)] for index in range(count)]


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
