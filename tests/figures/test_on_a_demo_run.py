"""The command and the notebooks, on one short run that they share."""

import shutil

import nbclient
import nbformat
import pytest
from matplotlib.image import imread

from experiments import finished_run, study
from rr_keras import files
from tests import support

NOTEBOOKS = support.ROOT / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"
SHORT = {"steps": 20, "log_every": 5, "hidden_size": 4, "char_filters": 4, "shards": 1}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Where the notebooks look by default, in a checkout whose path has a space."""
    checkout = tmp_path_factory.mktemp("a checkout")
    (checkout / "notebooks").mkdir()
    changes = [f"--set={name}={value}" for name, value in SHORT.items()]
    support.command("run", "--variant=no_crl", "--preset=demo", *changes, cwd=checkout)
    return checkout / "runs" / "squad" / "demo" / "no_crl" / "seed0"


@pytest.fixture
def perfect(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "perfect" / "seed0")
    answers = {q.id: q.answers[0].text for q in finished_run.dev_questions(run)}
    files.write_json(copy / "predictions.json", answers)
    return copy


@pytest.fixture
def execute(run, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(support.ROOT))
    for name in ("RR_RUN", "RR_BASELINE"):
        monkeypatch.delenv(name, raising=False)

    def shown_by(name):
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
        folder = {"metadata": {"path": run.parents[4] / "notebooks"}}
        nbclient.NotebookClient(notebook, timeout=600, resources=folder).execute()
        shown = {"widget state": str(notebook.metadata.get("widgets"))}
        for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
            for kind, content in output.get("data", {}).items():
                shown.setdefault(kind, []).append(content)
        return shown

    return shown_by


def test_the_command_draws_every_figure_and_prints_the_runs_own_score(run, perfect, tmp_path):
    chosen = finished_run.dev_questions(run)[7].id
    flags = [f"--model={run}", f"--baseline={perfect}", f"--out={tmp_path / 'out'}"]
    done = support.command("figures", *flags, f"--id={chosen}")
    assert chosen in done.stderr
    f1 = files.read_json(run / "result.json")["f1"]
    assert finished_run.read(run).f1 == pytest.approx(f1)
    assert f"| no_crl/seed0 (synthetic data) | {f1:.1f} |" in done.stdout
    assert "| perfect/seed0 (synthetic data) | 100.0 |" in done.stdout
    for name in ("attention", "gates", "f1_by_kind", "breakdown", "learning_curves"):
        assert imread(tmp_path / "out" / f"{name}.png")[..., :3].std() > 0.05


def test_the_attention_notebook(execute):
    shown = execute("attention_and_gates")
    assert (len(shown[WIDGET]), len(shown["image/png"])) == (1, 2)
    assert "References for synthetic-" in shown["widget state"]


def test_the_attention_notebook_takes_an_export(execute, monkeypatch):
    monkeypatch.setenv("RR_RUN", str(support.FORMAT2 / "reader.rrk"))
    shown = execute("attention_and_gates")
    assert (len(shown[WIDGET]), len(shown["image/png"])) == (1, 2)


def test_the_ablations_notebook(execute, run, perfect, monkeypatch):
    monkeypatch.setenv("RR_RUN", str(run))
    monkeypatch.setenv("RR_BASELINE", str(perfect))
    shown = execute("ablations_and_errors")
    table, mistakes = shown["text/markdown"]
    assert "Results on synthetic data" in table
    assert finished_run.read(run).find("failure")[0].question.id in mistakes
    assert len(shown["image/png"]) == 4


def test_the_own_variant_notebook_adds_two_rows_to_the_runs_table(execute, run):
    shown = execute("own_variant")
    (table,) = study.read_tables(run.parents[1])
    assert {run.variant for run in table.runs} == {"no_crl", "short_answers", "cosine"}
    switches = files.read_json(run.parents[1] / "cosine" / "seed0" / "config.json")["switches"]
    assert switches["attention_layer"].endswith("CosineAttention")
    assert "cosine" in shown["text/markdown"][0]
    assert len(shown["image/png"]) == 1
