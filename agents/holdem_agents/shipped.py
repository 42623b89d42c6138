"""Chooses among the agents that come with the package."""

import math
from pathlib import Path

from holdem_env.errors import HoldemError
from holdem_env.table.config import TableConfig

FOLDER = Path(__file__).parent / "pretrained"
SHIPPED = ("acpc-no-limit", "pot-limit", "limit", "six-max", "push-fold", "flop-holdem")


def _game(table: TableConfig) -> tuple[object, ...]:
    """What must be the same for an agent's play to carry over. Stakes and depth may differ."""
    stacks = table.starting_stacks
    only_all_in = table.betting == "no_limit" and table.small_bet >= max(stacks)
    # Push-or-fold ranges hold at one depth only.
    depth = min(stacks) / table.big_blind if only_all_in else math.inf
    return table.betting, table.num_players, table.streets, table.allow_limp, depth


def shipped_agent(table: TableConfig) -> Path:
    for name in SHIPPED:
        if _game(TableConfig.load(name)) == _game(table):
            return FOLDER / f"{name}.safetensors"
    raise HoldemError(
        f"there is no pretrained agent for this {table.num_players}-player "
        f"{table.betting.replace('_', ' ')} table. The shipped agents play {', '.join(SHIPPED)}, "
        "no-limit and acpc-limit; `holdem train --table ...` makes one for any table"
    )
