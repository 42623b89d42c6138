"""Opening rates by position: python benchmarks/openings.py [AGENT] [--hands FILE...]

A player opens by raising when everybody before has folded. The agent's rate is exact, over all
holdings. Hand histories with as many players add a row to compare it with.
"""

import argparse

import numpy as np

from holdem_agents import load_agent
from holdem_env import Agent, TableConfig
from holdem_env.histories import read_histories
from holdem_solver import agent_strategy

_LATE = ("Hijack", "Cutoff", "Button", "Small blind")


def agent_rates(agent: Agent, table: TableConfig) -> list[float]:
    """The share of hands that it opens in each position, from the first to the small blind."""
    plays = (agent_strategy(agent, table, "f " * folds) for folds in range(table.num_players - 1))
    return [
        sum(p for action, p in zip(play.actions, play.overall, strict=True) if action not in (0, 1))
        for play in plays
    ]


def recorded_rates(paths: list[str], players: int) -> tuple[np.ndarray, np.ndarray]:
    """By position: the share of its chances to open that were taken, and how many there were."""
    opened, chances = np.zeros((2, players - 1), int)
    for replay in (replay for path in paths for replay in read_histories(path)):
        if replay.status != "matched" or len(replay.players) != players:
            continue
        *_, last = replay.hands()
        events = last.view(0).events
        kinds = [event.kind for event in events if event.kind in ("fold", "call", "raise")]
        for position, kind in enumerate(kinds[: players - 1]):
            chances[position] += 1
            opened[position] += kind == "raise"
            if kind != "fold":
                break
    return opened / np.maximum(chances, 1), chances


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["pretrained"])
    parser.add_argument("--table", default="six-max")
    parser.add_argument("--hands", nargs="+", metavar="FILE")
    arguments = parser.parse_args()
    table = TableConfig.load(arguments.table)
    early = [f"Seat {number + 1}" for number in range(table.num_players - 1 - len(_LATE))]
    print("| Player |", " | ".join([*early, *_LATE][1 - table.num_players :]), "|")
    for name in arguments.agents:
        rates = agent_rates(load_agent(name, table), table)
        print(f"| `{name}` |", " | ".join(f"{rate:.0%}" for rate in rates), "|")
    if arguments.hands:
        rates, chances = recorded_rates(arguments.hands, table.num_players)
        cells = (f"{rate:.0%} of {count:,}" for rate, count in zip(rates, chances, strict=True))
        print("| The histories |", " | ".join(cells), "|")
