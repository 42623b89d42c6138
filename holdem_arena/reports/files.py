"""Writes a tournament's results as JSON, CSV and HTML."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from holdem_arena.reports.csv_text import csv_text
from holdem_arena.reports.page import html_report
from holdem_arena.tournament.history import Run
from holdem_arena.tournament.results import Standing, TournamentResult
from holdem_env.files import write_atomically


def _flat(standing: Standing) -> dict[str, Any]:
    row: dict[str, Any] = {"rank": standing.rank} | asdict(standing)
    for number, place in enumerate(row.pop("places", ()), 1):
        row |= {f"place_{number}_{key}": value for key, value in place.items()}
    row |= {f"faults_{kind}": count for kind, count in row.pop("faults").items()}
    return row


def write_reports(result: TournamentResult, history: Sequence[Run], folder: Path) -> None:
    """Writes results.json, standings.csv, cross_table.csv and report.html into the folder."""
    names = [player.name for player in result.players]
    cells = [
        {"player": names[a], "opponent": names[b], **asdict(cell)}
        for a in result.order
        for b in result.order
        if (cell := result.cross_table[a][b])
    ]
    files = {
        "results.json": json.dumps(result.to_dict(), allow_nan=False) + "\n",
        "standings.csv": csv_text(list(map(_flat, result.ranked))),
        "cross_table.csv": csv_text(cells),
        "report.html": html_report(result, history),
    }
    for name, text in files.items():
        write_atomically(folder / name, text)
