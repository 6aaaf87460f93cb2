import json
import signal

import numpy as np

import rr_keras
from rr_keras.training.run_folder import RunFolder
from tests import support

# As on a machine that has no TensorFlow.
SCRIPT = """
import json, pathlib, runpy, sys
sys.modules["tensorflow"] = sys.modules["tensorflow_datasets"] = None
try:
    runpy.run_module("experiments.run", run_name="__main__")
except SystemExit as stop:
    assert not stop.code
import keras, rr_keras
from tests.reader.tiny import EXTENDED, ragged_batch, tiny_model
from rr_keras.reader.path_check import logits_and_gradients
found = logits_and_gradients(tiny_model(config=EXTENDED), ragged_batch())
found = {name: values.tolist() for name, values in found.items()}
found["answer"] = rr_keras.load("squad/small/no_crl/seed0").answer("When?", "In 1832.").probability
pathlib.Path("found.json").write_text(json.dumps(found))
"""


def test_jax_trains_without_tensorflow_and_gives_the_same_logits(tmp_path):
    from rr_keras.reader.path_check import logits_and_gradients
    from tests.reader.tiny import EXTENDED, ragged_batch, tiny_model

    flags = [*support.tiny_flags(".", warmup_steps=0, learning_rate=0.02), "--variant=no_crl"]
    flags.append(f"--dev_file={support.CASES}/flat.jsonl")
    run = support.python("-c", SCRIPT, *flags, cwd=tmp_path, KERAS_BACKEND="jax")
    assert "with jax" in run.stderr
    folder = tmp_path / "squad" / "small" / "no_crl" / "seed0"
    log = support.log_without_times(folder)
    assert log[-1]["likelihood"] < log[0]["likelihood"] - 0.3

    on_jax = json.loads((tmp_path / "found.json").read_text())
    here = logits_and_gradients(tiny_model(config=EXTENDED), ragged_batch())
    here["answer"] = rr_keras.load(folder).answer("When?", "In 1832.").probability
    for name, values in here.items():
        np.testing.assert_allclose(on_jax[name], values, atol=2e-5, err_msg=name)


def test_a_run_that_moves_to_jax_names_both_back_ends(tmp_path):
    flags = support.tiny_flags(tmp_path, steps=600, validate_every=600, log_every=20)
    flags.append("--variant=bidaf_plus")
    folder = RunFolder(tmp_path / "squad" / "small" / "bidaf_plus" / "seed0")
    process = support.start("-m", "experiments.run", *flags)
    support.wait_for(folder.metrics_file.exists, process)
    process.send_signal(signal.SIGTERM)
    assert "Saved at step" in process.communicate()[1]
    moved = support.command("run", *flags, KERAS_BACKEND="jax")
    assert "Resuming at step" in moved.stderr
    assert "Back end: tensorflow and jax." in moved.stdout
    assert " and " not in folder.result()["hardware"]
