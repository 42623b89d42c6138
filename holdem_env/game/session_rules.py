"""The rules of a session, which is hands in a row with the stacks carried over.

`Game` plays one session a Hand at a time, and `SessionTables` many at once. Both ask these rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from numbers import Real
from typing import Annotated, Any, TypeAlias, Unpack

import numpy as np
from pydantic import Field

from holdem_env.arrays import Array
from holdem_env.errors import ConfigError
from holdem_env.game.prizes import Closed, Payout, close_hands
from holdem_env.limits import MOST_FINITE, UNLIMITED
from holdem_env.settings import Settings, whole_number
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.endgame import check_endgame_stacks
from holdem_env.table.keys import TableKeys
from holdem_env.table.setup import Setup, set_up

MAX_PRIZE = 10**15


class BlindLevel(Settings):
    """Blinds for a number of hands. The last level of a schedule lasts to the end."""

    small_blind: int
    big_blind: int
    ante: Any = 0
    hands: Annotated[int, Field(ge=1)] = 10

    def applied_to(self, table: TableConfig) -> TableConfig:
        """The table at this level, its bet sizes and straddles in step with the big blind."""

        def scaled(chips: int) -> int:
            return -(-chips * self.big_blind // table.big_blind)

        return table.replace(
            small_blind=self.small_blind,
            big_blind=self.big_blind,
            ante=self.ante,
            small_bet=scaled(table.small_bet),
            big_bet=scaled(table.big_bet),
            straddles=[scaled(chips) for chips in table.straddles],
        )


def _levels(schedule: Any) -> list[BlindLevel]:
    if not isinstance(schedule, list | tuple) or not all(
        isinstance(level, BlindLevel | dict) for level in schedule
    ):
        raise ConfigError(
            "blind_schedule must list levels like {'small_blind': 1, 'big_blind': 2, 'hands': 10}"
        )
    levels = [BlindLevel(**level) if isinstance(level, dict) else level for level in schedule]
    if (blinds := [level.big_blind for level in levels]) != sorted(blinds):
        raise ConfigError(f"blind_schedule must not lower the big blind, but has {blinds}")
    return levels


BlindSchedule: TypeAlias = Sequence[BlindLevel | dict[str, Any]]


def _prizes(given: Any, places: int) -> tuple[float, ...]:
    listed = given.tolist() if isinstance(given, np.ndarray) else given
    if not isinstance(listed, list | tuple) or not all(
        isinstance(prize, Real) and not isinstance(prize, bool) and 0 <= prize <= MAX_PRIZE  # type: ignore[operator]
        for prize in listed
    ):
        raise ConfigError(
            f"prizes must list a number from 0 to {MAX_PRIZE:,} for each paid place, like [65, 35]"
        )
    if len(listed) > places:
        raise ConfigError(f"prizes lists {len(listed)} for {places} places")
    return tuple(map(float, listed))


@dataclass(frozen=True)
class SessionRules:
    """How long a session lasts, how its blinds rise and what it pays. See `session_rules`."""

    setups: tuple[Setup, ...]  # by level
    level_ends: tuple[int, ...]  # the hands dealt when each level but the last is over
    hands: int | None  # the most that are dealt
    prizes: tuple[float, ...] = ()
    icm: bool = False

    @property
    def one_hand(self) -> bool:
        """Whether there is no session at all: one hand, which pays its chips."""
        return self.hands == 1 and not self.prizes

    def level_of(self, hand_numbers: Any) -> Array:
        """The level at which each hand is dealt. A session's first hand has the number 1."""
        return np.searchsorted(self.level_ends, hand_numbers)

    def is_last(self, hand_numbers: Array) -> Array:
        """Whether each hand is the last that its session may deal."""
        return hand_numbers == (self.hands or 0)

    def check_stacks(self, stacks: Array) -> None:
        """Raises ConfigError if a session could not be decided from these stacks."""
        check_endgame_stacks(self.setups[0].table, stacks)
        if (self.hands is None or self.prizes) and (stacks == UNLIMITED).any():
            raise ConfigError("nobody can bust with unlimited stacks; set stacks to a number")
        if not self.one_hand and (stacks % UNLIMITED).sum(axis=-1).max() >= MOST_FINITE:
            raise ConfigError(f"a session's stacks must add up to less than {MOST_FINITE:,}")

    def payout(self) -> Payout:
        """The prizes as kernels take them."""
        return Payout.of(self.prizes, self.icm, self.setups[0].table.num_players)

    def close(self, records: Array, rows: Array, hand_numbers: Array) -> Closed:
        """What the finished hands at these rows mean for their sessions. It changes nothing."""
        shape = len(rows), self.setups[0].table.num_players
        stacks, places = np.empty(shape, np.int64), np.empty(shape, np.int64)
        flags = np.empty(len(rows), bool), np.empty(len(rows), bool)
        closed = Closed(stacks, np.empty(shape), places, *flags)
        close_hands(records, rows, self.is_last(hand_numbers), self.payout(), closed)
        return closed


def session_rules(
    table: TableLike,
    *,
    hands: int | None = None,
    freeze_out: bool = False,
    blind_schedule: BlindSchedule = (),
    prizes: Sequence[float] = (),
    icm: bool = False,
    all_in_ev: bool | int = False,
    **table_keys: Unpack[TableKeys],
) -> SessionRules:
    """The rules that an environment's options ask for, which by default are those of one hand."""
    table = TableConfig.load(table, **table_keys)
    levels, paid = _levels(blind_schedule), _prizes(prizes, table.num_players)
    if icm and not paid:
        raise ConfigError("icm prices stacks by the prizes; give those too, like prizes=[65, 35]")
    if paid and all_in_ev:
        raise ConfigError("all_in_ev averages chips, and prizes go by the cards dealt; choose one")
    if hands is not None:
        hands = whole_number(hands, 1, 10**12, "hands")
    elif not (freeze_out or levels or paid):
        hands = 1
    if table.endgame and (hands != 1 or levels or paid):
        raise ConfigError("an endgame is one hand from fixed stacks, so it cannot be a session")
    tables = [level.applied_to(table) for level in levels] or [table]
    setups = tuple(set_up(each, all_in_ev, tables[0].big_blind) for each in tables)
    ends = tuple(accumulate(level.hands for level in levels[:-1]))
    rules = SessionRules(setups, ends, hands, paid, bool(icm))
    rules.check_stacks(setups[0].stacks)
    return rules
