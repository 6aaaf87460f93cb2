"""The training loop."""

import logging
import math
import time
from typing import Any

import numpy as np
from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from rr_keras import data_folder
from rr_keras.backend.active import backend
from rr_keras.errors import UserError
from rr_keras.training import checkpoints, signals, weights
from rr_keras.training.checkpoints import Checkpoint, Progress
from rr_keras.training.config import TrainingConfig
from rr_keras.training.run_folder import RunFolder
from rr_keras.training.step import Stepper, choose_shards
from rr_keras.training.task import TrainedTask
from rr_keras.training.tensorboard_log import TensorBoardLog

log = logging.getLogger(__name__)


class Trainer:
    """Trains from the folder's last checkpoint, to the same end as an unbroken run."""

    def __init__(
        self,
        task: TrainedTask,
        config: TrainingConfig,
        seed: int,
        folder: RunFolder,
        tensorboard: bool = False,
    ) -> None:
        self._mirror = TensorBoardLog(folder.path / "tensorboard") if tensorboard else None
        self.task, self.config, self.folder = task, config, folder
        self.stepper = Stepper(task, config, seed)
        self.progress = Progress(shards=choose_shards(task, config))
        self.best_weights: data_folder.Arrays = {}
        self._rows = config.batch_size * task.units_per_row
        if saved := checkpoints.latest(folder.checkpoints):
            weights.assign(self.stepper.variables, saved.variables, folder.checkpoints)
            self.progress, self.best_weights = saved.progress, saved.best_weights
            log.info("Resuming at step %d.", self.progress.step)
        self._saved_step, self._saved_at = self.progress.step, time.monotonic()

    def train(self) -> Progress:
        """Leaves the best weights in the model and in the folder."""
        config, progress = self.config, self.progress
        batches = backend.feed(
            lambda step: self.task.batch(step, progress.shards),
            range(progress.step, config.steps),
            [self.task.specs] * progress.shards,
        )
        bar = tqdm(total=config.steps, initial=progress.step, unit="step", disable=None)
        with bar, logging_redirect_tqdm():
            while self._validation_due() or progress.step < config.steps:
                if self._validation_due():
                    self._validate()  # It starts from a checkpoint, so a signal may cut it short.
                    continue
                with signals.deferred() as received:
                    self._step(batches, bar)
                    while not (received or self._validation_due()):
                        self._step(batches, bar)
                    self._save()
                if received:
                    message = f"Saved at step {progress.step}. The same command resumes."
                    raise signals.Interrupted(received[0], message)
        self._save()
        self._write_log()
        data_folder.write_arrays(self.folder.weights_file, self.best_weights)
        weights.assign(weights.named(self.task.model.weights), self.best_weights, self.folder.path)
        return progress

    def _step(self, batches: Any, bar: tqdm) -> None:
        config, progress = self.config, self.progress
        began = time.perf_counter()
        rate = config.rate_at(progress.step, progress.drops)
        report = self.stepper(next(batches), progress.step, rate)
        if not all(map(math.isfinite, report.values())):
            kept = f"checkpoint of step {self._saved_step} is" if self._saved_step else "folder is"
            raise UserError(
                f"The loss or its gradient is not finite at step {progress.step + 1}. "
                f"The {kept} left as it was. Try a lower learning_rate, or set clip_norm."
            )
        progress.step += 1
        progress.seconds += time.perf_counter() - began
        progress.unlogged.append(report)
        speed = progress.step * self._rows / progress.seconds
        status = f"loss {report['loss']:.3f}, {speed:.0f} {self.task.unit}/s"
        bar.set_postfix_str(status, refresh=False)
        bar.update()
        if progress.step % config.log_every == 0 or self._validation_due():
            self._log(rate, to_terminal=bool(bar.disable))
        if time.monotonic() - self._saved_at >= config.checkpoint_seconds:
            self._save()

    def _log(self, rate: float, to_terminal: bool) -> None:
        progress, reports = self.progress, self.progress.unlogged
        means = {name: round(float(np.mean([r[name] for r in reports])), 5) for name in reports[0]}
        since = progress.log[-1]["seconds"] if progress.log else 0
        pace = max(progress.seconds - since, 1e-3) / len(reports)
        seconds = round(progress.seconds, 3)
        progress.log.append(
            {"step": progress.step, "seconds": seconds, "learning_rate": rate, **means}
        )
        progress.unlogged = []
        self._write_log()
        if to_terminal:
            left = tqdm.format_interval(pace * (self.config.steps - progress.step))
            log.info(
                f"Step {progress.step}/{self.config.steps}: loss {means['loss']:.3f}, "
                f"{self._rows / pace:.0f} {self.task.unit}/s, {left} left"
            )

    def _write_log(self) -> None:
        self.folder.write_metrics(self.progress.log)
        if self._mirror:
            self._mirror(self.progress.log)

    def _validation_due(self) -> bool:
        step = self.progress.step
        scheduled = step % self.config.validate_every == 0 or step == self.config.steps
        return scheduled and step > self.progress.validated_step

    def _validate(self) -> None:
        progress = self.progress
        with self.stepper.averaged():
            scores = self.task.validate()
            # With nothing held out, the latest weights are the best.
            if not scores or self._judge(scores[self.task.score]):
                self.best_weights = weights.read(weights.named(self.task.model.weights))
                progress.best_step = progress.step
                data_folder.write_arrays(self.folder.weights_file, self.best_weights)
        progress.validated_step = progress.step
        progress.log[-1].update({f"held_out_{name}": round(s, 4) for name, s in scores.items()})
        self._write_log()
        if scores:
            shown = ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
            log.info("Step %d, held out: %s", progress.step, shown)

    def _judge(self, score: float) -> bool:
        """Counts plateaus. Returns whether this is the best score so far."""
        config, progress = self.config, self.progress
        signed = score if self.task.higher_is_better else -score
        gain = math.inf if progress.best_score is None else signed - progress.best_score
        progress.stalls = 0 if gain > config.plateau_gain else progress.stalls + 1
        if progress.stalls >= config.plateau_patience:
            progress.stalls, progress.drops = 0, progress.drops + 1
        if gain >= 0:
            progress.best_score = signed
        return gain >= 0

    def _save(self) -> None:
        variables = weights.read(self.stepper.variables)
        checkpoint = Checkpoint(self.progress, variables, self.best_weights)
        checkpoints.save(self.folder.checkpoints, checkpoint)
        self._saved_step, self._saved_at = self.progress.step, time.monotonic()
