"""What a reader returns."""

import html
from dataclasses import dataclass, field

import numpy as np

_SHOWN_AROUND = 1500  # characters of a long passage, on each side of the answer


@dataclass(frozen=True)
class Answer:
    """`context[start:end]`. Its probability is that of the start times that of the end."""

    text: str
    start: int
    end: int
    probability: float
    context: str = field(repr=False)

    def to_json(self) -> dict[str, str | float]:
        return {name: value for name, value in vars(self).items() if name != "context"}

    def _repr_html_(self) -> str:
        """The answer, highlighted in its passage, for notebooks."""
        first, stop = max(0, self.start - _SHOWN_AROUND), self.end + _SHOWN_AROUND
        before = "…" * (first > 0) + self.context[first : self.start]
        after = self.context[self.end : stop] + "…" * (stop < len(self.context))
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="white-space: pre-wrap">'
            f"{_literal(before)}<mark>{_literal(self.text)}</mark>{_literal(after)}"
            f"<br><small>probability {self.probability:.2f}</small></div>"
        )


@dataclass(frozen=True)
class Inspection:
    """One question's way through the model. Hops count from 1; what a variant lacks is absent."""

    answer: Answer
    context_tokens: list[str]
    question_tokens: list[str]
    interactions: dict[int, np.ndarray]  # I of Eq. 1, [C, Q]
    query_gates: dict[int, np.ndarray]  # f of Eq. 4 after each hop, [Q, 2d]
    context_gates: dict[int, np.ndarray]  # f of Eq. 7, [C, 2d]


def _literal(text: str) -> str:
    # MathJax does not pair dollar signs that lie in different elements.
    return html.escape(text).replace("$", "<span>$</span>")
