import io
import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from rr_keras import UserError
from rr_keras.reader import plots
from rr_keras.reader.explorer import Explorer
from rr_keras.reader.questions import check_texts
from rr_keras.reporting.lettering import literal
from tests.figures import made_up

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # such as a missing glyph
LONG = " ".join(f"{'w' * (n % 11)}{n}" for n in range(300))


def images(figure):
    return [image for axes in figure.axes for image in axes.images]


def test_each_hop_is_drawn_whole_with_tokens_under_their_columns():
    seen = made_up.inspection("Who sailed first?", LONG, answer="wwww59 wwwww60")
    drawn = images(plots.attention(seen))
    for hop, strips in ((1, drawn[::2]), (2, drawn[1::2])):
        matrix = seen.interactions[hop]
        np.testing.assert_array_equal(np.hstack([s.get_array() for s in strips]), matrix.T)
        assert {strip.get_clim() for strip in strips} == {(matrix.min(), matrix.max())}
    below = [(text, s) for s in drawn for text in s.axes.texts if text.get_rotation() == 90]
    assert [text.get_text() for text, _ in below] == seen.context_tokens
    assert [text.get_text() for text, _ in below if text.get_bbox_patch()] == ["wwww59", "wwwww60"]
    for index, (text, strip) in enumerate(below):
        column = int(text.get_position()[0] - strip.get_extent()[0])
        np.testing.assert_array_equal(strip.get_array()[:, column], seen.interactions[2][index])


def test_red_is_the_summarys_share():
    seen = made_up.inspection("Who sailed?", "Ada sailed to Lima.")
    query, query_mean, context, _ = images(plots.gates(seen))
    np.testing.assert_allclose(query.get_array(), 1 - seen.query_gates[1].T)
    np.testing.assert_allclose(query_mean.get_array()[0], 1 - seen.query_gates[1].mean(axis=1))
    np.testing.assert_allclose(context.get_array(), 1 - seen.context_gates[1].T)
    assert context.get_clim() == (0, 1)
    red, _, blue, _ = context.cmap(1.0)
    assert red > blue


@pytest.mark.parametrize("draw", [plots.attention, plots.gates])
def test_labels_of_300_tokens_are_large_and_clear_of_everything(draw):
    figure = draw(made_up.inspection("Who sailed from Donaudampfschifffahrtshafen?", LONG))
    FigureCanvasAgg(figure).draw()
    labels = [text for axes in figure.axes for text in axes.texts] + figure.artists
    assert len(labels) > 300
    assert min(label.get_size() for label in labels) >= 8
    boxes = [a.get_window_extent() for a in (*labels, *figure.axes) if a.get_window_extent().width]
    assert not any(a.padded(-0.5).overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize(
    ("hops", "query", "passage", "absent"),
    [((1,), (), (), 2), ((2,), (1,), (), 1), ((1, 2), (), (1,), 1), ((1, 2, 3), (1, 2), (1, 2), 0)],
)
def test_variants_show_what_they_have_and_name_what_they_lack(hops, query, passage, absent):
    seen = made_up.inspection("Who", "Ada", None, hops, query, passage)
    attention, gates = plots.attention(seen), plots.gates(seen)
    assert [t for t in made_up.texts(attention) if t[:-1] == "hop "] == [f"hop {n}" for n in hops]
    assert len(images(gates)) == 2 * len(query + passage)
    assert sum("has no" in text for text in made_up.texts(gates)) == absent


@pytest.mark.parametrize("kind", ["png", "pdf", "svg"])
def test_awkward_text_stays_text(kind):
    answer = r"$\frac{ <b>5$"  # As mathematics, this would not parse.
    seen = made_up.inspection("Πού $ or $?", f"{answer} Москва 東京 \ud800 \x00", answer)
    figure = plots.attention(seen)
    figure.savefig(io.BytesIO(), format=kind)
    written = made_up.texts(figure)
    assert {"Πού", "Москва", "$", "‹U+D800›"} < set(written)
    assert any(text.endswith(answer) for text in written)


def test_a_character_that_the_main_font_lacks_comes_from_another():
    properties = literal("ᶁ")  # Matplotlib's own STIX fonts have it.
    assert properties["text"] == "ᶁ"
    assert len(properties["family"]) == 2


def test_an_endless_question_is_refused():
    with pytest.raises(UserError, match="this one has 300"):
        plots.attention(made_up.inspection(LONG, "Ada"))


class EchoReader:
    """Answers with the passage's last word."""

    def inspect(self, question, context):
        check_texts(question, context, "<Question>")
        return made_up.inspection(question, context, context.split()[-1])


def test_the_explorer_follows_picks_filters_and_typing():
    explorer = Explorer(EchoReader(), made_up.scored())
    assert "<mark>Ada</mark>" in explorer.answer.value
    assert explorer.outcome.label == "any"
    before = [image.value for image in explorer.figures.children]

    explorer.outcome.value = "failure"
    assert explorer.question.value == "Whose boat sank?"
    assert "References for id2: Ines" in explorer.answer.value
    for old, image in zip(before, explorer.figures.children, strict=True):
        assert bytes(image.value[1:4]) == b"PNG"
        assert image.value != old
    explorer.search.value = "no such words"
    assert explorer.matches.value == "0 listed of 0"

    explorer.search.value = "boat"
    explorer.context.value = "It sank off <b>Riga"
    explorer.ask.click()
    assert "<mark>&lt;b&gt;Riga</mark>" in explorer.answer.value
    assert "References" not in explorer.answer.value

    explorer.question.value = " "
    explorer.ask.click()
    assert "&lt;Question&gt;: the question is empty" in explorer.answer.value
    assert not explorer.figures.children
