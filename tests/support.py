"""Shared by the tests."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
FORMAT1 = ROOT / "tests" / "format1"
FORMAT2 = ROOT / "tests" / "format2"
# One tiny model and one batch shape, so that every command's test reuses the compiled step.
TINY = {"hidden_size": 4, "char_filters": 4, "batch_size": 5, "steps": 20, "log_every": 5}
TINY |= {"validate_every": 10, "max_train_tokens": 24, "bucket_step": 24, "shards": 1}
TINY_INPUTS = {
    "train_file": str(CASES / "awkward.json"),
    "dev_file": str(CASES / "awkward.json"),
    "vectors": str(CASES / "vectors" / "plain.txt"),
}


def tiny_flags(out, **settings):
    flags = [f"--{name}={value}" for name, value in TINY_INPUTS.items()]
    changes = [f"--set={name}={value}" for name, value in (TINY | settings).items()]
    return ["--preset=small", f"--out={out}", *flags, *changes]


def start(*arguments, cwd=None, **environment):
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def python(*arguments, status=0, **options):
    process = start(*arguments, **options)
    out, err = process.communicate(timeout=600)
    assert process.returncode == status, err
    return subprocess.CompletedProcess(arguments, status, out, err)


def command(name, *arguments, **options):
    return python("-m", f"experiments.{name}", *arguments, **options)


def refusal(name, *arguments, **options):
    """The command's message, having checked that it fails cleanly and without TensorFlow."""
    run = python("-X", "importtime", "-m", f"experiments.{name}", *arguments, status=1, **options)
    assert not run.stdout
    assert "Traceback" not in run.stderr
    assert not any(line.endswith((" tensorflow", " keras")) for line in run.stderr.splitlines())
    return "\n".join(s for s in run.stderr.splitlines() if not s.startswith("import time:"))


def wait_for(condition, process):
    deadline = time.monotonic() + 400
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        assert time.monotonic() < deadline
        time.sleep(0.02)


def same_answer(expected):
    return {**expected, "probability": pytest.approx(expected["probability"], rel=1e-4)}


def log_without_times(folder):
    lines = (folder / "metrics.jsonl").read_text().splitlines()
    return [{**json.loads(line), "seconds": None} for line in lines]
