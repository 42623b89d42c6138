"""Plays an agent against each baseline: python benchmarks/strength.py [AGENT] [--table TABLE...]

At a larger table, copies of the baseline fill the other seats. Prints rows for docs/agents.md.
"""

import argparse

from holdem_agents import BASELINES
from holdem_arena import play_match
from holdem_env import TableConfig
from holdem_env.table.presets import PRESETS

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="pretrained")
    parser.add_argument("--table", nargs="+", default=list(PRESETS))
    parser.add_argument("--hands", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=2026)
    arguments = parser.parse_args()
    print("| Table |", " | ".join(f"`{name}`" for name in BASELINES), "|")
    for table in arguments.table:
        others, cells = TableConfig.load(table).num_players - 1, []
        for baseline in BASELINES:
            seats = [arguments.agent, *[baseline] * others]
            won = play_match(seats, table, arguments.hands, arguments.seed).players[0]
            cells.append(f"{won.bb_per_100:+.1f} ± {won.ci95:.1f}")
        print(f"| `{table}` |", " | ".join(cells), "|", flush=True)
