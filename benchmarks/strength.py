"""Plays an agent against each baseline: python benchmarks/strength.py [AGENT] [--table TABLE...]

At a larger table, copies of the baseline fill the other seats. `--grid` plays each table with 2 to
11 players and 10 to 500 big blinds. Prints rows for docs/agents.md.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import product

from holdem_agents import BASELINES
from holdem_arena import play_match
from holdem_env import TableConfig
from holdem_env.table.presets import PRESETS

PLAYERS, DEPTHS = (2, 3, 6, 9, 11), (10, 20, 100, 500)


def tables(name: str, grid: bool, sizes: Sequence[int]) -> Iterator[tuple[str, TableConfig]]:
    """The table, or its grid of sizes and depths, each with a label."""
    table = TableConfig.load(name)
    if not grid:
        yield f"`{name}`", table
    for players, depth in product(sizes, DEPTHS) if grid else ():
        varied = table.replace(num_players=players, stacks=depth * table.big_blind)
        yield f"`{name}`, {players} × {depth}", varied


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="pretrained")
    parser.add_argument("--table", nargs="+", default=list(PRESETS))
    parser.add_argument("--opponent", nargs="+", default=list(BASELINES))
    parser.add_argument("--grid", action="store_true")
    parser.add_argument("--players", type=int, nargs="+", default=PLAYERS, help="of the grid")
    parser.add_argument("--hands", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=2026)
    arguments = parser.parse_args()
    print("| Table |", " | ".join(f"`{name}`" for name in arguments.opponent), "|")
    for name in arguments.table:
        for label, table in tables(name, arguments.grid, arguments.players):
            cells = []
            for opponent in arguments.opponent:
                seats = [arguments.agent, *[opponent] * (table.num_players - 1)]
                won = play_match(seats, table, arguments.hands, arguments.seed).players[0]
                cells.append(f"{won.bb_per_100:+.1f} ± {won.ci95:.1f}")
            print(f"| {label} |", " | ".join(cells), "|", flush=True)
