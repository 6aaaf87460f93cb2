"""Word states and their evolution in time, as complex float64 tables."""

import numpy as np

from rr_keras.density_lm.alphabet import spell
from rr_keras.density_lm.config import Hamiltonian
from rr_keras.density_lm.vocabulary import Vocabulary

_GOLDEN_RATIO = (np.sqrt(5) - 1) / 2


def word_states(vocabulary: Vocabulary, dimension: int, letter_phases: bool = True) -> np.ndarray:
    """A unit ket for each word, superposed from its letters (Eq. 12): [V, d]."""
    spellings = spell(vocabulary.words, dimension)
    words = np.repeat(np.arange(len(spellings)), [len(s) for s in spellings])
    letters = np.concatenate(spellings)
    places = np.concatenate([np.arange(len(s)) for s in spellings])

    occurrences = np.bincount(letters, np.array(vocabulary.counts)[words], dimension)
    amplitudes = np.sqrt(np.maximum(occurrences, 1))  # Born's rule, up to the norm
    phases = np.exp(1j * places) if letter_phases else 1  # θ tells "no" from "on".
    kets = np.zeros((len(spellings), dimension), complex)
    np.add.at(kets, (words, letters), amplitudes[letters] * phases)
    return kets / np.linalg.norm(kets, axis=1, keepdims=True)


def hamiltonian(dimension: int, kind: Hamiltonian = "dense") -> np.ndarray:
    """H of Eq. 13, which the paper does not give: [d, d]."""
    index = np.arange(dimension)
    # Irrational and unevenly spaced, so that no two times evolve a state alike.
    energies = 2 * np.pi * (index**2 * _GOLDEN_RATIO % 1) * (kind != "zero")
    fourier = np.exp(2j * np.pi * np.outer(index, index) / dimension) / np.sqrt(dimension)
    basis = fourier if kind == "dense" else np.eye(dimension, dtype=complex)
    return (basis * energies) @ basis.conj().T


def evolution(hamiltonian: np.ndarray, times: int) -> np.ndarray:
    """U(t) = exp(-iHt) for t = 0, 1, ... (Eq. 13 with ħ = 1): [times, d, d]."""
    energies, basis = np.linalg.eigh(hamiltonian)
    phases = np.exp(-1j * np.outer(np.arange(times), energies))
    return (basis * phases[:, None]) @ basis.conj().T
