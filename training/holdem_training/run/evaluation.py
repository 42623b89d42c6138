"""A run's win rates along the way: playing for them, and the files that hold them."""

import csv
import io
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from holdem_arena import play_match
from holdem_arena.exploit.exact import exact_work
from holdem_arena.reports.csv_text import csv_text
from holdem_arena.variance.estimates import mean_and_half
from holdem_env import Agent, HoldemError, TableConfig
from holdem_env.arrays import Array
from holdem_env.files import read_text
from holdem_env.game.agents import choose_moves
from holdem_env.game.session_rules import SessionRules
from holdem_env.game.session_tables import SessionTables
from holdem_env.game.tables import Tables
from holdem_env.kernels import NOBODY
from holdem_training.config import TrainConfig
from holdem_training.run.curves import Curve, Panel, picture

# decisions, seconds, opponent, bb_per_100, ci95 and hands, and perhaps exploitability or what
# `mean_prize` gives
WinRate: TypeAlias = dict[str, Any]

EVALUATIONS_FILE, CURVE_FILE = "evaluations.csv", "learning_curve.png"
_MAX_BYTES = 50_000_000
_MOST_HANDS = 2_000  # as in a tournament: without rising blinds, two cautious agents never finish
QUICK_WORK = 50_000  # ranges that an exact response asks about, each in a millisecond or two
EXPLOITABILITY = "Exact exploitability"
_NUMBERS = {"decisions": int, "seconds": float, "bb_per_100": float, "ci95": float, "hands": int}


def has_quick_response(config: TrainConfig) -> bool:
    """Whether each evaluation can afford the exact best response, as in the small games."""
    table = config.table
    if table.num_players > 2 or not config.episode.rules(table).one_hand:
        return False
    try:
        return exact_work(table) <= QUICK_WORK
    except HoldemError:
        return False


def one_against_copies(agent: Agent, opponent: Agent, table: TableConfig) -> list[Agent]:
    """A table's agents, with the opponent in all the seats but the first."""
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


def take_turns(agent: Agent, opponent: Agent, tables: Tables, seats: Array, rng: Generator) -> None:
    """One action at each table in play: the agent's in its seat there, or else the opponent's."""
    actors = tables.actors
    for player, turn in ((agent, actors == seats), (opponent, actors != seats)):
        if len(rows := np.flatnonzero(turn & (actors != NOBODY))):
            tables.play(rows, choose_moves(player, tables, rows, rng))


def mean_prize(
    agent: Agent, opponent: Agent, rules: SessionRules, games: int, seed: int
) -> dict[str, float]:
    """`mean_prize`, half its 95% interval and `games`, with the opponent in all the other seats."""
    tables = SessionTables(replace(rules, hands=rules.hands or _MOST_HANDS, icm=False), games)
    seats = np.resize(np.flatnonzero(tables.setup.stacks), games)  # the agent takes each by turns
    rng, prizes, playing = np.random.default_rng(seed), np.zeros(games), np.ones(games, bool)
    tables.deal(tables.all_rows, seed, tables.all_rows)
    while playing.any():
        take_turns(agent, opponent, tables, seats, rng)
        closed = tables.close(rows := np.flatnonzero(playing & (tables.actors == NOBODY)))
        own = np.arange(len(rows)), seats[rows]
        prizes[rows], playing[rows] = closed.rewards[own], closed.places[own] == 0
        tables.carry_on(rows[playing[rows]], closed.stacks[playing[rows]])
    mean, half = mean_and_half(prizes)
    return {"mean_prize": mean, "prize_ci95": half, "games": games}


def curves_of(rows: list[WinRate], by: str = "decisions") -> dict[str, Curve]:
    """Each opponent's rows as a curve."""
    keys = (by, "bb_per_100", "ci95")
    return {
        name: Curve(*([row[key] for row in rows if row["opponent"] == name] for key in keys))
        for name in dict.fromkeys(row["opponent"] for row in rows)
    }


def exact_curve(rows: list[WinRate], by: str = "decisions") -> Curve | None:
    """The exploitability, which every row of an evaluation repeats, if the rows have it."""
    points = {row[by]: row["exploitability"] for row in rows if "exploitability" in row}
    return Curve(list(points), list(points.values()), [0] * len(points)) if points else None


def evaluation_files(rows: list[WinRate]) -> dict[str, str | bytes]:
    """The table and the picture of these rows, by their names in a run's folder."""
    title = f"Win rate against each opponent (95% intervals, {rows[-1]['hands']:,} hands each)"
    panels = [Panel(title, "bb/100", curves_of(rows))]
    if exact := exact_curve(rows):
        panels.insert(0, Panel(EXPLOITABILITY, "mbb a hand", {"": exact}, logarithmic=True))
    # A run from an earlier release has no exploitability in its first rows.
    table = csv_text([dict.fromkeys(rows[-1], "") | row for row in rows])
    return {EVALUATIONS_FILE: table, CURVE_FILE: picture("", panels)}


def read_evaluations(folder: Path) -> list[WinRate]:
    """A run's rows in order, also after a spreadsheet has saved them."""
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
            if cells.get("exploitability"):
                numbers["exploitability"] = float(cells["exploitability"])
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
