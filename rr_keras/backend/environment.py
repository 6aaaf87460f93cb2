"""The machine, and process-wide options that must be set before Keras is imported."""

import ctypes
import importlib.metadata
import os
import platform
from pathlib import Path

from rr_keras import files

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3  # glibc's malloc.h


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def processor() -> str:
    return _cpu_fact("model name") or platform.processor() or platform.machine()


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in ("tensorflow", "jax", "keras", "numpy", "nltk"):
        for distribution in importlib.metadata.distributions(name=package):
            found[package] = distribution.version
    return found


def configure(data_dir: Path, only_predicts: bool = False) -> None:
    """Tunes a command's process. The user's own environment variables win."""
    defaults = {
        "NO_GCE_CHECK": "true",
        "TF_CPP_MIN_LOG_LEVEL": "3",
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    }
    if only_predicts:
        # Each core has a batch of its own. In training this would make XLA's shards take turns.
        defaults["TF_NUM_INTRAOP_THREADS"] = "1"
    else:
        _reuse_freed_memory()
    # Compiled code fits one processor and one release, and a cluster may share the data folder.
    machine = files.content_checksum([processor(), _cpu_fact("flags"), versions()])[:16]
    cache = data_dir / "cache" / f"xla-{machine}"
    if _writable(cache):
        defaults["TF_XLA_FLAGS"] = f"--tf_xla_persistent_cache_directory='{cache}'"
        defaults["JAX_COMPILATION_CACHE_DIR"] = str(cache)
    for name, value in defaults.items():
        os.environ.setdefault(name, value)


def return_freed_memory() -> None:
    """glibc keeps what each thread frees for that thread, unless it is asked."""
    _ask_glibc("malloc_trim", 0)


def _reuse_freed_memory() -> None:
    """Else glibc gives a step's large buffers back to the system, and the next faults them in."""
    _ask_glibc("mallopt", _M_MMAP_THRESHOLD, 32 * 2**20)  # the most that it allows
    _ask_glibc("mallopt", _M_TOP_PAD, 64 * 2**20)  # one whole heap of a thread
    _ask_glibc("mallopt", _M_TRIM_THRESHOLD, 2**30)


def _ask_glibc(function: str, *arguments: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        getattr(ctypes.CDLL(None), function)(*arguments)


def _writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _cpu_fact(name: str) -> str:
    source = Path("/proc/cpuinfo")
    lines = source.read_text().splitlines() if source.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith(name)), "")
