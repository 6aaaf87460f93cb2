"""The density matrix of a window of words, as a Keras layer.

Axes: B batch, K window, d alphabet. A complex vector a + ib is held as [a, b], of length 2d.
"""

from typing import Any, Self

import keras
import numpy as np
from keras import ops

from rr_keras.backend.types import Tensor
from rr_keras.density_lm import states
from rr_keras.density_lm.config import Hamiltonian, Weighting
from rr_keras.density_lm.vocabulary import Vocabulary


@keras.saving.register_keras_serializable("rr_keras")
class DensityEncoder(keras.Layer):
    """Maps word ids [B, K], newest first, to the real and imaginary parts of ρ [B, d, d, 2].

    Nothing in it is learnt. Make one with `fitted`; its tables are saved as weights.
    """

    def __init__(self, words: int, dimension: int, window: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dimension, self.window = dimension, window

        def table(name: str, *shape: int) -> keras.Variable:
            return self.add_weight(shape, "zeros", trainable=False, name=name)

        self.kets = table("kets", words, 2 * dimension)
        self.evolution = table("evolution", window, 2 * dimension, 2 * dimension)
        self.word_weights = table("word_weights", words)
        self.recency = table("recency", window)
        self.built = True

    @classmethod
    def fitted(
        cls,
        vocabulary: Vocabulary,
        dimension: int = 70,
        window: int = 35,
        decay: float = 1,
        hamiltonian: Hamiltonian = "dense",
        letter_phases: bool = True,
        weighting: Weighting = "tf_idf",
    ) -> Self:
        kets = states.word_states(vocabulary, dimension, letter_phases)
        u = states.evolution(states.hamiltonian(dimension, hamiltonian), window)
        encoder = cls(len(vocabulary), dimension, window, name="encoder")
        encoder.set_weights(
            [
                np.hstack([kets.real, kets.imag]),
                np.block([[u.real, -u.imag], [u.imag, u.real]]),
                vocabulary.idf if weighting == "tf_idf" else np.ones(len(vocabulary)),
                float(decay) ** np.arange(window),
            ]
        )
        return encoder

    def call(self, windows: Tensor) -> Tensor:
        # A word that comes twice is in the sum twice, which is the tf of tf-idf.
        weights = ops.take(self.word_weights, windows, axis=0) * self.recency
        probabilities = weights / ops.sum(weights, axis=1, keepdims=True)  # [B, K]
        kets = ops.take(self.kets, windows, axis=0)  # Eq. 12, [B, K, 2d]
        evolved = ops.einsum("kij,bkj->bki", self.evolution, kets)  # Eq. 14
        outer = ops.einsum("bki,bkj->bij", evolved * probabilities[..., None], evolved)  # Eq. 15
        d = self.dimension
        real = outer[:, :d, :d] + outer[:, d:, d:]  # aaᵀ + bbᵀ
        imaginary = outer[:, d:, :d] - outer[:, :d, d:]  # baᵀ - abᵀ
        return ops.stack([real, imaginary], axis=-1)
