"""Where a sweep's jobs run: on this machine, or on a Dask cluster.

Each pool starts the jobs in order, yields their futures, and stops what is left when it exits.
"""

import concurrent.futures
import contextlib
import os
import queue
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from experiments import worker
from experiments.job import Job
from experiments.worker import Outcome, Slot
from rr_keras.backend import environment
from rr_keras.errors import UserError

_BYTES_A_RUN = 4 * 2**30


def local_slots(jobs: int, gpus: int, workers: int | None) -> list[Slot]:
    """One to a GPU; with none, one to a core as far as memory goes, sharing out spare cores."""
    if gpus:
        visible = os.environ.get("CUDA_VISIBLE_DEVICES")
        names = visible.split(",")[:gpus] if visible else list(map(str, range(gpus)))
        return [Slot(gpu=names[index % gpus]) for index in range(min(jobs, workers or gpus))]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    count = min(jobs, workers or max(1, min(environment.core_count(), memory // _BYTES_A_RUN)))
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return [Slot(cores=frozenset(cores[index::count] or cores)) for index in range(count)]


@contextlib.contextmanager
def local(jobs: Sequence[Job], workers: int | None) -> Iterator[list[Any]]:
    from rr_keras.backend.active import backend

    free: queue.SimpleQueue[Slot] = queue.SimpleQueue()
    for slot in local_slots(len(jobs), backend.gpu_count(), workers):
        free.put(slot)

    def run(job: Job) -> Outcome:
        slot = free.get()
        try:
            return worker.run_in_child(job, Path.cwd(), slot)
        finally:
            free.put(slot)

    with concurrent.futures.ThreadPoolExecutor(free.qsize()) as pool:
        try:
            yield [pool.submit(run, job) for job in jobs]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            worker.stop_children([job.folder.path for job in jobs])


@contextlib.contextmanager
def cluster(jobs: Sequence[Job], address: str) -> Iterator[list[Any]]:
    try:
        import distributed
    except ImportError:
        raise UserError('--scheduler needs Dask: pip install ".[cluster]".') from None
    try:
        client = distributed.Client(address, timeout=15)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        # Dask hands a dead worker's job to another, which resumes it from its checkpoint.
        futures = [
            client.submit(_run_remotely, job, Path.cwd(), pure=False, priority=-index, retries=2)
            for index, job in enumerate(jobs)
        ]
        try:
            yield futures
        finally:
            if not all(future.done() for future in futures):
                client.cancel(futures)
                client.run(worker.stop_children, [job.folder.path for job in jobs])


def _run_remotely(job: Job, directory: Path) -> Outcome:
    outcome = worker.run_in_child(job, directory, Slot())
    if outcome.by_signal:  # As when a node's time runs out; raising makes Dask try again.
        raise RuntimeError(outcome.last_words)
    return outcome
