"""Measures what `holdem match` gains from its corrections, whether they are honest, and its speed.

python benchmarks/variance.py reduction AGENT AGENT
python benchmarks/variance.py coverage AGENT AGENT
python benchmarks/variance.py speed AGENT
"""

import argparse
import math
import subprocess
import sys
import time
from typing import Any

import numpy as np

from holdem_agents import load_agent
from holdem_arena.match import play_match
from holdem_arena.variance.estimates import mean_and_half, wilson
from holdem_env import TableConfig
from holdem_env.arrays import Array
from holdem_env.engine.state import NOBODY
from holdem_env.game.agents import choose_moves
from holdem_env.game.tables import Tables
from holdem_env.table.setup import set_up

BATCH = 4096


def plain_play(agents: list[Any], table: TableConfig, hands: int, seed: int) -> Array:
    """The first agent's bb/100 in each hand, on fresh cards with none of the arena's code."""
    tables, rng, results = Tables(set_up(table), BATCH), np.random.default_rng(seed), []
    own_seats = tables.all_rows % 2
    for start in range(0, hands, BATCH):
        tables.deal(tables.all_rows, seed, start + tables.all_rows)
        while ((actors := tables.actors) != NOBODY).any():
            for agent, seats in zip(agents, (own_seats, 1 - own_seats), strict=True):
                if len(rows := np.flatnonzero(actors == seats)):
                    tables.play(rows, choose_moves(agent, tables, rows, rng))
        results.append(100 * tables.rewards[tables.all_rows, own_seats])
    return np.concatenate(results)[:hands]


def reduction(agents: list[Any], table: TableConfig, hands: int, seed: int) -> None:
    play_match(agents, table, 100)  # so that no timing includes compiling
    started = time.process_time()
    plain = mean_and_half(plain_play(agents, table, hands, seed + 1))
    rows = [("Plain play", *plain, plain_seconds := time.process_time() - started)]
    for label, side_lines in (("Control variates", False), ("With side lines", True)):
        started = time.process_time()
        player = play_match(agents, table, hands, seed, side_lines=side_lines).players[0]
        seconds = time.process_time() - started
        if not side_lines:
            rows.append(("Duplicate alone", player.raw_bb_per_100, player.raw_ci95, plain_seconds))
        rows.append((label, player.bb_per_100, player.ci95, seconds))
    print(f"{hands:,} hands each. The last two columns are for plain play's interval.")
    print(f"{'':18}{'bb/100':>18}{'Hands needed':>14}{'CPU needed':>12}")
    for label, mean, half, seconds in rows:
        needed = (half / plain[1]) ** 2
        cpu = needed * seconds / plain_seconds
        print(f"{label:18}{f'{mean:+.1f} ± {half:.1f}':>18}{needed:14.3f}{cpu:12.2f}")


def coverage(agents: list[Any], table: TableConfig, hands: int, seed: int, matches: int) -> None:
    players = [play_match(agents, table, hands, seed + n).players[0] for n in range(matches)]
    means, halves = np.array([(player.bb_per_100, player.ci95) for player in players]).T
    pooled = mean_and_half(means)
    plain = mean_and_half(plain_play(agents, table, 4 * matches * hands, seed + matches))
    print(f"{matches:,} matches of {hands:,} hands: {pooled[0]:+.2f} ± {pooled[1]:.2f} bb/100")
    print(f"Plain play, {4 * matches * hands:,} hands: {plain[0]:+.2f} ± {plain[1]:.2f} bb/100")
    print(f"Bias: {pooled[0] - plain[0]:+.2f} ± {math.hypot(pooled[1], plain[1]):.2f} bb/100")
    # The pooled mean stands in for the truth: it is far more precise than any one match.
    covered = float(np.mean(np.abs(means - pooled[0]) <= halves))
    low, high = wilson(covered, matches)
    print(f"Intervals that cover the pooled mean: {covered:.1%} ({low:.1%} to {high:.1%})")


def speed(agent: str, table: str, hands: int) -> None:
    command = [sys.executable, "-m", "holdem_cli", "match", agent, "equity", "--table", table]
    subprocess.run([*command, "--hands", "10"], check=True, capture_output=True)
    started = time.perf_counter()
    subprocess.run([*command, "--hands", str(hands)], check=True)
    print(f"The whole command took {time.perf_counter() - started:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["reduction", "coverage", "speed"])
    parser.add_argument("first", nargs="?", default="pretrained")
    parser.add_argument("second", nargs="?", default="equity")
    parser.add_argument("--table", default="acpc-no-limit", help="a heads-up table")
    parser.add_argument("--hands", type=int, help="200,000, or 4,000 a match for coverage")
    parser.add_argument("--matches", type=int, default=400, help="for coverage")
    parser.add_argument("--seed", type=int, default=1000)
    given = parser.parse_args()
    if given.what == "speed":
        return speed(given.first, given.table, given.hands or 200_000)
    table = TableConfig.load(given.table)
    agents = [load_agent(spec, table) for spec in (given.first, given.second)]
    if given.what == "reduction":
        return reduction(agents, table, given.hands or 200_000, given.seed)
    return coverage(agents, table, given.hands or 4_000, given.seed, given.matches)


if __name__ == "__main__":
    main()
