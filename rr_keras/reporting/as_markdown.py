"""Tables as Markdown, padded so that they also read well in a terminal."""

import re
from collections.abc import Sequence

from rr_keras.reporting import wording
from rr_keras.reporting.table import Table

# An underscore inside a word is no emphasis, so no_crl stays as it is.
_MARKUP = re.compile(r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])")


def render(tables: Sequence[Table]) -> str:
    return "\n".join(map(_section, tables))


def _section(table: Table) -> str:
    rows = [wording.cells(table, line) for line in table.lines]
    header = wording.headings(table)
    rows = [header, *([escape(label), *figures] for label, *figures in rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    is_text = [column in (0, len(header) - 1) for column in range(len(header))]
    columns = list(zip(widths, is_text, strict=True))
    rows.insert(1, ["-" * width if text else ":".rjust(width, "-") for width, text in columns])
    grid = ""
    for row in rows:
        padded = (
            cell.ljust(width) if text else cell.rjust(width)
            for cell, (width, text) in zip(row, columns, strict=True)
        )
        grid += f"| {' | '.join(padded)} |\n"
    return (
        f"## {escape(wording.title(table))}\n\n{escape(wording.conditions(table))}\n\n"
        f"{grid}\n{escape(wording.key(table))}\n"
    )


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", wording.one_line(text))
