"""From settings to a Keras optimiser."""

import re
from collections.abc import Sequence

import keras

from rr_keras.training.config import TrainingConfig


def make_optimizer(config: TrainingConfig, weights: Sequence[keras.Variable]) -> keras.Optimizer:
    """Built for `weights`. Only their matrix kernels decay, or take Muon's step."""
    others = [w for w in weights if not w.name.endswith("kernel") or w.ndim != 2 or 1 in w.shape]
    shared = {
        "learning_rate": config.learning_rate,
        "weight_decay": config.weight_decay or None,
        "global_clipnorm": config.clip_norm or None,
    }
    if config.optimizer == "adadelta":
        optimizer = keras.optimizers.Adadelta(rho=config.rho, epsilon=config.epsilon, **shared)
    elif config.optimizer == "adam":
        optimizer = keras.optimizers.Adam(
            beta_1=config.momentum, beta_2=config.rho, epsilon=config.epsilon, **shared
        )
    elif config.optimizer == "muon":
        optimizer = keras.optimizers.Muon(
            momentum=config.momentum,
            adam_beta_1=config.momentum,
            adam_beta_2=config.rho,
            epsilon=config.epsilon,
            exclude_layers=[f"^{re.escape(weight.path)}$" for weight in others],  # Adam takes them.
            exclude_embeddings=False,
            **shared,
        )
    else:
        optimizer = keras.optimizers.SGD(momentum=config.momentum, **shared)
    optimizer.exclude_from_weight_decay(others)
    optimizer.build(weights)
    return optimizer
