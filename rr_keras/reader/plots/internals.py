"""Figures 3 and 4: what happened inside the model on one question."""

from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from rr_keras.errors import UserError
from rr_keras.reader import tokenization
from rr_keras.reader.answer import Inspection
from rr_keras.reader.plots.page import DPI, ROW, Band, Page

MAX_QUESTION_TOKENS = 100  # Each is a row of every strip.
_LEAST_UNITS_HEIGHT = 0.8  # inches


def attention(inspection: Inspection) -> Figure:
    """Figure 3: each hop's interaction matrix I, with the first hop on top."""
    question = inspection.question_tokens
    if len(question) > MAX_QUESTION_TOKENS:
        raise UserError(
            f"The attention figure has room for a question of {MAX_QUESTION_TOKENS} tokens; "
            f"this one has {len(question)}."
        )
    page, bands = _headed_page("Attention", inspection), []
    for hop, interaction in inspection.interactions.items():
        # A softmax ignores a shift, so I has no natural zero and each hop has its own range.
        colours = ScalarMappable(Normalize(interaction.min(), interaction.max()), "coolwarm")
        page.scale(f"hop {hop}: the interaction matrix I, before any softmax", colours)
        bands.append(Band(interaction.T, colours, ROW * len(question), question, f"hop {hop}"))
    page.strips(inspection.context_tokens, bands, _answer_tokens(inspection))
    return page.finish()


def gates(inspection: Inspection) -> Figure:
    """Figure 4: 1 - f, the summary's share, in the query's and the context's ruminate layers."""
    page = _headed_page("Gates", inspection)
    colours = ScalarMappable(Normalize(0, 1), "coolwarm")
    if inspection.query_gates or inspection.context_gates:
        page.scale("1 − f: blue keeps the encoding, red takes the summary", colours)
    for side, by_hop, tokens, marked in (
        ("query", inspection.query_gates, inspection.question_tokens, []),
        (
            "context",
            inspection.context_gates,
            inspection.context_tokens,
            _answer_tokens(inspection),
        ),
    ):
        if not by_hop:
            page.line(f"This variant has no {side} ruminate layer.")
        for hop, keep in by_hop.items():
            share = 1 - keep.T  # [2d, T]
            page.line(f"The {side} ruminate layer after hop {hop}; mean {share.mean():.2f}")
            height = max(_LEAST_UNITS_HEIGHT, len(share) / DPI)  # No unit falls between pixels.
            units = Band(share, colours, height, [f"{len(share)} units"])
            mean = Band(share.mean(axis=0, keepdims=True), colours, 1.5 * ROW, ["their mean"])
            page.strips(tokens, [units, mean], marked)
    return page.finish()


def _headed_page(title: str, inspection: Inspection) -> Page:
    page, answer = Page(), inspection.answer
    page.line(title, size=11, weight="bold")
    page.line(f"Question: {' '.join(inspection.question_tokens)}")
    page.line(f"Answer, with probability {answer.probability:.2f}: {answer.text}")
    return page


def _answer_tokens(inspection: Inspection) -> list[int]:
    answer = inspection.answer
    spans = enumerate(tokenization.token_spans(answer.context))
    return [index for index, (start, _) in spans if answer.start <= start < answer.end]
