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
    return (
        f"## {escape(wording.title(table))}\n\n{escape(wording.caption(table))}\n\n"
        f"{grid(rows, text_columns=(0, len(header) - 1))}\n{escape(wording.key(table))}\n"
    )


def grid(rows: Sequence[Sequence[str]], text_columns: Sequence[int]) -> str:
    """Escaped cells, the headings first. Columns of figures are set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    columns = [(width, index in text_columns) for index, width in enumerate(widths)]
    rule = ["-" * width if text else ":".rjust(width, "-") for width, text in columns]
    lines = ""
    for row in (rows[0], rule, *rows[1:]):
        padded = (
            cell.ljust(width) if text else cell.rjust(width)
            for cell, (width, text) in zip(row, columns, strict=True)
        )
        lines += f"| {' | '.join(padded)} |\n"
    return lines


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", wording.one_line(text))
