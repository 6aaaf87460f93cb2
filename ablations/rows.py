"""A row of a results table. Free of Keras, so that commands can list variants at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    label: str
    subclass: str | None  # its name in the task's module of variants; None if only quoted
    published: Mapping[str, float] = field(default_factory=dict)  # keyed as in result.json
    in_all: bool = True  # whether `--variant all` runs it
