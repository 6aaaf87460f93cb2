import dataclasses

import pytest

from rr_keras import UserError
from rr_keras.reader import analysis, analysis_tables, plots
from tests.figures import made_up


def filled(groups):
    return {name: tuple(group) for name, group in groups.items() if group.questions}


def test_groups_match_a_count_by_hand():
    run = made_up.scored()
    assert run.f1 == 50
    assert filled(analysis.breakdown(run)) == {
        "failure": (2, 40, 0),
        "partial": (1, 20, 50),
        "success": (2, 40, 100),
    }
    assert filled(analysis.by_question_word(run)) == {
        "who": (3, 60, pytest.approx(200 / 3)),
        "why": (1, 20, 50),
        "other": (1, 20, 0),
    }
    assert filled(analysis.by_answer_length(run)) == {
        "1": (2, 40, 50),
        "2": (1, 20, 100),
        "3": (1, 20, 50),
        "10+": (1, 20, 0),
    }


def test_find_narrows_by_outcome_and_by_text_or_id():
    run = made_up.scored()
    assert [attempt.prediction for attempt in run.find("failure")] == ["Omar", "z"]
    assert [attempt.prediction for attempt in run.find("failure", " BOAT")] == ["Omar"]
    assert [attempt.prediction for attempt in run.find(text="id3")] == ["fees"]
    with pytest.raises(UserError, match="failure, partial, success"):
        run.find("wrong")


def test_bars_show_each_runs_scores_under_its_name():
    ours = made_up.scored("$ours$", synthetic=True)
    other = dataclasses.replace(ours, name="_other", predictions={"id2": "Ines"})

    def heights(axes):
        return [[round(bar.get_height()) for bar in bars] for bars in axes.containers]

    figure = plots.f1_by_kind(ours, other)
    assert heights(figure.axes[0]) == [[50, 100, 50, 0], [50, 0, 0, 0]]
    assert heights(figure.axes[1]) == [[67, 50, 0], [33, 0, 0]]
    assert {"10+\n(1)", "who\n(3)"} < set(made_up.texts(figure))
    shares = plots.breakdown(ours, other)
    assert heights(shares.axes[0]) == [[40, 20, 40], [80, 0, 20]]
    for legend in (*figure.legends, *shares.legends):
        assert [text.get_text() for text in legend.get_texts()] == [
            "$ours$ (synthetic data): F1 50.0",
            "_other (synthetic data): F1 20.0",
        ]
        colours = [bars[0].get_facecolor() for bars in legend.figure.axes[0].containers]
        assert [key.get_facecolor() for key in legend.get_patches()] == colours


@pytest.mark.parametrize("compare", [plots.f1_by_kind, plots.breakdown, analysis_tables.scores])
def test_runs_on_different_questions_are_not_compared(compare):
    with pytest.raises(UserError, match="different questions"):
        compare(made_up.scored(), made_up.scored("fewer", made_up.ROWS[1:]))


def test_tables_give_the_numbers_and_keep_markup_as_text():
    run = made_up.scored(synthetic=True)
    table = analysis_tables.scores(run)
    assert "| ours (synthetic data) | 50.0 | 40.0% | 20.0% | 40.0% | 50.0 |" in table
    assert "| who | 3 | 66.7 |" in table
    examples = analysis_tables.examples(run, "partial")
    assert r"6 \| \<b\>why\</b\>? | high harbour fees | fees | 50 |" in examples
    assert "$" not in examples
    assert "0 of 0" in analysis_tables.examples(run, "partial", "boat")
