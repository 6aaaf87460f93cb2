import ast

import pytest

from tests import support

FORBIDDEN = {
    "rr_keras": ("ablations", "experiments"),
    "ablations": ("experiments",),
    "rr_keras/reader": ("rr_keras.density_lm",),
    "rr_keras/density_lm": ("rr_keras.reader",),
    "rr_keras/training": ("rr_keras.reader", "rr_keras.density_lm"),
    "rr_keras/reporting": ("rr_keras.reader", "rr_keras.density_lm", "keras", "tensorflow"),
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (prefix + alias.name for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    paths = list((support.ROOT / folder).rglob("*.py"))
    assert paths
    assert not [(p.name, n) for p in paths for n in imported(p) if n.startswith(FORBIDDEN[folder])]


@pytest.mark.parametrize(
    "name", ["run", "predict", "score", "export", "table", "figures", "benchmark"]
)
def test_help_needs_no_tensorflow(name):
    run = support.python("-X", "importtime", "-m", f"experiments.{name}", "--help")
    assert f"python -m experiments.{name}" in run.stdout
    assert " tensorflow\n" not in run.stderr
