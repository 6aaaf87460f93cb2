"""Checks one way of running the model against the hoisted LSTM on the CPU."""

import contextlib
import os
from collections.abc import Iterator
from unittest import mock

import keras
import numpy as np
from keras import ops

from rr_keras.backend.active import backend
from rr_keras.backend.types import Batch, Tensor
from rr_keras.reader.model import RuminatingReader

GPU_TOLERANCE = 1e-2  # GPUs multiply float32 matrices with 10-bit mantissas by default.


@contextlib.contextmanager
def using_path(path: str) -> Iterator[None]:
    """Models that are made inside use this LSTM path."""
    with mock.patch.dict(os.environ, RR_LSTM=path):
        yield


def differences(model: RuminatingReader, batch: Batch) -> dict[str, float]:
    """The largest errors of `model`, each as a share of the largest true value."""
    found = logits_and_gradients(model, batch)
    with keras.device("cpu:0"), using_path("hoisted"):
        reference = RuminatingReader.from_config(model.get_config())
        reference.set_weights(model.get_weights())
        expected = logits_and_gradients(reference, batch)
    return {
        name: float(np.abs(found[name] - values).max() / np.abs(values).max())
        for name, values in expected.items()
    }


def logits_and_gradients(model: RuminatingReader, batch: Batch) -> dict[str, np.ndarray]:
    def forward() -> tuple[Tensor, list[Tensor]]:
        outputs = model(batch)
        loss = model.loss_terms(batch, outputs)["likelihood"]
        return loss, [outputs["start_logits"], outputs["end_logits"]]

    logits, gradients = backend.gradients(forward, model.trainable_weights, [])
    return {
        "logits": np.stack([ops.convert_to_numpy(x)[batch["context"] > 0] for x in logits]),
        "gradients": np.concatenate([ops.convert_to_numpy(x).ravel() for x in gradients]),
    }
