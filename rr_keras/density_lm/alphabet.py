"""The symbols that span the state space, and the spelling of words in them."""

from collections.abc import Sequence
from string import ascii_lowercase, digits

END = "<eos>"
UNKNOWN = "<unk>"
NUMBER = "N"  # Penn Treebank writes every number so.
OTHER = "<other>"  # any character that the alphabet lacks

ALPHABETS = {
    # Section 4.1's list. It repeats three symbols, whose places go to UNKNOWN, NUMBER and OTHER.
    70: (
        *ascii_lowercase,
        *digits,
        *"-,;.!?:'",
        UNKNOWN,
        NUMBER,
        *"/\\|_@#$%^&*`+",
        OTHER,
        *"=<>()[]{}",
        END,
    ),
    32: (*ascii_lowercase, "'", ".", NUMBER, UNKNOWN, END, OTHER),
}


def spell(words: Sequence[str], dimension: int) -> list[list[int]]:
    """The index of each symbol of each word. END, UNKNOWN and NUMBER are one symbol each."""
    index = {symbol: place for place, symbol in enumerate(ALPHABETS[dimension])}
    return [
        [index[word]] if word in index else [index.get(c, index[OTHER]) for c in word.lower()]
        for word in words
    ]
