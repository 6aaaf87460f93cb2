import cmath
import collections
import math

import keras
import numpy as np
import pytest
import qutip

from rr_keras.density_lm import alphabet, states
from rr_keras.density_lm.encoder import DensityEncoder
from rr_keras.density_lm.inspection import density_matrix, draw, trace_distance
from rr_keras.density_lm.vocabulary import Vocabulary
from tests.density_lm.tiny import SENTENCES, VOCABULARY

WINDOWS = np.random.default_rng(0).integers(len(VOCABULARY), size=(4, 35))


def matrices(windows, **options):
    encoder = DensityEncoder.fitted(VOCABULARY, window=windows.shape[1], **options)
    return np.array(encoder(windows)) @ [1, 1j]


def distance(first, second, **options):
    return trace_distance(*(density_matrix(t, VOCABULARY, **options) for t in (first, second)))


def qutip_density_matrix(words, dimension, decay):
    """From the text and the documented formulae alone."""
    symbols = alphabet.ALPHABETS[dimension]
    sentences = [[*sentence, "<eos>"] for sentence in SENTENCES]

    def letters(word):
        return [word] if word in symbols else list(word)

    counts = collections.Counter(c for s in sentences for word in s for c in letters(word))
    hamiltonian = 0
    for j in range(dimension):
        wave = qutip.Qobj(np.exp(2j * np.pi * j * np.arange(dimension) / dimension)).unit()
        hamiltonian += 2 * math.pi * math.modf(j * j * (5**0.5 - 1) / 2)[0] * wave.proj()
    mixture = 0
    for age, word in enumerate(words):
        ket = sum(
            max(counts[c], 1) ** 0.5 * cmath.exp(1j * m) * qutip.basis(dimension, symbols.index(c))
            for m, c in enumerate(letters(word))
        ).unit()
        idf = math.log((1 + len(sentences)) / (1 + sum(word in s for s in sentences))) + 1
        mixture += idf * decay**age * qutip.ket2dm((-1j * age * hamiltonian).expm() * ket)
    return (mixture / mixture.tr()).full()


@pytest.mark.parametrize(("dimension", "decay"), [(70, 1), (32, 0.3)])
def test_the_layer_agrees_with_qutip(dimension, decay):
    window = np.array([[0, 1, *VOCABULARY.ids(["N"]), *WINDOWS[0, 3:]]])
    expected = qutip_density_matrix([VOCABULARY.words[i] for i in window[0]], dimension, decay)
    found = matrices(window, dimension=dimension, decay=decay)[0]
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("hamiltonian", ["dense", "diagonal", "zero"])
def test_a_window_gives_a_density_matrix(hamiltonian):
    for rho in matrices(WINDOWS, hamiltonian=hamiltonian):
        np.testing.assert_allclose(rho, rho.conj().T, atol=1e-6)
        eigenvalues = np.linalg.eigvalsh(rho)
        assert eigenvalues.min() > -1e-6
        assert eigenvalues.sum() == pytest.approx(1, abs=1e-5)
        assert 1 < np.sum(eigenvalues > 1e-6) <= 35


def test_one_word_is_a_pure_state_on_its_own_letters():
    rho = density_matrix("cat", VOCABULARY)
    assert np.trace(rho @ rho) == pytest.approx(1, abs=1e-5)
    assert {alphabet.ALPHABETS[70][i] for i in np.nonzero(abs(rho) > 1e-6)[0]} == set("cat")


def test_evolution_is_a_unitary_group():
    u = states.evolution(states.hamiltonian(70), 35)
    np.testing.assert_allclose(u[0], np.eye(70), atol=1e-10)
    np.testing.assert_allclose(u[34] @ u[34].conj().T, np.eye(70), atol=1e-10)
    np.testing.assert_allclose(u[13] @ u[21], u[34], atol=1e-10)


def test_word_order_is_lost_only_without_both_evolution_and_decay():
    pair = "the cat chases dog", "the dog chases cat"
    assert distance(*pair, hamiltonian="zero") < 1e-5
    assert distance(*pair, hamiltonian="zero", decay=0.5) > 0.1
    assert distance(*pair, hamiltonian="diagonal") > 0.1
    assert distance(*pair) > 0.1


def test_a_diagonal_hamiltonian_cannot_place_a_word_of_one_symbol():
    pair = "N <unk> cat", "<unk> N cat"
    assert distance(*pair, hamiltonian="diagonal") < 1e-5 < 0.1 < distance(*pair)


def test_phases_tell_anagrams_apart():
    assert distance("no", "on", letter_phases=False) < 1e-5 < 0.1 < distance("no", "on")


def test_uniform_weights_give_each_word_the_same_share():
    rho = density_matrix("the dog", VOCABULARY, hamiltonian="zero", weighting="uniform")
    np.testing.assert_allclose(np.linalg.eigvalsh(rho)[-2:], 0.5, atol=1e-6)


@pytest.mark.parametrize("dimension", alphabet.ALPHABETS)
def test_any_word_has_a_state(dimension):
    symbols = alphabet.ALPHABETS[dimension]
    assert len(set(symbols)) == dimension
    spelt = alphabet.spell(["N", "No", "é", "<unk>"], dimension)
    expected = [["N"], ["n", "o"], ["<other>"], ["<unk>"]]
    assert [[symbols[i] for i in word] for word in spelt] == expected
    kets = states.word_states(Vocabulary.fit([["東京", "İ", "a" * 500]]), dimension)
    np.testing.assert_allclose(np.linalg.norm(kets, axis=1), 1)


def test_the_layer_survives_saving_in_a_model_of_ones_own(tmp_path):
    encoder = DensityEncoder.fitted(VOCABULARY, dimension=32, decay=0.5)
    model = keras.Sequential([keras.Input((35,), dtype="int32"), encoder])
    assert not model.trainable_weights
    model.save(tmp_path / "model.keras")
    restored = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_array_equal(restored(WINDOWS), encoder(WINDOWS))


def test_titles_are_not_read_as_mathematics(tmp_path):
    draw({r"$ \oops { $": density_matrix("cat", VOCABULARY)}).savefig(tmp_path / "rho.png", dpi=20)
