"""Rows as CSV, in which a user's text stays text."""

import csv
import io
from typing import Any

from holdem_arena.reports.sheets import printable


def _as_text(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_text(rows: list[dict[str, Any]]) -> str:
    """A header of the rows' keys, then a line for each row, with an empty cell for a missing key.

    No cell, in the header or below it, is read by a spreadsheet as a formula.
    """
    if not rows:
        return ""
    columns, text = list(dict.fromkeys(key for row in rows for key in row)), io.StringIO()
    # Quoted text stays in one cell even where a spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_as_text, columns))
    writer.writerows([_as_text(row.get(key)) for key in columns] for row in rows)
    return text.getvalue()
