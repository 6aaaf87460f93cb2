"""How a figure tells runs apart: by name and by colour."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")  # Okabe and Ito


def run_names(paths: Sequence[Path]) -> list[str]:
    """<variant>/seed<N>, with as many of the folders above as it takes to tell them apart."""
    parts = [path.resolve().parts for path in paths]
    depth = 2
    while len({each[-depth:] for each in parts}) < len(set(parts)):
        depth += 1
    return [str(Path(*each[-depth:])) for each in parts]


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def add(figure: "Figure", labels: Sequence[str]) -> None:
    """Names the colours below a figure that has a constrained layout."""
    from matplotlib.patches import Patch  # Matplotlib is slow to import.

    from rr_keras.reporting.lettering import literal

    keys = [Patch(color=colour(number)) for number in range(len(labels))]
    columns = 2 if max(map(len, labels)) <= 60 else 1
    blank = [" "] * len(labels)
    legend = figure.legend(keys, blank, loc="outside lower center", ncols=columns, frameon=False)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(**literal(label), size=9)
