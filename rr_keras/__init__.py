"""The Ruminating Reader and a density-matrix language model in Keras 3."""

import importlib
import os
from typing import Any

from rr_keras.errors import UserError

__version__ = "0.2.0"

# TensorFlow reads this as it loads, and would leave its faster kernels off on most AMD processors.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")

# Imported on first use, so that commands which need no TensorFlow never load it.
_HOMES = {
    "load": "rr_keras.loading",
    "read_questions": "rr_keras.reader.squad",
    "Answer": "rr_keras.reader.answer",
    "Reader": "rr_keras.reader.answering",
    "ReaderConfig": "rr_keras.reader.config",
    "Ruminate": "rr_keras.reader.config",
    "CRL": "rr_keras.reader.config",
    "QRL": "rr_keras.reader.config",
    "RuminatingReader": "rr_keras.reader.model",
    "AttentionFlow": "rr_keras.reader.layers.attention",
    "RuminateLayer": "rr_keras.reader.layers.ruminate",
}
__all__ = ["UserError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rr_keras' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
