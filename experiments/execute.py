"""Carries out one job in this process."""

import importlib.metadata
import json
import logging
import subprocess
from pathlib import Path
from typing import Any

import rr_keras
from experiments.job import Job
from rr_keras.backend import environment
from rr_keras.training.task import TrainedTask

log = logging.getLogger(__name__)


def execute(job: Job) -> None:
    """Starts or resumes the job, unless it is finished."""
    folder = job.folder
    folder.check_unchanged(job.identity())
    environment.configure(job.data_dir)
    config = job.config()
    with folder.locked():
        if folder.finished:
            folder.check_unchanged(config)
            log.info("%s is already finished.", folder.path)
        else:
            folder.begin(config)
            folder.finish(_train_and_score(job))


def describe_hardware() -> str:
    from rr_keras.backend.active import backend

    cores = environment.core_count()
    return backend.gpu_name() or f"{environment.processor()}, {cores} core{'s' * (cores > 1)}"


def _train_and_score(job: Job) -> dict[str, Any]:
    import keras

    from rr_keras.backend.active import backend
    from rr_keras.training.loop import Trainer

    here = {"hardware": describe_hardware(), "backend": backend.NAME}
    log.info("Running %s with %s on %s.", job.folder.path, backend.NAME, here["hardware"])
    keras.utils.set_random_seed(job.seed)
    task = job.experiment.implementation().build(job)
    task.begin(job.folder.path)
    training: dict[str, Any] = {}
    if isinstance(task, TrainedTask):
        trainer = Trainer(task, job.settings, job.seed, job.folder, job.tensorboard)
        trainer.progress.machines.append(here)
        progress = trainer.train()
        training = {
            **{key: " and ".join(dict.fromkeys(m[key] for m in progress.machines)) for key in here},
            "parameters": sum(int(keras.ops.size(w)) for w in task.model.trainable_weights),
            "best_step": progress.best_step,
            "shards": progress.shards,
            "budget": {
                "steps": progress.step,
                task.unit: progress.step * job.settings.batch_size * task.units_per_row,
                "seconds": round(progress.seconds, 1),
            },
        }
    return {
        **task.finish(job.folder.path),
        **here,
        **training,
        "versions": {"rr_keras": rr_keras.__version__, **environment.versions()},
        "commit": _COMMIT,
    }


def _commit() -> str | None:
    """The commit of the checkout that is running, or the one that pip installed."""
    root = Path(rr_keras.__file__).parent.parent
    if (root / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
        try:
            return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.strip()
        except OSError:
            return None
    for distribution in importlib.metadata.distributions(name="rr_keras", path=[str(root)]):
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")
    return None


_COMMIT = _commit()  # Read at the start: the checkout may move on while a run trains.
