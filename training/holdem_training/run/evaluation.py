"""A run's win rates along the way: playing for them, and the files that hold them."""

import csv
import io
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from holdem_arena.match import play_match
from holdem_arena.reports.csv_text import csv_text
from holdem_env.errors import HoldemError
from holdem_env.files import read_text
from holdem_env.game.protocols import Agent
from holdem_env.table.config import TableConfig
from holdem_training.run.curves import Curve, picture

# decisions, seconds, opponent, bb_per_100, ci95 and hands, and what prizes.py adds
WinRate: TypeAlias = dict[str, Any]

EVALUATIONS_FILE, CURVE_FILE = "evaluations.csv", "learning_curve.png"
_MAX_BYTES = 50_000_000
_NUMBERS = {"decisions": int, "seconds": float, "bb_per_100": float, "ci95": float, "hands": int}


def one_against_copies(agent: Agent, opponent: Agent, table: TableConfig) -> list[Agent]:
    return [agent, *[opponent] * (table.num_players - 1)]


def win_rates(
    agent: Agent, opponents: Mapping[str, Agent], table: TableConfig, hands: int, seed: int
) -> list[WinRate]:
    """What the agent wins with each opponent in all the other seats."""
    rows = []
    for name, opponent in opponents.items():
        seats = one_against_copies(agent, opponent, table)
        match = play_match(seats, table, hands, seed, side_lines=False)
        won = match.players[0]
        rows.append(
            {"opponent": name, "bb_per_100": won.bb_per_100, "ci95": won.ci95, "hands": match.hands}
        )
    return rows


def curves_of(rows: list[WinRate]) -> dict[str, Curve]:
    """Each opponent's rows as a curve."""
    keys = ("decisions", "bb_per_100", "ci95")
    return {
        name: Curve(*([row[key] for row in rows if row["opponent"] == name] for key in keys))
        for name in dict.fromkeys(row["opponent"] for row in rows)
    }


def evaluation_files(rows: list[WinRate]) -> dict[str, str | bytes]:
    """The table and the picture of these rows, by their names in a run's folder."""
    title = f"Win rate against each opponent (95% intervals, {rows[-1]['hands']:,} hands each)"
    drawn = picture(title, "bb/100", {"": curves_of(rows)})
    return {EVALUATIONS_FILE: csv_text(rows), CURVE_FILE: drawn}


def read_evaluations(folder: Path) -> list[WinRate]:
    path = folder / EVALUATIONS_FILE
    if not path.is_file():
        raise HoldemError(f"{folder} has no {EVALUATIONS_FILE}; was it run with evaluations = 0?")
    reader, rows = csv.reader(io.StringIO(read_text(path, _MAX_BYTES))), []
    try:
        lines = filter(any, ([cell.strip() for cell in line] for line in reader))
        header = [name.lower() for name in next(lines)]
        for line in lines:
            cells = dict(zip(header, line, strict=True))
            numbers = {key: kind(cells[key]) for key, kind in _NUMBERS.items()}
            if not (cells["opponent"] and all(map(math.isfinite, numbers.values()))):
                raise ValueError
            rows.append(numbers | {"opponent": cells["opponent"]})
    except (StopIteration, KeyError, ValueError, OverflowError, csv.Error):
        raise HoldemError(
            f"{path}, line {reader.line_num}: expected the columns opponent, "
            f"{', '.join(_NUMBERS)}, with commas between them and plain numbers"
        ) from None
    if not rows:
        raise HoldemError(f"{path} holds no evaluation")
    return sorted(rows, key=lambda row: row["decisions"])
