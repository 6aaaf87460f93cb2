"""Density matrices of texts as complex arrays, and pictures of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from keras import ops
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure

from rr_keras.density_lm import batches
from rr_keras.density_lm.alphabet import ALPHABETS, END, OTHER, UNKNOWN
from rr_keras.density_lm.corpus import split_text
from rr_keras.density_lm.encoder import DensityEncoder
from rr_keras.density_lm.trained import LanguageModel
from rr_keras.density_lm.vocabulary import Vocabulary
from rr_keras.errors import UserError
from rr_keras.reporting.lettering import literal

_TICKS = {END: "¶", UNKNOWN: "∅", OTHER: "¤"}


def density_matrix(text: str, vocabulary: Vocabulary, **options: Any) -> np.ndarray:
    """ρ of just these words. `options` are those of `DensityEncoder.fitted`."""
    ids = vocabulary.encode(split_text(text))[:-1]
    if not len(ids):
        raise UserError("A density matrix needs at least one word.")
    return _encode(DensityEncoder.fitted(vocabulary, window=len(ids), **options), ids)


def seen_by(model: LanguageModel, text: str) -> np.ndarray:
    """The ρ from which a trained model predicts the word after `text`."""
    encoder = getattr(model.predictor, "encoder", None)
    if not isinstance(encoder, DensityEncoder):
        raise UserError("This variant reads no density matrix.")
    return _encode(encoder, model.vocabulary.encode(split_text(text))[:-1])


def trace_distance(first: np.ndarray, second: np.ndarray) -> float:
    """0 for the same state, and 1 for states that one measurement tells apart."""
    return float(np.abs(np.linalg.eigvalsh(first - second)).sum() / 2)


def draw(matrices: Mapping[str, np.ndarray]) -> Figure:
    """A column for each titled matrix: its real part above its imaginary part."""
    figure = Figure(figsize=(3.9 * len(matrices) + 1, 8), layout="constrained")
    grid = figure.subplots(2, len(matrices), squeeze=False)
    # Logarithmic away from zero, or the newest word's few entries would hide all the others.
    scale = SymLogNorm(linthresh=0.01, vmin=-1, vmax=1)
    for column, (title, matrix) in zip(grid.T, matrices.items(), strict=True):
        symbols = [_TICKS.get(symbol, symbol) for symbol in ALPHABETS[len(matrix)]]
        lettering = {"fontsize": 240 / len(symbols), "parse_math": False}
        for axes, part in zip(column, (matrix.real, matrix.imag), strict=True):
            image = axes.imshow(part, cmap="RdBu_r", norm=scale)
            axes.set_xticks(range(len(symbols)), symbols, **lettering)
            axes.set_yticks(range(len(symbols)), symbols, **lettering)
            axes.tick_params(length=0)
        column[0].set_title("").update(literal(title, longest=40))
    grid[0, 0].set_ylabel("Re ρ")
    grid[1, 0].set_ylabel("Im ρ")
    figure.colorbar(image, ax=grid, shrink=0.6)
    figure.supxlabel("     ".join(f"{tick} {symbol}" for symbol, tick in _TICKS.items()), size=9)
    return figure


def _encode(encoder: DensityEncoder, ids: np.ndarray) -> np.ndarray:
    window = batches.last_window(ids, encoder.window)
    return ops.convert_to_numpy(encoder(window))[0] @ np.array([1, 1j])
