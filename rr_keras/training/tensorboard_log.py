"""A copy of metrics.jsonl for TensorBoard."""

from pathlib import Path
from typing import Any

from rr_keras.errors import UserError


class TensorBoardLog:
    def __init__(self, folder: Path) -> None:
        try:
            from tensorboard.summary import Writer
        except ImportError:
            raise UserError('--tensorboard needs pip install ".[tensorboard]".') from None
        for old in folder.glob("events.out.tfevents.*"):
            old.unlink()  # A resumed run writes its whole history again.
        self._writer = Writer(str(folder))
        self._written: set[tuple[int, str]] = set()

    def __call__(self, records: list[dict[str, Any]]) -> None:
        for record in records:
            for name, value in record.items():
                if name != "step" and (record["step"], name) not in self._written:
                    self._written.add((record["step"], name))
                    self._writer.add_scalar(name, value, record["step"])
        self._writer.flush()
