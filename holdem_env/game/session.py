"""Game: one session at one table, played a Hand at a time."""

from typing import Any

import numpy as np

from holdem_env.earlier import release_1
from holdem_env.errors import HoldemError
from holdem_env.game.fields import seat_reader
from holdem_env.game.hand import Hand
from holdem_env.game.prizes import Closed
from holdem_env.game.session_rules import SessionRules
from holdem_env.game.start import Start

_ONLY_ROW = np.zeros(1, np.int64)


class Game:
    """Deals hands until the session is over. Play `hand` out, then `close` it and `deal`.

    A hand that leaves nobody a choice offers one forced check.

    Attributes:
        places: The place of each seat that has one, as of the last hand that was closed.
    """

    hand: Hand

    def __init__(self, rules: SessionRules) -> None:
        self.rules, self.table = rules, rules.setups[0].table
        self.places: dict[int, int] = {}
        self.hands_dealt = 0

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(release_1.game_state(state, SessionRules))

    def reset(self, seed: int | None = None, start: Start | None = None) -> Hand:
        """Deals a first hand. Without a seed, the cards and the button move on."""
        setup = self.rules.setups[0]
        stacks = setup.stacks if start is None or start.stacks is None else start.stacks
        if seed is None and self.hands_dealt:
            hand = self.hand._next(setup, stacks)
        else:
            hand = Hand._first(setup if start is None else setup._replace(stacks=stacks), seed)
        self.hand = hand if start is None else start.in_place_of(hand, setup, stacks)
        self.hands_dealt, self.places = 1, {}
        return self.hand

    @property
    def big_blinds_won(self) -> tuple[float, ...]:
        """What the hand pays each seat, in the first level's big blinds; 0 until it is over."""
        return seat_reader("reward", self.table.num_players)(self.hand._bytes)

    def close(self) -> Closed:
        """Enters the places that the finished hand decided, and says what else it means."""
        if not self.hand.done:
            raise HoldemError("the hand is still in play")
        lines = self.rules.close(self.hand._record, _ONLY_ROW, np.array([self.hands_dealt]))
        closed = Closed(*(array[0] for array in lines))
        self.places |= {seat: place for seat, place in enumerate(closed.places.tolist()) if place}
        return closed

    def deal(self, closed: Closed, seed: int | None = None) -> Hand:
        """Deals the next hand to the players who have chips after the one that was `closed`.

        With a `seed`, its cards have nothing to do with the earlier ones.
        """
        if closed.over:
            raise HoldemError("the game is over")
        self.hands_dealt += 1
        setup = self.rules.setups[int(self.rules.level_of(self.hands_dealt))]
        if seed is not None:
            self.hand = self.hand.copy()
            self.hand._record["stream"] = seed
        self.hand = self.hand._next(setup, closed.stacks)
        return self.hand
