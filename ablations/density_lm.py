"""The variants of the density-matrix language model, and the baselines beside it."""

from rr_keras.density_lm.char_lstm import CharLSTM
from rr_keras.density_lm.config import Block
from rr_keras.density_lm.kneser_ney import KneserNey
from rr_keras.density_lm.model import DensityLM


class Full(DensityLM):
    """Table 1's model."""


class FullWidth(DensityLM):
    """Table 3, row 1: one layer of filters as wide as the matrix."""

    network = "full_width"


class WordVectors(DensityLM):
    """Table 3, row 2: the same network on a window of learnt word vectors."""

    image = "word_vectors"


class NoNIN(DensityLM):
    """Table 4, WithoutNIN: three plain convolutions."""

    blocks = (Block(1, 3, 100, pool=True), Block(2, 4, 100, pool=True), Block(3, 5, 100))


class TenBlocks(DensityLM):
    """Table 4, 10NIN+2MLP. A second pooling would leave no image."""

    blocks = (
        *[Block(1, 8, 92, (192, 192))] * 3,
        *[Block(2, 5, 192, (92, 92))] * 4,
        Block(2, 5, 192, (92, 92), pool=True),
        *[Block(3, 3, 192, (92, 92))] * 2,
    )


class DeepMLP(DensityLM):
    """Table 4, 3NIN+10MLP."""

    blocks = (
        Block(1, 8, 92, (192,) * 10, pool=True),
        Block(2, 5, 192, (92,) * 10, pool=True),
        Block(3, 3, 192, (92,) * 10),
    )


class NoDecay(DensityLM):
    """The paper's mixture under any preset: tf-idf alone weighs a word."""

    use_decay = False


class TenNeurons(DensityLM):
    """Table 1 to the letter: ten features for the whole vocabulary."""

    bottleneck = 10


class ZeroHamiltonian(DensityLM):
    """Ours: no evolution, as in Eq. 14 read with a scalar H. Only decay can mark word order."""

    hamiltonian = "zero"


class DiagonalHamiltonian(DensityLM):
    """Ours: evolution turns each letter's phase, and mixes no letters."""

    hamiltonian = "diagonal"


class NoPhases(DensityLM):
    """Ours: θ = 0, so that anagrams share a state."""

    letter_phases = False


class UniformWeights(DensityLM):
    """Ours: no idf."""

    weighting = "uniform"


class MLP(DensityLM):
    """Ours: two dense layers on the flattened matrix, to tell its limits from the CNN's."""

    network = "mlp"


class LSTMCharSmall(CharLSTM):
    """Table 2. The preset `lstm` is its authors' recipe."""


class KN5(KneserNey):
    """Table 2."""


class KN2(KneserNey):
    """What the newest word alone is worth."""

    order = 2
