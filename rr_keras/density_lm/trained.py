"""A finished run, for scoring text and listing likely next words."""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from rr_keras import data_folder, files
from rr_keras.density_lm.config import LanguageModelConfig
from rr_keras.density_lm.corpus import split_text
from rr_keras.density_lm.kneser_ney import KneserNey
from rr_keras.density_lm.predictor import Predictor, perplexity
from rr_keras.density_lm.vocabulary import Vocabulary
from rr_keras.errors import UserError, unknown
from rr_keras.training.checkpoints import DAMAGE
from rr_keras.training.run_folder import RunFolder

VOCABULARY_FILE = "vocabulary.json"


@dataclasses.dataclass(frozen=True)
class ScoredText:
    words: list[str]  # as the model read them, with <unk> for any that it does not know
    log_probabilities: list[float]  # natural logarithms
    perplexity: float


@dataclasses.dataclass(frozen=True)
class LanguageModel:
    """Text is split at white space, and each line is a sentence."""

    predictor: Predictor
    vocabulary: Vocabulary

    def score(self, text: str) -> ScoredText:
        """Scores each word, and the <eos> that ends each line."""
        ids = self._encode(text)
        if not len(ids):
            raise UserError("The text to score holds no words.")
        scores = self.predictor.log_probabilities(ids)
        words = [self.vocabulary.words[index] for index in ids]
        return ScoredText(words, scores.tolist(), perplexity(scores))

    def next_words(self, text: str = "", top: int = 10) -> dict[str, float]:
        """The likeliest words to go on with the last line, and their probabilities."""
        if top < 1:
            raise UserError(f"top must be at least 1, not {top}.")
        scores = self.predictor.next_word(self._encode(text)[:-1])
        likeliest = np.argsort(-scores, kind="stable")[:top]
        return {self.vocabulary.words[index]: float(np.exp(scores[index])) for index in likeliest}

    def _encode(self, text: str) -> np.ndarray:
        return self.vocabulary.encode(split_text(text))


def save_vocabulary(folder: Path, vocabulary: Vocabulary) -> None:
    files.write_json(folder / VOCABULARY_FILE, dataclasses.asdict(vocabulary), indent=None)


def load(run_folder: str | Path) -> LanguageModel:
    """A run of `--task ptb`, with its best weights so far. It predicts in float32."""
    folder = RunFolder(Path(run_folder).expanduser())
    if not folder.config_file.is_file():
        raise UserError(f"{folder.path} is not a run folder: it has no config.json.")
    config = folder.config()
    if config.get("task") != "ptb":
        raise UserError(f"{folder.path} holds a {config.get('task')} run, not a language model.")
    if not folder.weights_file.is_file():
        raise UserError(f"{folder.path} has no weights.npz. A run writes it at each validation.")
    stored = files.read_json(folder.path / VOCABULARY_FILE)
    try:
        vocabulary = Vocabulary(**stored)
        arrays = data_folder.read_arrays(folder.weights_file)
    except (TypeError, *DAMAGE) as error:
        raise UserError(f"The weights or words in {folder.path} are damaged ({error}).") from None
    if config["switches"]["family"] == KneserNey.__name__:
        counter = KneserNey.with_switches(config["switches"])
        return LanguageModel(counter(arrays["training_text"], len(vocabulary)), vocabulary)
    return LanguageModel(_network(config, vocabulary, arrays, folder.weights_file), vocabulary)


def _network(
    config: dict[str, Any], vocabulary: Vocabulary, arrays: data_folder.Arrays, source: Path
) -> Predictor:
    from rr_keras.density_lm.char_lstm import CharLSTM
    from rr_keras.density_lm.model import DensityLM
    from rr_keras.training import weights

    families: dict[str, Any] = {family.__name__: family for family in (DensityLM, CharLSTM)}
    name = config["switches"]["family"]
    if name not in families:
        raise unknown("model family", name, families)
    settings = LanguageModelConfig.picked_from({**config["settings"], "precision": "float32"})
    model = families[name].with_switches(config["switches"])(settings, vocabulary)
    if isinstance(model, CharLSTM):  # Only training goes on from the state that it stored.
        arrays["carried"] = model.empty_state(lanes=1)
    weights.assign(weights.named(model.weights), arrays, source)
    return model
