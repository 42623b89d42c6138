"""Game: hands in a row at one table, with stacks carried over, rising blinds and places."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from holdem_env.arrays import Array
from holdem_env.engine import single
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.game.hand import Hand
from holdem_env.limits import UNLIMITED
from holdem_env.settings import Settings
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.setup import set_up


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


class Game:
    """Deals hands until one player has all the chips. Play `hand` out, then call `deal`.

    A hand that leaves nobody a choice offers one forced check.
    """

    hand: Hand

    def __init__(
        self,
        table: TableLike,
        *,
        blind_schedule: Sequence[BlindLevel | dict[str, Any]] = (),
        all_in_ev: bool | int = False,
    ) -> None:
        table = TableConfig.load(table)
        levels = _levels(blind_schedule)
        tables = [level.applied_to(table) for level in levels] or [table]
        self.table = tables[0]
        self._setups = [set_up(each, all_in_ev, self.table.big_blind) for each in tables]
        self._level_ends = np.cumsum([level.hands for level in levels[:-1]])
        self._unlimited = self._setups[0].stacks == UNLIMITED
        self._rewards = np.zeros(table.num_players)
        self._places: dict[int, int] = {}
        self.hands_dealt = 0

    @property
    def starting_stacks(self) -> list[int]:
        """Each seat's chips at the first hand."""
        return self._setups[0].stacks.tolist()

    def reset(self, seed: int | None = None) -> Hand:
        """Deals a first hand to full stacks. Without a seed, the cards and the button move on."""
        setup = self._setups[0]
        if seed is None and self.hands_dealt:
            self.hand = self.hand._next(setup, setup.stacks)
        else:
            self.hand = Hand._first(setup, seed)
        self.hands_dealt, self._places = 1, {}
        return self.hand

    def _carried_stacks(self) -> Array:
        return np.where(self._unlimited, UNLIMITED, self.hand.stacks)

    def deal(self) -> Hand:
        """Deals the next hand to the players who still have chips."""
        if not self.hand.done or self.over:
            raise HoldemError("the game is over" if self.over else "the hand is still in play")
        self._places = self.places
        level = int(np.searchsorted(self._level_ends, self.hands_dealt, side="right"))
        self.hand = self.hand._next(self._setups[level], self._carried_stacks())
        self.hands_dealt += 1
        return self.hand

    @property
    def over(self) -> bool:
        return self.hand.done and int(np.count_nonzero(self._carried_stacks())) < 2

    @property
    def rewards(self) -> list[float]:
        """What the hand pays each seat, in the first level's big blinds; 0 until it is over."""
        single.rewards(self.hand._bytes, self._rewards)
        return self._rewards.tolist()

    @property
    def places(self) -> dict[int, int]:
        """The place of each seat that has busted or won.

        Of those who bust in one hand, more chips at its start place higher; equal stacks share
        the higher place.
        """
        places = dict(self._places)
        if self.hand.done:
            before, after = self.hand.starting_stacks, self._carried_stacks()
            left = np.flatnonzero(after).tolist()
            busted = [seat for seat, chips in enumerate(before) if chips and seat not in left]
            for seat in busted:
                places[seat] = len(left) + 1 + sum(before[other] > before[seat] for other in busted)
            if len(left) == 1:
                places[left[0]] = 1
        return places
