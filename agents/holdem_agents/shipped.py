"""Chooses among the agents that come with the package."""

import math
from pathlib import Path

from holdem_env.errors import HoldemError
from holdem_env.settings import suggest
from holdem_env.table.config import TableConfig

FOLDER = Path(__file__).parent / "pretrained"

# The folder behind each name. A numbered name keeps its agents for ever, and `pretrained` moves on.
_GENERATIONS = {"pretrained": "v2", "pretrained-v1": "v1"}
# The presets that each generation has a file for.
_PRESETS = {
    "v1": ("acpc-no-limit", "pot-limit", "limit", "six-max", "push-fold", "flop-holdem"),
    "v2": ("acpc-no-limit", "pot-limit", "limit", "push-fold", "flop-holdem"),
}
# The presets whose game it plays with any number of seats above two, by the file `ring-PRESET`.
_RINGS = {"v1": (), "v2": ("no-limit", "pot-limit", "limit")}

SHIPPED_NAMES = tuple(_GENERATIONS)


def _game(table: TableConfig) -> tuple[object, ...]:
    """What must be the same for an agent's play to carry over. Stakes and depth may differ."""
    stacks = [chips for chips in table.starting_stacks if chips]
    only_all_in = table.betting == "no_limit" and table.small_bet >= max(stacks)
    # Push-or-fold ranges hold at one depth only.
    depth = min(stacks) / table.big_blind if only_all_in else math.inf
    return table.betting, table.num_players, table.streets, table.allow_limp, depth


def _files(generation: str, players: int) -> dict[str, TableConfig]:
    """The names of a generation's files, each with a table that it plays."""
    rings = _RINGS[generation] if players > 2 else ()
    return {preset: TableConfig.load(preset) for preset in _PRESETS[generation]} | {
        f"ring-{preset}": TableConfig.load(preset, num_players=players) for preset in rings
    }


def shipped_agent(table: TableConfig, name: str = "pretrained") -> Path:
    """The file of the agent that plays this table under one of SHIPPED_NAMES."""
    if name not in _GENERATIONS:
        raise HoldemError(f"{name!r} is no shipped agent: {suggest(name, list(SHIPPED_NAMES))}")
    game, generation = _game(table), _GENERATIONS[name]
    for file, own in _files(generation, table.num_players).items():
        if _game(own) == game:
            return FOLDER / generation / f"{file}.safetensors"
    rings = _RINGS[generation]
    any_size = f" With any number of players, it plays {', '.join(rings)}." if rings else ""
    raise HoldemError(
        f"there is no {name} agent for this {table.num_players}-player "
        f"{table.betting.replace('_', ' ')} table. It plays the presets "
        f"{', '.join(_PRESETS['v1'])}, no-limit and acpc-limit.{any_size} "
        "`holdem train --table ...` makes an agent for any table"
    )
