"""Heat maps over tokens, wrapped like lines of text so that labels keep their size."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import offset_copy

from rr_keras.reporting.lettering import literal

# Inches. The page has one width and grows downwards, so a notebook never shrinks it.
_WIDTH, _LEFT, _RIGHT, _MARGIN = 11.0, 1.55, 0.45, 0.2
_GAP, _TEXT_LINE, _SCALE_WIDTH = 0.07, 0.22, 2.4
ROW, DPI = 0.14, 110
_STRIP_TOKENS, _WIDEST_CELL = 60, 0.3
_LABEL_POINTS, _LABEL_CHARACTERS = 8, 18
_MARKED = {"facecolor": "#ffe066", "linewidth": 0, "pad": 1}


class Band(NamedTuple):
    """One heat map of a strip."""

    values: np.ndarray  # [rows, tokens]
    colours: ScalarMappable
    height: float
    row_labels: Sequence[str]  # one for each row, or one for them all
    title: str = ""


class Page:
    """Filled from the top down. Its height, and so each position, is known only at the end."""

    def __init__(self) -> None:
        self._figure = Figure(dpi=DPI)
        self._depth = _MARGIN
        self._texts: list[tuple[Text, float]] = []
        self._axes: list[tuple[Axes, float, float, float, float]] = []

    def line(self, text: str, **style: Any) -> None:
        artist = Text(va="top", **literal(text, 150), **{"size": 9, **style})
        self._figure.add_artist(artist)
        self._texts.append((artist, self._depth))
        self._depth += _TEXT_LINE

    def scale(self, title: str, colours: ScalarMappable) -> None:
        axes = self._add_axes(_SCALE_WIDTH, 0.1)
        self._figure.colorbar(colours, cax=axes, orientation="horizontal")
        axes.tick_params(labelsize=7, length=2, pad=1)
        axes.text(1.04, 0.5, title, transform=axes.transAxes, va="center", size=_LABEL_POINTS)
        self._depth += _TEXT_LINE

    def strips(
        self, tokens: Sequence[str], bands: Sequence[Band], marked: Collection[int] = ()
    ) -> None:
        """The bands one above the other with the tokens beneath, in strips of even length."""
        length = math.ceil(len(tokens) / math.ceil(len(tokens) / _STRIP_TOKENS))
        cell = min(_WIDEST_CELL, (_WIDTH - _LEFT - _RIGHT) / length)
        for first in range(0, len(tokens), length):
            part = range(first, min(first + length, len(tokens)))
            for band in bands:
                axes = self._add_band(band, part, cell)
            below = offset_copy(axes.get_xaxis_transform(), self._figure, y=-3, units="points")
            labels = [
                _label(axes, index, 0, tokens[index], transform=below, rotation=90)
                for index in part
            ]
            for index, label in zip(part, labels, strict=True):
                label.set_bbox(_MARKED if index in marked else None)
            self._depth += max(map(_inches, labels)) + 2 * _GAP

    def finish(self) -> Figure:
        height = self._depth + _GAP
        self._figure.set_size_inches(_WIDTH, height)
        for text, depth in self._texts:
            text.set_position((_MARGIN / _WIDTH, 1 - depth / height))
        for axes, left, bottom, width, tall in self._axes:
            axes.set_position((left / _WIDTH, 1 - bottom / height, width / _WIDTH, tall / height))
        return self._figure

    def _add_axes(self, width: float, height: float) -> Axes:
        axes = self._figure.add_axes((0, 0, 1, 1))
        self._axes.append((axes, _LEFT, self._depth + height, width, height))
        self._depth += height + _GAP
        return axes

    def _add_band(self, band: Band, part: range, cell: float) -> Axes:
        axes = self._add_axes(cell * len(part), band.height)
        axes.set_axis_off()  # Plain texts draw several times faster than ticks.
        axes.imshow(
            band.values[:, part.start : part.stop],
            band.colours.cmap,
            clim=band.colours.get_clim(),
            aspect="auto",
            interpolation="nearest",
            extent=(part.start - 0.5, part.stop - 0.5, len(band.row_labels) - 0.5, -0.5),
        )
        before = offset_copy(axes.get_yaxis_transform(), self._figure, x=-3, units="points")
        for row, text in enumerate(band.row_labels):
            _label(axes, 0, row, text, transform=before)
        after = offset_copy(axes.transAxes, self._figure, x=5, units="points")
        axes.text(1, 0.5, band.title, transform=after, rotation=-90, va="center", size=9)
        return axes


def _label(axes: Axes, x: float, y: float, text: str, **place: Any) -> Text:
    """Text that ends at a point."""
    label = axes.text(x, y, "", ha="right", va="center", rotation_mode="anchor", **place)
    label.set(size=_LABEL_POINTS, **literal(text, _LABEL_CHARACTERS))
    return label


def _inches(label: Text) -> float:
    font = label.get_fontproperties()
    return text_to_path.get_text_width_height_descent(label.get_text(), font, False)[0] / 72
