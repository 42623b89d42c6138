"""Chooses among the agents that come with the package."""

import math
from pathlib import Path

from holdem_env.errors import HoldemError
from holdem_env.settings import suggest
from holdem_env.table.config import TableConfig
from holdem_env.table.presets import PRESETS, SMALL_GAMES

FOLDER = Path(__file__).parent / "pretrained"

# The folders behind each name: a later one's file takes the place of an earlier one's. A numbered
# name keeps its agents for ever, and `pretrained` moves on.
_GENERATIONS = {"pretrained": ("v2", "v3"), "pretrained-v1": ("v1",), "pretrained-v2": ("v2",)}
SHIPPED_NAMES = tuple(_GENERATIONS)


def _game(table: TableConfig) -> tuple[object, ...]:
    """What must be the same for an agent's play to carry over. Stakes and depth may differ."""
    stacks = [chips for chips in table.starting_stacks if chips]
    only_all_in = table.betting == "no_limit" and table.small_bet >= max(stacks)
    # Push-or-fold ranges hold at one depth only.
    depth = min(stacks) / table.big_blind if only_all_in else math.inf
    small = table.endgame and any(table.endgame == TableConfig.load(g).endgame for g in SMALL_GAMES)
    return table.betting, table.num_players, table.streets, table.allow_limp, depth, bool(small)


def shipped_agent(table: TableConfig, name: str = "pretrained") -> Path:
    """The file of the agent that plays this table under one of SHIPPED_NAMES."""
    if name not in _GENERATIONS:
        raise HoldemError(f"{name!r} is no shipped agent: {suggest(name, list(SHIPPED_NAMES))}")
    found = (file for each in _GENERATIONS[name] for file in (FOLDER / each).glob("*.safetensors"))
    files, rings = {file.name: file for file in found}, []
    # A file has its preset's name. `ring-PRESET` plays that game with any number of seats above 2.
    for _, file in sorted(files.items()):
        own = TableConfig.load(preset := file.stem.removeprefix("ring-"))
        if preset != file.stem:
            rings.append(preset)
            own = own.replace(num_players=max(3, table.num_players))
        if _game(own) == _game(table):
            return file
    any_size = f" With any number of players, it plays {', '.join(rings)}." if rings else ""
    presets = ", ".join(each for each in PRESETS if each not in SMALL_GAMES)
    raise HoldemError(
        f"there is no {name} agent for this {table.num_players}-player "
        f"{table.betting.replace('_', ' ')} table. It plays the presets {presets}."
        f"{any_size} `holdem train --table ...` makes an agent for any table"
    )
