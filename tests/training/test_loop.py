import errno
import os
import signal

import numpy as np
import pytest

from rr_keras import UserError, data_folder
from rr_keras.training import checkpoints
from rr_keras.training.config import TrainingConfig
from rr_keras.training.loop import Trainer
from rr_keras.training.run_folder import RunFolder
from rr_keras.training.signals import Interrupted
from rr_keras.training.step import Stepper
from tests.support import log_without_times
from tests.training.toy import Toy

CONFIG = TrainingConfig(
    steps=30, batch_size=4, shards=2, validate_every=10, log_every=4, epsilon=1e-3
)


def train(path, task=None, tensorboard=False, **changes):
    return Trainer(task or Toy(), CONFIG.changed(changes), 0, RunFolder(path), tensorboard).train()


def outcome(path):
    return data_folder.read_arrays(path / "weights.npz"), log_without_times(path)


def stop_at(path, when, number=signal.SIGTERM):
    task = Toy(on_step=lambda step, _: step == when and os.kill(os.getpid(), number))
    with pytest.raises(Interrupted, match="Saved at step") as stop:
        train(path, task)
    assert stop.value.exit_status == 128 + number


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken")
    train(path)
    return outcome(path)


def test_a_run_stopped_twice_ends_like_an_unbroken_one(tmp_path, unbroken):
    stop_at(tmp_path, 7, signal.SIGINT)
    stop_at(tmp_path, 17)
    assert 10 < checkpoints.latest(tmp_path / "checkpoints").progress.step < 20
    train(tmp_path)
    np.testing.assert_equal(outcome(tmp_path), unbroken)
    assert unbroken[1][-1]["loss"] < unbroken[1][0]["loss"]
    assert unbroken[0]["batch_normalization/moving_mean"].any()


def test_a_crash_in_validation_resumes_to_the_same_end(tmp_path, unbroken):
    task = Toy()
    task.validate = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError):
        train(tmp_path, task)
    train(tmp_path)
    np.testing.assert_equal(outcome(tmp_path), unbroken)


def test_a_damaged_checkpoint_falls_back_and_all_damaged_is_an_error(tmp_path, unbroken, caplog):
    stop_at(tmp_path, 17)
    older, newer = sorted((tmp_path / "checkpoints").iterdir())
    whole = older.read_bytes()
    newer.write_bytes(newer.read_bytes().replace(b"seconds", b"sEconds"))
    older.write_bytes(whole[:100])
    with pytest.raises(UserError, match="Every checkpoint"):
        train(tmp_path)
    older.write_bytes(whole)
    train(tmp_path)
    assert f"damaged checkpoint {newer} (Bad CRC" in caplog.text
    np.testing.assert_equal(outcome(tmp_path), unbroken)


def test_a_full_disk_is_a_clear_error_and_loses_nothing(tmp_path, unbroken, monkeypatch):
    stop_at(tmp_path, 7)

    def fill_up(file, **_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space left"):
        patch.setattr(np, "savez", fill_up)
        train(tmp_path)
    assert len(list((tmp_path / "checkpoints").iterdir())) == 1
    train(tmp_path)
    np.testing.assert_equal(outcome(tmp_path), unbroken)


def test_a_non_finite_loss_names_the_step_and_keeps_the_last_checkpoint(tmp_path):
    task = Toy(on_step=lambda step, x: step == 13 and x.fill(np.nan))
    with pytest.raises(UserError, match="not finite at step 14"):
        train(tmp_path, task, checkpoint_seconds=0)
    kept = checkpoints.latest(tmp_path / "checkpoints")
    assert kept.progress.step == 13
    assert all(np.isfinite(array).all() for array in kept.variables.values())


def test_the_held_out_score_drops_the_rate_and_picks_the_weights(tmp_path):
    task = Toy(scores=[1, 5, 4, 4, 3, 2, 1])
    progress = train(tmp_path, task, steps=35, validate_every=5, log_every=5)
    assert [line["learning_rate"] for line in progress.log] == [0.5] * 4 + [0.2] * 3
    assert progress.best_step == 10
    np.testing.assert_equal(task.model.get_weights(), task.validated[1])


def test_the_average_warms_up():
    task = Toy(dropout=0)
    stepper, expected = Stepper(task, CONFIG, 0), task.model.get_weights()[0]
    for step in range(5):
        stepper(task.batch(step, 1), step, 0.5)
        decay = (1 + step) / (10 + step)
        expected = decay * expected + (1 - decay) * task.model.get_weights()[0]
    raw = task.model.get_weights()[0]
    with stepper.averaged():
        np.testing.assert_allclose(task.model.get_weights()[0], expected, rtol=1e-6)
    np.testing.assert_array_equal(task.model.get_weights()[0], raw)


def test_shards_add_up_to_the_whole_batch(tmp_path):
    tasks = {shards: Toy(dropout=0) for shards in (1, 2)}
    for shards, task in tasks.items():
        train(tmp_path / str(shards), task, shards=shards, optimizer="sgd", learning_rate=0.01)
    np.testing.assert_allclose(*(task.model.get_weights()[0] for task in tasks.values()), atol=1e-6)


def test_each_shard_and_step_has_its_own_dropout():
    task = Toy()
    stepper, shard = Stepper(task, CONFIG, 0), task.batch(0, 1)
    losses = [stepper(shard * n, step, 0)["loss"] for n, step in ((1, 0), (1, 0), (1, 1), (2, 0))]
    assert losses[0] == losses[1]
    assert len(set(losses)) == 3


def test_cosine_schedule_with_warm_up():
    config = CONFIG.changed({"schedule": "cosine", "warmup_steps": 4, "learning_rate": 1})
    assert [config.rate_at(step, 0) for step in (0, 15, 30)] == pytest.approx([0.2, 0.5, 0])


def test_tensorboard_holds_the_log(tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    progress = train(tmp_path, tensorboard=True)
    events = EventAccumulator(str(tmp_path / "tensorboard"), {"tensors": 0}).Reload()
    assert [event.step for event in events.Tensors("loss")] == [r["step"] for r in progress.log]
