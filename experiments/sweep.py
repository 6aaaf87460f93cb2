"""Many jobs: runs what is missing, and keeps the table up to date."""

import contextlib
import logging
import time
from collections.abc import Sequence
from typing import Any

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from experiments import pools, study, worker
from experiments.job import Job
from rr_keras.backend import environment
from rr_keras.errors import UserError

log = logging.getLogger(__name__)
_POLL_SECONDS, _REPORT_SECONDS = 0.5, 120


def plan(jobs: Sequence[Job]) -> str:
    """A line for each job, for --dry_run. It loads no data, so it compares settings only."""
    lines = []
    for job in jobs:
        job.folder.check_unchanged(job.identity())
        started = any(job.folder.checkpoints.glob("*.npz"))
        action = "done" if job.folder.finished else "resume" if started else "run"
        lines.append(f"{action:<7}{job.folder.path}")
    return "\n".join(lines)


def sweep(jobs: Sequence[Job], scheduler: str | None, workers: int | None) -> dict[str, str]:
    """Returns why each failed run failed, by its folder."""
    plan(jobs)
    environment.configure(jobs[0].data_dir)
    for job in jobs:  # Bad input is refused before anything runs, and the data is prepared once.
        job.folder.check_unchanged(job.config())
    missing = [job for job in jobs if not job.folder.finished]
    log.info("%d runs, of which %d are finished.", len(jobs), len(jobs) - len(missing))
    if not missing:
        return {}
    pool = pools.cluster(missing, scheduler) if scheduler else pools.local(missing, workers)
    with pool as futures, logging_redirect_tqdm():
        return _follow(missing, futures)


def _follow(jobs: Sequence[Job], futures: Sequence[Any]) -> dict[str, str]:
    waiting = list(zip(jobs, futures, strict=True))
    steps = jobs[0].settings.steps
    failures = {}
    first, began = sum(map(_steps_done, jobs)), time.monotonic()
    reported = began
    with tqdm(
        total=steps * len(jobs), initial=first, unit="step", smoothing=0, disable=None
    ) as bar:
        while waiting:
            time.sleep(_POLL_SECONDS)
            for job, future in [pair for pair in waiting if pair[1].done()]:
                waiting.remove((job, future))
                if cause := _failure(future):
                    failures[str(job.folder.path)] = f"{cause} See its {worker.LOG_FILE}."
                else:
                    with contextlib.suppress(UserError):  # The last table reports it.
                        study.write_tables(job.study)
                count = f"{len(jobs) - len(waiting)}/{len(jobs)}"
                log.info("%s %s (%s)", "Failed" if cause else "Finished", job.folder.path, count)
            done = steps * (len(jobs) - len(waiting)) + sum(_steps_done(job) for job, _ in waiting)
            bar.update(done - bar.n)
            if bar.disable and done > first and time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                left = (steps * len(jobs) - done) * (reported - began) / (done - first)
                log.info(f"{done / steps / len(jobs):.0%} done, {tqdm.format_interval(left)} left")
    return failures


def _failure(future: Any) -> str | None:
    try:
        outcome = future.result()
    except Exception as error:  # From Dask, once its retries are spent.
        return str(error) or type(error).__name__
    return (outcome.last_words or f"Exit status {outcome.status}.") if outcome.status else None


def _steps_done(job: Job) -> int:
    try:
        return job.folder.metrics()[-1]["step"]
    except (IndexError, UserError):  # No log yet, or a damaged one, which resuming rewrites.
        return 0
