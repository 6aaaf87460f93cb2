import csv
import io
import shutil
import subprocess

import pytest
from matplotlib.text import Text

from experiments import study
from rr_keras.reporting import as_csv, as_latex
from tests.reporting.made_up import write_run

AWKWARD = ["=1+1", "[x] *y* _z_ a|b <i>", r"$\bad{$ 5% #1 & ~^--", "two\n\nlines", "café_模型"]


@pytest.fixture
def awkward_study(tmp_path):
    for name in ["full", *AWKWARD]:
        for seed in range(2):
            write_run(tmp_path, name, seed, result={"dataset": r"my_$\dev$ 100%.json"})
    write_run(tmp_path, "full", 2, settings={"steps": {"a_b": "#"}})
    return tmp_path


def test_names_stay_text_in_markdown(awkward_study):
    text = study.markdown(awkward_study)
    assert r"| \[x\] \*y\* \_z\_ a\|b \<i\> " in text
    assert "| two  lines " in text
    assert r"my\_\$\\dev\$ 100%.json" in text


def test_names_stay_text_in_a_spreadsheet(awkward_study):
    records = csv.DictReader(io.StringIO(as_csv.render(study.read_tables(awkward_study))))
    labels = {record["variant"]: record["label"] for record in records}
    assert labels["'=1+1"] == "'=1+1"
    assert labels[AWKWARD[2]] == AWKWARD[2]


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text_in_the_plot(awkward_study):
    figure = study.forest_plot(awkward_study)
    figure.savefig(io.BytesIO())  # Fails on \bad or \dev if they are taken for mathematics.
    assert AWKWARD[2] in [text.get_text() for text in figure.findobj(Text)]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("main", ["table", "paper"])
def test_latex_compiles_alone_and_inside_a_paper(awkward_study, main):
    (awkward_study / "table.tex").write_text(as_latex.render(study.read_tables(awkward_study)))
    (awkward_study / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\begin{document}"
        r"\input{table}\typeout{The paper goes on.}\end{document}"
    )
    line = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", main]
    done = subprocess.run(line, cwd=awkward_study, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
    assert ("The paper goes on." in done.stdout) == (main == "paper")


def test_names_stay_text_in_latex(awkward_study):
    text = as_latex.render(study.read_tables(awkward_study))
    assert r"\$\textbackslash{}bad\{\$ 5\% \#1 \& \textasciitilde{}\textasciicircum{}-{}-" in text
    assert r"caf\'{e}" in text
    assert text.isascii()


def test_synthetic_scores_say_so_everywhere(tmp_path):
    write_run(tmp_path, "no_crl", 0, data={"synthetic": True}, result={"dataset": None})
    assert "| Synthetic F1 |" in study.write_tables(tmp_path)
    assert "Results on synthetic data" in (tmp_path / "table.tex").read_text()
    assert all(
        "synthetic" in line for line in (tmp_path / "table.csv").read_text().splitlines()[1:]
    )
    assert "synthetic" in study.forest_plot(tmp_path).texts[0].get_text()


@pytest.mark.parametrize("score", [69, 20])
def test_the_plot_shows_the_tables_numbers(tmp_path, score):
    for seed in range(3):
        write_run(tmp_path, "full", seed, 70)
        write_run(tmp_path, "no_crl", seed, score)
    (table,) = study.read_tables(tmp_path)
    difference = next(line.difference for line in table.lines if line.variant == "no_crl")
    (axes,) = study.forest_plot(tmp_path).axes
    row = next(text.get_position()[1] for text in axes.texts if text.get_text().startswith("4. "))
    drawn = [tuple(line.get_xdata()) for line in axes.lines if round(line.get_ydata()[0]) == row]
    expected = [difference.interval(12), difference.interval(), (difference.estimate,)]
    assert drawn == [*expected, (78.9 - 79.5,)]
    low, high = axes.get_xlim()
    assert all(low < x < high for marks in drawn for x in marks)
