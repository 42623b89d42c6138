"""The `observation` option: what an environment tells a seat, and that observation's space."""

from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from gymnasium.spaces import Box

from holdem_env.arrays import Array
from holdem_env.engine import tokens
from holdem_env.envs.spaces import observation_box
from holdem_env.envs.text import text_space
from holdem_env.envs.threads import run_split
from holdem_env.errors import ConfigError
from holdem_env.features.v2.rows import features_v2
from holdem_env.features.v2.slots import FEATURE_SIZE
from holdem_env.features.v2.tables import write_features
from holdem_env.game.hand import Hand
from holdem_env.game.tables import Tables
from holdem_env.layout import Token, token_shape
from holdem_env.table.config import TableConfig
from holdem_env.table.setup import Setup

Observation: TypeAlias = Literal["vector", "features", "tokens", "text"]
_LARGEST_FEATURE = 64  # the unbounded ones are logarithms of chips
_ONLY_ROW = np.zeros(1, np.int64)


def observation_kind(observation: Observation, actions: str) -> Observation:
    """Checks the option."""
    if observation not in get_args(Observation):
        raise ConfigError(
            f'observation must be "vector", "features", "tokens" or "text", not {observation!r}'
        )
    if observation == "text" and actions != "discrete":
        raise ConfigError('with observation="text" the actions are words too; leave `actions` out')
    return observation


def observation_space(table: TableConfig, kind: Observation) -> Any:
    """One seat's."""
    if kind == "features":
        return Box(-_LARGEST_FEATURE, _LARGEST_FEATURE, (FEATURE_SIZE,), np.float32)
    if kind == "tokens":
        highest = 1, max(Token), table.num_players, 3, 2**62
        return Box(0, np.broadcast_to(highest, token_shape(table.num_players)), dtype=np.int64)
    return text_space() if kind == "text" else observation_box(table)


def observe(tables: Tables, rows: Array, seats: Array, kind: Observation) -> Array:
    """What these seats are told at these rows, in a new array."""
    table = tables.setup.table
    if kind == "text":
        views = (tables.hand(row).view(seat) for row, seat in zip(rows, seats, strict=True))
        return np.array(list(map(str, views)), object)
    if kind == "tokens":
        out = np.zeros((len(rows), *token_shape(table.num_players)), np.int64)
        for setup, lines in tables.by_level(rows):
            tokens.observe(
                setup.rules, tables.records, rows[lines], seats[lines], some := out[lines]
            )
            out[lines] = some
        return out
    vectors = tables.observe(rows, seats)
    return features_v2(vectors, table.num_players, table.streets) if kind == "features" else vectors


def instead_of(vector: Array, hand: Hand, seat: int, kind: Observation) -> Array:
    """The features or tokens of one hand, given the seat's vector."""
    table = hand.table
    if kind == "features":
        return features_v2(vector[None], table.num_players, table.streets)[0]
    out = np.zeros((1, *token_shape(table.num_players)), np.int64)
    tokens.observe(hand._setup.rules, hand._record, _ONLY_ROW, np.array([seat]), out)
    return out[0]


def describe(tables: Tables, kept: Array, rows: Array, out: Array, threads: int) -> None:
    """Fills a batch's features at these rows."""

    def some(setup: Setup, rows: Array, start: int, stop: int) -> None:
        write_features(setup, tables.records, kept, rows[start:stop], out)

    for setup, lines in tables.by_level(rows):
        run_split(some, (setup, rows[lines]), len(rows[lines]), threads)
