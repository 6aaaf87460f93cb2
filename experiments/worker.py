"""Runs a job of a sweep in a process of its own, so that no run can disturb another."""

import os
import subprocess
import sys
import threading
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from experiments.job import Job
from rr_keras import files

LOG_FILE = "log.txt"
_children: dict[Path, subprocess.Popen[bytes]] = {}


class Slot(NamedTuple):
    """What a child may use; by default, whatever this process may."""

    cores: frozenset[int] = frozenset()
    gpu: str | None = None


class Outcome(NamedTuple):
    status: int
    last_words: str

    @property
    def by_signal(self) -> bool:
        return self.status < 0 or self.status > 128


def run_in_child(job: Job, directory: Path, slot: Slot) -> Outcome:
    """`directory` is where the job's relative paths start."""
    package_root = str(Path(__file__).parent.parent)
    search_path = os.pathsep.join(filter(None, [package_root, os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": search_path}
    if slot.gpu is not None:
        environment["CUDA_VISIBLE_DEVICES"] = slot.gpu
    if slot.cores:
        os.sched_setaffinity(0, slot.cores)  # Of this thread alone, and the child inherits it.
    log_file = directory / job.folder.path / LOG_FILE
    try:
        log_file.parent.mkdir(parents=True, exist_ok=True)
        with (
            log_file.open("ab") as log,
            subprocess.Popen(
                [sys.executable, "-m", "experiments.run", "--worker", *job.arguments()],
                cwd=directory,
                env=environment,
                stdin=subprocess.PIPE,  # See `exit_with_parent`.
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C reaches it once, through `stop_children`.
            ) as child,
        ):
            _children[job.folder.path] = child
            status = child.wait()
        lines = log_file.read_text(errors="replace").strip().splitlines()
    except OSError as error:
        return Outcome(1, f"Cannot write {log_file}: {files.reason(error)}.")
    finally:
        _children.pop(job.folder.path, None)
    return Outcome(status, f"Killed by signal {-status}." if status < 0 else "".join(lines[-1:]))


def stop_children(folders: Collection[Path]) -> None:
    """Asks the runs in these folders to save and stop."""
    for folder, child in list(_children.items()):
        if folder in folders:
            child.terminate()


def exit_with_parent() -> None:
    """Frees the run folder at once if the parent is killed, which closes our standard input."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
