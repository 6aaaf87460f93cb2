"""The reader as a task for the training loop."""

import functools
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from experiments.job import Job
from experiments.reader_presets import ReaderSettings
from experiments.tasks.squad_data import SquadData
from rr_keras import files
from rr_keras.backend.types import Batch, Tensor
from rr_keras.reader import examples, metrics, storage
from rr_keras.reader.answering import Reader
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.model import RuminatingReader
from rr_keras.reader.pipeline import TrainingBatches
from rr_keras.reader.prediction import Predictor
from rr_keras.reader.vocabulary import Vocabulary
from rr_keras.training import weights
from rr_keras.training.task import TrainedTask

log = logging.getLogger(__name__)


class SquadTask(TrainedTask):
    unit = "questions"
    score = "f1"

    def __init__(self, job: Job, settings: ReaderSettings, data: SquadData) -> None:
        self.data = data
        kept, held_out = examples.hold_out(data.train.questions, settings.held_out_share)
        train, self.held_out, self.dev = (
            Corpus(questions, job.data_dir) for questions in (kept, held_out, data.dev.questions)
        )
        self.vocabulary = (
            data.earlier.vocabulary
            if data.earlier
            else Vocabulary.fit(
                train.texts, data.vectors, settings.learnt_word_size, settings.trained_words
            )
        )
        self.batches = TrainingBatches(
            train, self.vocabulary, settings, settings.batch_size, settings.steps, job.seed
        )
        variant = job.variant_class(RuminatingReader)
        self.model = variant(settings, self.vocabulary.word_size, len(self.vocabulary.words))
        self.specs = self.model.input_specs(labelled=True)
        if data.earlier:
            made_by = "--preset {preset} --variant {variant}".format_map(data.earlier.config)
            source = f"{data.earlier.path} (from {made_by})"
            weights.assign(weights.named(self.model.weights), data.earlier.weights, source)
        else:
            self.model.word_embedding.start_from(*self.vocabulary.pretrained(self.vocabulary.words))

        if data.vectors:
            _, covered = self.vocabulary.pretrained(train.texts.words)
            log.info(
                f"{data.vectors.name} covers {np.mean(covered[train.texts.tokens]):.1%} of the "
                f"training tokens and {np.mean(covered[1:]):.1%} of the distinct words."
            )
        log.info(
            f"Data: {data.name}, {len(held_out):,} questions held out. Model: "
            f"{self.model.count_params():,} parameters, {self.model.encoder.path_name} LSTM path."
        )

    def begin(self, folder: Path) -> None:
        files.write_json(folder / storage.VOCABULARY_FILE, self.vocabulary.to_stored(), indent=None)

    def batch(self, step: int, shards: int) -> tuple[Batch, ...]:
        return self.batches.batch(step, shards)

    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return self.model.loss_terms(batch, self.model(batch, training=True))

    def validate(self) -> dict[str, float]:
        if not self.held_out:
            return {}
        return metrics.score(
            self.held_out.questions, self.reader.predictions(self.held_out)
        ).totals()

    def finish(self, folder: Path) -> dict[str, Any]:
        log.info(f"Scoring {len(self.dev):,} questions.")
        predictions = self.reader.predictions(self.dev, progress=True)
        scores = metrics.score(self.dev.questions, predictions)
        files.write_json(folder / "predictions.json", predictions, indent=0)
        files.write_json(folder / "scores.json", scores.compact(self.dev.questions), indent=None)
        return {
            **scores.totals(),
            "dev_questions": len(self.dev),
            "dataset": self.data.name,
            "vectors": self.data.vectors.name if self.data.vectors else "none",
        }

    @functools.cached_property
    def reader(self) -> Reader:
        return Reader([Predictor(self.model, self.vocabulary)])
