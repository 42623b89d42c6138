"""Turns a user's table, seed and stacks into the arrays that the engine takes."""

import secrets
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.state import NO_CAP, RULES, UNKNOWN, Record
from holdem_env.errors import ConfigError
from holdem_env.layout import (
    BIG_BLINDS_PER_UNIT,
    history_length,
    observation_layout,
    observation_size,
)
from holdem_env.limits import MAX_CHIPS, MAX_PLAYERS, UNLIMITED
from holdem_env.settings import whole_number
from holdem_env.table.config import STRUCTURES, TableConfig
from holdem_env.table.endgame import opening_of
from holdem_env.table.sizes import size_array

EV_SAMPLES = 64


class Setup(NamedTuple):
    """A table in the engine's terms. Setups are shared, so nothing may write to one."""

    table: TableConfig
    rules: Array
    rule_bytes: Array
    sizes: Array
    stacks: Array
    observation_size: int
    num_actions: int
    opening_length: int  # the actions that an endgame has played before a hand's first decision

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles only what it was made from, since the engine's records may change."""
        r = self.rules[0]
        return set_up, (self.table, int(r["ev_samples"]), int(r["reward_unit"]))


def _write_opening(table: TableConfig, r: Record) -> None:
    moves, board, ranges, _ = opening = opening_of(table)
    r["opening_length"], r["barred"] = len(moves), opening.barred
    r["opening"][: len(moves)], r["board"] = moves, (board + [UNKNOWN] * 2)[:5]
    sums = np.cumsum(ranges, axis=1)
    r["ranges"] = sums / sums[:, -1:]


@lru_cache(maxsize=256, typed=True)
def set_up(table: TableConfig, all_in_ev: bool | int = False, reward_unit: int = 0) -> Setup:
    """The one door from a table to the kernels, which trust what comes through it.

    `all_in_ev` may be the number of boards to sample, and `reward_unit` defaults to the blind.
    """
    # A table can get past its constructor's checks, as in a pickle.
    if type(table)(**vars(table)) != table:
        raise ConfigError("this table was altered after it was made; use its replace() for that")
    players = table.num_players
    rules = np.zeros(1, RULES)
    r = rules[0]
    for key in (
        "num_players",
        "streets",
        "allow_limp",
        "ante_trimming",
        "small_blind",
        "big_blind",
    ):
        r[key] = getattr(table, key)
    r["betting"] = STRUCTURES.index(table.betting)
    r["history_length"] = history_length(players)
    if all_in_ev is not False:
        samples = EV_SAMPLES if all_in_ev is True else all_in_ev
        r["ev_samples"] = whole_number(samples, 0, 10**6, "all_in_ev")
    r["reward_unit"] = whole_number(reward_unit or table.big_blind, 1, MAX_CHIPS, "the big blind")
    rake = Fraction(table.rake).limit_denominator(10**9)  # as a float, 0.29 of 100 is under 29
    r["rake_numerator"], r["rake_denominator"] = rake.as_integer_ratio()
    r["rake_cap"] = UNLIMITED if table.rake_cap == "none" else table.rake_cap
    r["bet_sizes"] = [table.small_bet] * 2 + [table.big_bet] * 2
    caps = table.max_raises if isinstance(table.max_raises, tuple) else (table.max_raises,)
    r["caps"][: table.streets] = [NO_CAP if cap == "none" else cap for cap in caps]
    r["antes"][:players] = table.ante
    r["blinds"][: 2 + len(table.straddles)] = (table.small_blind, table.big_blind, *table.straddles)
    blind = float(table.big_blind)
    r["chip"] = 1 / (BIG_BLINDS_PER_UNIT * blind)
    r["blind_ratio"], r["level"] = table.small_blind / blind, r["reward_unit"] / blind
    r["at"] = tuple(part.start for part in observation_layout(players).values())
    if table.endgame:
        _write_opening(table, r)
    sizes, stacks = size_array(table.raise_sizes), np.array(table.starting_stacks, np.int64)
    return Setup(
        table,
        rules,
        rules.view(np.uint8),
        sizes,
        stacks,
        observation_size(players),
        table.num_actions,
        int(r["opening_length"]),
    )


def seed_value(seed: int | None) -> int:
    """A seed as the engine's signed 64 bits; None draws a fresh one."""
    if seed is None:
        return secrets.randbits(63)
    value = whole_number(seed, 0, 2**64 - 1, "seed")
    return value - (value >> 63 << 64)


def stack_array(stacks: Any, shape: tuple[int, ...]) -> Array:
    """Whole stacks, broadcast to `shape`, whose last axis is the seat. 0 is an empty seat."""
    given = np.asarray(stacks)
    most = MAX_PLAYERS * MAX_CHIPS  # what one player can hold after winning every stack
    whole = given.dtype.kind in "iu"
    if not whole or (((given < 0) | (given > most)) & (given != UNLIMITED)).any():
        raise ConfigError(f"stacks must be whole numbers from 0 to {most:,}")
    try:
        chips = np.broadcast_to(given, shape).astype(np.int64, order="C")
    except ValueError:
        raise ConfigError(f"stacks must have the shape {shape}, not {given.shape}") from None
    if (lonely := np.count_nonzero(chips, axis=-1) < 2).any():
        row = f"row {lonely.argmax()}: " if chips.ndim > 1 else ""
        raise ConfigError(f"{row}a hand needs two seats with chips, and these stacks give fewer")
    return chips
