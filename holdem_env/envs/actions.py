"""The two kinds of action that an environment can take: numbered, or continuous."""

from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium.spaces import Box, Discrete

from holdem_env.arrays import Array
from holdem_env.engine import continuous
from holdem_env.errors import ConfigError, IllegalAction
from holdem_env.table.config import TableConfig

Actions: TypeAlias = Literal["discrete", "continuous"]


def is_continuous(actions: str) -> bool:
    """Reads the `actions` option."""
    if actions not in ("discrete", "continuous"):
        raise ConfigError(f'actions must be "discrete" or "continuous", not {actions!r}')
    return actions == "continuous"


def action_space(table: TableConfig, continuous: bool) -> Any:
    """One player's."""
    return Box(-1, 1, (3,), np.float32) if continuous else Discrete(table.num_actions)


def from_continuous(records: Array, rows: Array, actions: Any) -> tuple[Array, Array]:
    """One action for each of these rows, as the engine's numbers and raise amounts."""
    try:
        given = np.ascontiguousarray(actions, np.float64)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.shape != (len(rows), 3):
        raise IllegalAction(
            "a continuous action is three numbers from -1 to 1: whether to stay in, whether to "
            "raise, and how much"
        )
    numbers, raises = np.empty((2, len(rows)), np.int64)
    continuous.choose(records, rows, given, numbers, raises)
    return numbers, raises
