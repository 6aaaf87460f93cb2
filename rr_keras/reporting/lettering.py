"""Anyone's text, made safe for Matplotlib."""

import functools
from typing import Any

from matplotlib import font_manager

_FAMILY = "DejaVu Sans"  # It comes with Matplotlib.


def literal(text: str, longest: int | None = None) -> dict[str, Any]:
    """Properties that make a `Text` show these characters on one line: a $ is a dollar.

    A character that no installed font has appears as its code point, not as an empty box.
    """
    text = " ".join(text.split())
    families = {character: _family_with(character) for character in text}
    shown = "".join(c if families[c] else f"‹U+{ord(c):04X}›" for c in text)
    if longest is not None and len(shown) > longest:
        shown = f"{shown[: longest - 1]}…"
    family = list(dict.fromkeys([_FAMILY, *filter(None, families.values())]))
    return {"text": shown, "family": family, "parse_math": False, "usetex": False}


@functools.cache
def _family_with(character: str) -> str | None:
    if not character.isprintable():
        return None
    return next((name for name in _families() if ord(character) in _code_points(name)), None)


@functools.cache
def _families() -> list[str]:
    fonts = font_manager.fontManager.ttflist
    regular = {font.name for font in fonts if (font.style, font.weight) == ("normal", 400)}
    # Last Resort claims every character, and draws a box.
    return [_FAMILY, *sorted(name for name in regular if not name.startswith("Last Resort"))]


@functools.cache
def _code_points(family: str) -> frozenset[int]:
    try:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # a damaged font
        return frozenset()
