"""Gymnasium spaces whose bounds hold every observation that a table can give."""

import numpy as np
from gymnasium.spaces import Box

from holdem_env.layout import (
    ACTION_WIDTH,
    BIG_BLINDS_PER_UNIT,
    FIELDS,
    observation_layout,
    observation_size,
    state_size,
)
from holdem_env.table.config import TableConfig


def chips_in_bounds(table: TableConfig) -> int:
    """The most chips that a table may hold, if its observations are to stay within its spaces."""
    return sum(table.starting_stacks) + BIG_BLINDS_PER_UNIT * table.big_blind


def _box(table: TableConfig, size: int) -> Box:
    players = table.num_players
    # Blinds never fall and chips are conserved; the 1 covers how an unlimited stack is written.
    chips = sum(table.starting_stacks) / (BIG_BLINDS_PER_UNIT * table.big_blind) + 1
    high = np.ones(size, np.float32)
    layout = observation_layout(players)
    for field in FIELDS:
        part = high[layout[field.name]]
        if field.name == "history":
            part = part[ACTION_WIDTH - 1 :: ACTION_WIDTH]
        if field.chips:
            part[:] = np.nextafter(np.float32(chips), np.float32(np.inf))
    return Box(np.zeros_like(high), high, dtype=np.float32)


def observation_box(table: TableConfig) -> Box:
    return _box(table, observation_size(table.num_players))


def state_box(table: TableConfig) -> Box:
    return _box(table, state_size(table.num_players))
