"""LSTM-Char-Small (Kim, Jernite, Sontag and Rush 2016), the baseline of Table 2.

Axes: B lanes of text, T time, L letters, h hidden size.
"""

import functools
from collections.abc import Callable, Iterator

import keras
import numpy as np
from keras import ops
from pydantic import PositiveInt

from rr_keras.backend.active import backend
from rr_keras.backend.types import Spec, Tensor
from rr_keras.density_lm import batches, layers
from rr_keras.density_lm.alphabet import spell
from rr_keras.density_lm.config import LanguageModelConfig
from rr_keras.density_lm.predictor import Forecast, NeuralPredictor
from rr_keras.density_lm.variant import Variant
from rr_keras.density_lm.vocabulary import Vocabulary

_LETTER_SIZE = 15
_LETTERS = 21  # Penn Treebank's longest word and its two boundary marks
_GATE_BIAS = -2  # The highway starts by carrying its input.
# Scoring reads stretches of text side by side, each from an empty state, a chunk at a time.
_STRETCH, _LANES, _CHUNK = 4096, 32, 32


def _spellings(vocabulary: Vocabulary, dimension: int) -> np.ndarray:
    opening, closing, padding = range(dimension, dimension + 3)
    table = np.full((len(vocabulary), _LETTERS), padding, np.int32)
    for row, letters in zip(table, spell(vocabulary.words, dimension), strict=True):
        marked = [opening, *letters[: _LETTERS - 2], closing]
        row[: len(marked)] = marked
    return table


class CharLSTM(Variant, NeuralPredictor, keras.Model):
    """Maps word ids [B, T] and a state [layers, 2, B, h] to logits [B, T, V] and the next state."""

    lstm_layers: PositiveInt = 2

    def __init__(self, config: LanguageModelConfig, vocabulary: Vocabulary, lanes: int = 1) -> None:
        super().__init__(name="char_lstm")
        self.config = config
        # Where training left each lane. It is a weight so that checkpoints hold it.
        shape = self.empty_state(lanes).shape
        self.carried = self.add_weight(shape, "zeros", trainable=False, name="carried")
        self.spellings = _spellings(vocabulary, config.dimension)
        self.letters = keras.layers.Embedding(
            config.dimension + 3, _LETTER_SIZE, layers.initializer(config), name="letters"
        )
        self.filters = layers.FullWidthFilters(config)
        width = sum(convolution.filters for convolution in self.filters.convolutions)
        self.highway = keras.layers.Dense(
            2 * width,
            kernel_initializer=layers.initializer(config),
            dtype=config.precision,
            name="highway",
        )
        self.lstms = [
            keras.layers.LSTM(
                config.lstm_size,
                kernel_initializer=layers.initializer(config),
                recurrent_initializer=layers.initializer(config, "orthogonal"),
                unit_forget_bias=config.initialization != "uniform",
                return_sequences=True,
                return_state=True,
                name=f"lstm{number}",
            )
            for number in range(self.lstm_layers)
        ]
        self.dropout = keras.layers.Dropout(config.dropout)
        self.logits = layers.word_logits(config, vocabulary, config.lstm_size)
        self(np.zeros((1, 1), np.int32), self.empty_state(1))

    def empty_state(self, lanes: int) -> np.ndarray:
        return np.zeros((self.lstm_layers, 2, lanes, self.config.lstm_size), np.float32)

    def call(self, words: Tensor, state: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        length = words.shape[1]
        letters = self.letters(ops.take(self.spellings, ops.reshape(words, (-1,)), axis=0))
        x = self.filters(letters[..., None])  # [B·T, 525]
        candidate, gate = ops.split(self.highway(x), 2, axis=-1)
        x += ops.sigmoid(gate + _GATE_BIAS) * (ops.relu(candidate) - x)
        x = ops.reshape(x, (-1, length, x.shape[-1]))
        states = []
        for index, lstm in enumerate(self.lstms):
            x, *after = lstm(x, initial_state=[state[index, 0], state[index, 1]])  # [B, T, h]
            x = self.dropout(x, training=training)
            states.append(ops.stack(after))
        logits = ops.cast(self.logits(ops.reshape(x, (-1, x.shape[-1]))), "float32")
        return ops.reshape(logits, (-1, length, logits.shape[-1])), ops.stack(states)

    def forecasts(self, ids: np.ndarray, first: int = 0) -> Iterator[Forecast]:
        starts = np.arange(first - first % _STRETCH, len(ids), _STRETCH)
        for lanes in np.split(starts, range(_LANES, len(starts), _LANES)):
            state = self.empty_state(len(lanes))
            for offset in range(0, min(_STRETCH, len(ids) - lanes[0]), _CHUNK):
                positions = lanes[:, None] + offset + np.arange(_CHUNK)
                words = batches.words_at(ids, np.minimum(positions, len(ids)) - 1)
                distributions, state = self._predict(words, state)
                if (wanted := (first <= positions) & (positions < len(ids))).any():
                    yield positions[wanted], ops.convert_to_numpy(distributions)[wanted]

    @functools.cached_property
    def _predict(self) -> Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]:
        def predict(words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
            logits, state = self(words, state)
            return ops.log_softmax(logits), state

        state = Spec((self.lstm_layers, 2, None, self.config.lstm_size), "float32")
        specs = [Spec((None, _CHUNK), "int32"), state]
        return backend.compiled(predict, self.variables, specs, xla=False)
