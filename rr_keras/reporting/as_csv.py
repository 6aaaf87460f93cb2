"""Tables as one CSV file: a number to a cell, and each line complete in itself."""

import csv
import io
from collections.abc import Sequence

from rr_keras.reporting import wording
from rr_keras.reporting.table import Line, Table


def render(tables: Sequence[Table]) -> str:
    records = [_record(table, line) for table in tables for line in table.lines]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(records[0])
    writer.writerows(map(_cell, record.values()) for record in records)
    return text.getvalue()


def _record(table: Table, line: Line) -> dict[str, object]:
    measures, main, difference = table.layout.measures, table.layout.main_measure, line.difference
    record: dict[str, object] = {"variant": line.variant, "label": line.entry.label}
    record |= {f"paper_{measure}": line.entry.published.get(measure) for measure in measures}
    for measure in measures:
        record[f"our_{measure}"] = line.mean(measure)
        record[f"our_{measure}_sd"] = line.spread(measure)
    record["seeds"] = len(line.runs)
    record[f"delta_{main}"] = difference.estimate if difference else None
    for name, comparisons in {"interval": 1, "corrected": table.comparisons}.items():
        interval = difference.interval(comparisons) if difference else None
        record[f"{name}_low"], record[f"{name}_high"] = interval or (None, None)
    return record | {
        "verdict": table.verdict(line),
        "parameters": line.runs[0].result.get("parameters") if line.runs else None,
        "group": table.number or 1,
        "caption": f"{wording.title(table)}. {wording.caption(table)}",
    }


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6)
    if isinstance(value, str):
        text = wording.one_line(value)
        # A spreadsheet would run these as formulas.
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return value
