import keras
import numpy as np
import pytest

from rr_keras.training.config import TrainingConfig
from rr_keras.training.optimizers import make_optimizer

SHAPES = {"kernel": (4, 6), "start_kernel": (6, 1), "table": (4, 6), "bias": (6,)}


def after_one_step(gradient, **settings):
    weights = [keras.Variable(np.ones(s, "float32"), name=name) for name, s in SHAPES.items()]
    optimizer = make_optimizer(TrainingConfig(learning_rate=0.1, **settings), weights)
    optimizer.apply([keras.ops.array(gradient(w.shape), "float32") for w in weights], weights)
    return [weight.numpy() for weight in weights]


@pytest.mark.parametrize("optimizer", ["adadelta", "adam", "muon", "sgd"])
def test_only_matrix_kernels_decay(optimizer):
    kernel, *others = after_one_step(np.zeros, optimizer=optimizer, weight_decay=0.5)
    np.testing.assert_allclose(kernel, 0.95, rtol=1e-6)
    assert all((weight == 1).all() for weight in others)


def test_muon_takes_matrix_kernels_and_leaves_the_rest_to_adam():
    def gradient(shape):
        return np.random.default_rng(0).normal(size=shape)

    muon, adam = (after_one_step(gradient, optimizer=name) for name in ("muon", "adam"))
    for found, expected in zip(muon[1:], adam[1:], strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-6)
    # In the gradient's singular basis the step is diagonal, and about 0.1 * 0.2 * sqrt(6).
    u, _, vt = np.linalg.svd(gradient((4, 6)), full_matrices=False)
    step = u.T @ (1 - muon[0]) @ vt.T / (0.02 * np.sqrt(6))
    np.testing.assert_allclose(step, np.diag(np.diag(step)), atol=1e-4)
    np.testing.assert_allclose(np.diag(step), 1, atol=0.35)
