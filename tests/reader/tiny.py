"""A tiny model with random weights, and ragged batches for it."""

import numpy as np

from ablations import reader as ablations
from ablations.reader_rows import ROWS
from rr_keras.reader.config import ReaderConfig
from rr_keras.reader.pipeline import padded

CONFIG = ReaderConfig(hidden_size=3, char_size=2, char_filters=4, l2_weight=0.01)
ADDITIONS = ("match_features", "local_summary", "self_attention")
EXTENDED = CONFIG.changed(dict.fromkeys(ADDITIONS, True))
WORDS, WORD_SIZE = 12, 5


def randomized(model, seed=0):
    """Initial biases would hide faults in masking."""
    random = np.random.default_rng(seed)
    model.set_weights([random.normal(0, 0.6, weight.shape) for weight in model.weights])
    return model


def tiny_model(name="full", config=CONFIG):
    return randomized(getattr(ablations, ROWS[name].subclass)(config, WORD_SIZE, 3))


def ragged_batch(context_lengths=(7, 3, 1, 5), question_lengths=(2, 4, 3, 1)):
    random = np.random.default_rng(1)
    return {
        "characters": padded([random.integers(1, 256, 1 + 5 * w % 16) for w in range(WORDS)], 16),
        "word_keys": np.int32([[(w + 1) // 2, (w + 3) // 4] for w in range(WORDS)]),
        "word_rows": np.resize(np.int32([-1, -1, 0, 2, -1, 1]), WORDS),
        "word_vectors": random.normal(size=(WORDS, WORD_SIZE)).astype("float32"),
        "context": padded([random.integers(1, WORDS, n) for n in context_lengths]),
        "question": padded([1 + random.permutation(WORDS - 1)[:n] for n in question_lengths]),
        "start": np.int32([n // 2 for n in context_lengths]),
        "end": np.int32(context_lengths) - 1,
        "progress": np.full(len(context_lengths), 0.5, "float32"),
    }
