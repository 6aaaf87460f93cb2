"""A run's folder: its files, its lock and the settings that it is bound to."""

import contextlib
import json
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock

from rr_keras import files
from rr_keras.errors import UserError
from rr_keras.training import formats

# The parts of config.json that decide a result. "sources" only says where files lay.
_BINDING = ("settings", "switches", "data")


def _shown(config: Mapping[str, Any], part: str, name: str) -> str:
    value, sources = config[part].get(name), config.get("sources", {})
    if part != "data" or not isinstance(value, str):
        return str(value)
    source = sources.get(name) or sources.get(f"{name}_file") or "the preset's"
    return f"{source} (checksum {value[:12]})"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config_file = path / "config.json"
        self.metrics_file = path / "metrics.jsonl"
        self.weights_file = path / "weights.npz"
        self.result_file = path / "result.json"
        self.checkpoints = path / "checkpoints"

    @property
    def finished(self) -> bool:
        return self.result_file.exists()

    def config(self) -> dict[str, Any]:
        config = formats.upgraded(files.read_json(self.config_file), self.config_file)
        for part in _BINDING:
            if not isinstance(config.get(part), dict):
                raise UserError(f"{self.config_file} is damaged: it has no {part}.")
        return config

    def result(self) -> dict[str, Any]:
        return files.read_json(self.result_file)

    def metrics(self) -> list[dict[str, Any]]:
        if not self.metrics_file.exists():
            return []
        with files.open_text(self.metrics_file) as lines:
            return [
                files.parse_json(line, self.metrics_file, number)
                for number, line in enumerate(lines, 1)
                if line.strip()
            ]

    def write_metrics(self, records: list[dict[str, Any]]) -> None:
        files.write_text(self.metrics_file, "".join(json.dumps(r) + "\n" for r in records))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other processes out. The system frees the lock if this one dies."""
        lock = filelock.FileLock(self.path / ".lock")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=2)  # Time for a killed predecessor to be cleared away.
        except filelock.Timeout:
            raise UserError(f"Another process is running in {self.path}.") from None
        except OSError as error:
            raise UserError(f"Cannot write {self.path}: {files.reason(error)}.") from None
        try:
            for leftover in self.path.rglob(".*.partial"):
                leftover.unlink()
            yield
        finally:
            lock.release()

    def check_unchanged(self, config: Mapping[str, Any]) -> None:
        """Refuses a config that differs from the stored one in any part that it has."""
        if not (self.finished or any(self.checkpoints.glob("*.npz"))):
            return  # Nothing has been learnt here yet, so nothing binds.
        stored, wanted = self.config(), json.loads(json.dumps(config))
        differences = [
            f"\n  {name}: {_shown(stored, part, name)} there, {_shown(wanted, part, name)} now"
            for part in _BINDING
            if part in wanted
            for name in sorted({*stored[part], *wanted[part]})
            if stored[part].get(name) != wanted[part].get(name)
        ]
        if differences:
            raise UserError(
                f"{self.path} holds a run with other settings:{''.join(differences)}\n"
                "Repeat its settings, choose another --out, or remove the folder."
            )

    def begin(self, config: Mapping[str, Any]) -> None:
        self.check_unchanged(config)
        files.write_json(self.config_file, {"format_version": formats.VERSION, **config})

    def finish(self, result: Mapping[str, Any]) -> None:
        files.write_json(self.result_file, result)
        shutil.rmtree(self.checkpoints, ignore_errors=True)
