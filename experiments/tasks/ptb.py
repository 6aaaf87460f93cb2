"""Joins the language model and its baselines to the runner."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np
from keras import ops

from experiments.density_lm_presets import LanguageModelSettings
from experiments.job import Job
from rr_keras import data_folder, files
from rr_keras.backend.types import Batch, Spec, Tensor
from rr_keras.density_lm import batches, corpus, synthetic, trained
from rr_keras.density_lm.char_lstm import CharLSTM
from rr_keras.density_lm.kneser_ney import KneserNey
from rr_keras.density_lm.predictor import perplexity
from rr_keras.density_lm.variant import Variant
from rr_keras.density_lm.vocabulary import UNKNOWN_ID, Sentences, Vocabulary
from rr_keras.errors import UserError
from rr_keras.training.run_folder import RunFolder
from rr_keras.training.task import Task, TrainedTask

_GENERATED_SENTENCES = {"train": 4000, "dev": 200, "test": 200}
_HELD_OUT_SHARE = 0.05  # of the user's training text, for each of dev and test that is not given


@dataclasses.dataclass(frozen=True)
class Texts:
    vocabulary: Vocabulary  # of the training text alone
    train: np.ndarray
    dev: np.ndarray
    test: np.ndarray


def describe(job: Job) -> dict[str, Any]:
    variant = _variant(job)
    checksums = {split: files.content_checksum(text) for split, text in _read(job).items()}
    generated = _settings(job).synthetic and "train_file" not in job.inputs
    return {
        "switches": variant.switches(),
        "data": {**checksums, "synthetic": generated},
        "sources": {flag: str(Path(path).absolute()) for flag, path in job.inputs.items()},
    }


def build(job: Job) -> Task:
    settings, variant, splits = _settings(job), _variant(job), _read(job)
    vocabulary = Vocabulary.fit(splits["train"], settings.vocabulary_size)
    texts = Texts(vocabulary, **{split: vocabulary.encode(text) for split, text in splits.items()})
    if issubclass(variant, KneserNey):
        return CountingTask(texts)
    if issubclass(variant, CharLSTM):
        lanes = settings.batch_size // settings.unroll
        return LaneTask(texts, variant(settings, vocabulary, lanes), settings, job.seed)
    return WindowTask(texts, variant(settings, vocabulary), settings, job.seed)


def _settings(job: Job) -> LanguageModelSettings:
    return cast(LanguageModelSettings, job.settings)


def _variant(job: Job) -> Any:
    variant, settings = job.variant_class(Variant), _settings(job)
    if issubclass(variant, CharLSTM) and settings.batch_size % settings.unroll:
        raise UserError(
            f"batch_size={settings.batch_size} counts tokens, and the LSTM reads them in rows of "
            f"unroll={settings.unroll}, which must divide it."
        )
    return variant


def _read(job: Job) -> dict[str, Sentences]:
    splits: dict[str, Sentences] = {
        flag.removesuffix("_file"): corpus.read_sentences(Path(path).expanduser())
        for flag, path in job.inputs.items()
    }
    missing = [split for split in ("test", "dev", "train") if split not in splits]
    if "train" in splits:
        count = max(1, round(_HELD_OUT_SHARE * len(splits["train"])))
        for split in missing:
            splits["train"], splits[split] = splits["train"][:-count], splits["train"][-count:]
        if not splits["train"]:
            raise UserError(
                f"{job.inputs['train_file']} has too few lines to hold some out. "
                "Put a sentence on each line, or give --dev_file and --test_file."
            )
    elif _settings(job).synthetic:
        for seed, (split, count) in enumerate(_GENERATED_SENTENCES.items()):
            splits.setdefault(split, synthetic.generate(count, seed))
    else:
        for split in missing:
            splits[split] = corpus.read_sentences(corpus.PTB[split].fetch(job.data_dir))
    return dict(sorted(splits.items()))


@dataclasses.dataclass
class _TextTask(Task):
    texts: Texts

    def begin(self, folder: Path) -> None:
        trained.save_vocabulary(folder, self.texts.vocabulary)

    def finish(self, folder: Path) -> dict[str, Any]:
        """Scores the saved run, so that the result is what `load` gives a user."""
        return self._scores(trained.load(folder).predictor)

    def _scores(self, predictor: Any) -> dict[str, Any]:
        test = predictor.log_probabilities(self.texts.test)
        return {
            "test_perplexity": perplexity(test),
            "dev_perplexity": perplexity(predictor.log_probabilities(self.texts.dev)),
            "test_tokens": len(test),
            "test_unknown_share": float(np.mean(self.texts.test == UNKNOWN_ID)),
        }


class CountingTask(_TextTask):
    def finish(self, folder: Path) -> dict[str, Any]:
        # Counting again takes a second or two, and the text is far smaller than its counts.
        arrays = {"training_text": self.texts.train}
        data_folder.write_arrays(RunFolder(folder).weights_file, arrays)
        counter = cast(KneserNey, trained.load(folder).predictor)
        return {**self._scores(counter), "parameters": counter.gram_count}


@dataclasses.dataclass
class _NetworkTask(_TextTask, TrainedTask):
    model: Any
    settings: LanguageModelSettings
    seed: int

    unit = "tokens"
    score = "perplexity"
    higher_is_better = False
    xla = False  # On a CPU, XLA's convolutions train at under half of oneDNN's speed.

    def validate(self) -> dict[str, float]:
        return {"perplexity": perplexity(self.model.log_probabilities(self.texts.dev))}


def _cross_entropy(targets: Tensor, logits: Tensor) -> Tensor:
    return ops.mean(ops.sparse_categorical_crossentropy(targets, logits, from_logits=True))


class WindowTask(_NetworkTask):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        windows = Spec((None, self.settings.window), "int32")
        self.specs = {"contexts": windows, "targets": Spec((None,), "int32")}

    def batch(self, step: int, shards: int) -> tuple[Batch, ...]:
        size, window = self.settings.batch_size, self.settings.window
        whole = batches.shuffled_windows(self.texts.train, self.seed, step, size, window)
        return tuple({name: x[part::shards] for name, x in whole.items()} for part in range(shards))

    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        logits = self.model(batch["contexts"], training=True)
        return {"loss": _cross_entropy(batch["targets"], logits)}


class LaneTask(_NetworkTask):
    """Truncated back-propagation through time. `batch_size` counts tokens here too."""

    shardable = False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.shape = (self.settings.batch_size // self.settings.unroll, self.settings.unroll)
        self.specs = dict.fromkeys(("contexts", "targets"), Spec(self.shape, "int32"))

    def batch(self, step: int, shards: int) -> tuple[Batch, ...]:
        return (batches.running_lanes(self.texts.train, step, *self.shape),)

    def losses(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        logits, state = self.model(batch["contexts"], self.model.carried.value, training=True)
        self.model.carried.assign(state)
        mean = _cross_entropy(batch["targets"], logits)
        # Kim et al.'s rate and clipping are for a loss that is summed over time.
        return {"loss": mean * self.settings.unroll, "cross_entropy": mean}
