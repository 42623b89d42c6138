"""Writes a tournament's results as JSON, CSV and HTML."""

import csv
import io
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from holdem_arena.reports.page import html_report
from holdem_arena.reports.sheets import printable
from holdem_arena.tournament.results import TournamentResult
from holdem_env.files import write_atomically


def _as_text(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    # Quoted text stays in one cell even where a spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([list(rows[0]), *([_as_text(cell) for cell in row.values()] for row in rows)])
    return text.getvalue()


def _flat(standing: Any) -> dict[str, Any]:
    row = {"rank": standing.rank} | asdict(standing)
    for number, place in enumerate(row.pop("places", ()), 1):
        row |= {f"place_{number}_{key}": value for key, value in place.items()}
    row |= {f"faults_{kind}": count for kind, count in row.pop("faults").items()}
    return row


def write_reports(result: TournamentResult, folder: Path) -> None:
    names = [player.name for player in result.players]
    cells = [
        {"player": names[a], "opponent": names[b], **asdict(cell)}
        for a in result.order
        for b in result.order
        if (cell := result.cross_table[a][b])
    ]
    files = {
        "results.json": json.dumps(result.to_dict(), allow_nan=False) + "\n",
        "standings.csv": _csv([_flat(result.players[number]) for number in result.order]),
        "cross_table.csv": _csv(cells),
        "report.html": html_report(result),
    }
    for name, text in files.items():
        write_atomically(folder / name, text)
