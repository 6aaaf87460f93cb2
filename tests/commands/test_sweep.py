import os
import signal

import numpy as np
import pytest

from experiments.pools import local_slots
from rr_keras import data_folder
from rr_keras.training import checkpoints
from rr_keras.training.run_folder import RunFolder
from tests import support
from tests.support import command, refusal, tiny_flags

IDEAS = """
import keras
import rr_keras


@keras.saving.register_keras_serializable("ideas")
class ScaledAttention(rr_keras.AttentionFlow):
    def interact(self, context, query):
        return self.dense(super().interact(context, query)[..., None])[..., 0]

    def build(self, input_shape):
        super().build(input_shape)
        self.dense = keras.layers.Dense(1)


class OwnLayer(rr_keras.RuminatingReader):
    hops = 1
    attention_layer = ScaledAttention


@keras.saving.register_keras_serializable("ideas")
class Broken(rr_keras.AttentionFlow):
    def build(self, input_shape):
        raise rr_keras.UserError("This layer is broken.")


class Doomed(OwnLayer):
    attention_layer = Broken
"""


def test_dry_run_lists_the_work_seed_by_seed(tiny_run):
    out = tiny_run.parents[3]
    listing = command("run", *tiny_flags(out), "--variant=all", "--seeds=0,1", "--dry_run").stdout
    lines = [line.split() for line in listing.splitlines()]
    assert [path[-5:] for _, path in lines] == ["seed0"] * 13 + ["seed1"] * 13
    assert [path for action, path in lines if action != "run"] == [str(tiny_run)]
    assert not (tiny_run.parent / "seed1").exists()


def test_own_variants_enter_the_table_and_a_failure_stops_nothing_else(tmp_path):
    (tmp_path / "ideas.py").write_text(IDEAS)
    flags = [*tiny_flags("out"), "--variant=ideas.py:Doomed,ideas.py:OwnLayer"]
    run = command("run", *flags, cwd=tmp_path, status=1)
    assert "Failed: out/squad/small/doomed/seed0. Error: This layer is broken." in run.stderr
    assert "own_layer" in run.stdout.replace("\\", "")

    ask = ["--model=out/squad/small/own_layer/seed0", "--question=Where?", "--context=Lisbon"]
    assert "give --layers" in command("predict", *ask, cwd=tmp_path, status=1).stderr
    assert "Lisbon" in command("predict", *ask, "--layers=ideas.py", cwd=tmp_path).stdout


def test_a_sweep_refuses_changed_settings_before_it_starts(tiny_run):
    flags = tiny_flags(tiny_run.parents[3], dropout=0.3)
    assert "dropout: 0.1 there, 0.3 now" in refusal("run", *flags, "--variant=all")


def test_workers_get_a_gpu_each_or_share_out_the_cores(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    assert [slot.gpu for slot in local_slots(jobs=9, gpus=2, workers=None)] == ["3", "5"]
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3}, raising=False)
    assert [slot.cores for slot in local_slots(9, 0, workers=4)] == [{0}, {1}, {2}, {3}]
    assert [slot.cores for slot in local_slots(2, 0, workers=4)] == [{0, 2}, {1, 3}]


@pytest.mark.filterwarnings("ignore")
def test_a_run_whose_dask_worker_is_killed_resumes_elsewhere_to_the_same_result(tmp_path):
    import distributed

    long = {"steps": 600, "validate_every": 100, "log_every": 20}
    run = "squad/small/bidaf_plus/seed0"
    command("run", *tiny_flags(tmp_path / "alone", **long), "--variant=bidaf_plus")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        flags = [*tiny_flags(tmp_path, **long), f"--scheduler={cluster.scheduler_address}"]
        pids = client.run(os.getpid)
        sweep = support.start("-m", "experiments.run", *flags, "--variant=bidaf_plus")
        folder = RunFolder(tmp_path / run)
        support.wait_for(lambda: checkpoints.latest(folder.checkpoints), sweep)
        (busy,) = (address for address, tasks in client.processing().items() if tasks)
        os.kill(pids[busy], signal.SIGKILL)
        errors = sweep.communicate(timeout=400)[1]
    assert sweep.returncode == 0, errors
    assert "Resuming at step" in (folder.path / "log.txt").read_text()
    resumed, alone = (
        (data_folder.read_arrays(path / "weights.npz"), support.log_without_times(path))
        for path in (folder.path, tmp_path / "alone" / run)
    )
    np.testing.assert_equal(resumed, alone)
