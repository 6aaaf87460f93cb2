"""Tables 2 to 4 of Wang et al. (2019), with their test perplexities, and our controls."""

from ablations.rows import Row


def _paper(label: str, subclass: str | None, perplexity: float) -> Row:
    return Row(label, subclass, {"test_perplexity": perplexity})


def _ours(label: str, subclass: str) -> Row:
    return Row(f"Control: {label}", subclass, in_all=False)


ROWS = {
    "full": _paper("Density matrix + CNN-NIN", "Full", 79.1),
    # Table 3
    "full_width": _paper("Density matrix + CNN-non-static", "FullWidth", 86.3),
    "word_vectors": _paper("Word vectors + CNN-NIN", "WordVectors", 99.5),
    # Table 4
    "no_nin": _paper("Without NIN", "NoNIN", 98.1),
    "ten_blocks": _paper("10 NIN + 2 MLP", "TenBlocks", 78.9),
    "deep_mlp": _paper("3 NIN + 10 MLP", "DeepMLP", 79.5),
    # Table 2
    "kn5": _paper("KN-5", "KN5", 141.2),
    "lstm_char_small": _paper("LSTM-Char-Small", "LSTMCharSmall", 92.3),
    "lstm_char_large": _paper("LSTM-Char-Large", None, 78.9),
    "rnn": _paper("RNN", None, 124.7),
    "rnn_lda": _paper("RNN-LDA", None, 113.7),
    "gen_cnn": _paper("genCNN", None, 116.4),
    "fofe_fnnlm": _paper("FOFE-FNNLM", None, 108.0),
    "deep_rnn": _paper("Deep RNN", None, 107.5),
    "sum_product": _paper("Sum-Prod Net", None, 100.0),
    "lstm_1": _paper("LSTM-1", None, 82.7),
    "lstm_2": _paper("LSTM-2", None, 78.4),
    "no_decay": _ours("no recency decay", "NoDecay"),
    "ten_neurons": _ours("ten final neurons", "TenNeurons"),
    "zero_hamiltonian": _ours("H = 0", "ZeroHamiltonian"),
    "diagonal_hamiltonian": _ours("diagonal H", "DiagonalHamiltonian"),
    "no_phases": _ours("no letter phases", "NoPhases"),
    "uniform_weights": _ours("no idf", "UniformWeights"),
    "mlp": _ours("MLP on the flattened matrix", "MLP"),
    "kn2": _ours("Kneser-Ney bigram", "KN2"),
}
