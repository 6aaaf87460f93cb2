"""Notebook widgets: pick a dev question or type one, and see Figures 3 and 4."""

import html
import io
from typing import TYPE_CHECKING

import ipywidgets as widgets
from matplotlib.figure import Figure

from rr_keras.errors import UserError
from rr_keras.reader import analysis, plots
from rr_keras.reader.analysis import ScoredRun

if TYPE_CHECKING:
    from rr_keras.reader.answering import Reader

_LISTED = 200  # A list of all SQuAD's dev questions would be slow to send and to scroll.


class Explorer(widgets.VBox):
    """Shows itself at the end of a cell. Without `dev` it takes typed questions only."""

    def __init__(self, reader: "Reader", dev: ScoredRun | None = None) -> None:
        self._reader = reader
        wide = {"layout": {"width": "95%"}}
        self.outcome = widgets.Dropdown(description="Outcome", options=["any", *analysis.OUTCOMES])
        self.search = widgets.Text(
            description="Search", placeholder="words or an id, then Enter", continuous_update=False
        )
        self.matches = widgets.Label()
        self.choice = widgets.Dropdown(description="Pick", **wide)
        self.question = widgets.Text(description="Question", **wide)
        self.context = widgets.Textarea(description="Passage", rows=6, **wide)
        self.ask = widgets.Button(description="Ask", button_style="primary")
        self.answer = widgets.HTML()
        self.figures = widgets.VBox()
        self._images = [widgets.Image(layout={"max_width": "100%"}) for _ in range(2)]

        picker = [widgets.HBox([self.outcome, self.search, self.matches]), self.choice]
        typed = [self.question, self.context, self.ask, self.answer, self.figures]
        super().__init__([*picker, *typed] if dev else typed)
        self.ask.on_click(lambda _: self._show())
        self.choice.observe(lambda _: self._pick(), "value")
        if dev:
            for control in (self.outcome, self.search):
                control.observe(lambda _: self._list(dev), "value")
            self._list(dev)

    def _list(self, dev: ScoredRun) -> None:
        outcome = None if self.outcome.value == "any" else self.outcome.value
        found = dev.find(outcome, self.search.value)
        listed = [attempt.question for attempt in found[:_LISTED]]
        self.matches.value = f"{len(listed)} listed of {len(found):,}"
        self.choice.options = [(question.question, question) for question in listed]
        self.choice.index = 0 if listed else None

    def _pick(self) -> None:
        if picked := self.choice.value:
            self.question.value, self.context.value = picked.question, picked.context
            self._show()

    def _show(self) -> None:
        self.answer.value, self.figures.children = "Reading…", []
        try:
            inspection = self._reader.inspect(self.question.value, self.context.value)
            figures = plots.attention(inspection), plots.gates(inspection)
        except UserError as error:  # Jupyter would hide a callback's exception in its log.
            self.answer.value = f"<b>{html.escape(str(error))}</b>"
            return
        for image, figure in zip(self._images, figures, strict=True):
            image.value = _png(figure)
        self.answer.value = inspection.answer._repr_html_() + self._references()
        self.figures.children = self._images

    def _references(self) -> str:
        """The labels of the picked question, unless the user has changed its text."""
        picked, asked = self.choice.value, (self.question.value, self.context.value)
        if not picked or (picked.question, picked.context) != asked:
            return ""
        texts = " / ".join(dict.fromkeys(label.text for label in picked.answers))
        return html.escape(f"References for {picked.id}: {texts}")


def _png(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
