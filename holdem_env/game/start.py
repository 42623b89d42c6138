"""Start: what is given of an episode's first hand, and putting that in place of a deal."""

from dataclasses import dataclass

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.rows import restart
from holdem_env.engine.state import NOBODY, TABLE
from holdem_env.errors import ConfigError
from holdem_env.game.hand import Hand
from holdem_env.table.setup import Setup

_NO_RECORD = np.zeros(0, TABLE)


@dataclass(frozen=True, eq=False)
class Start:
    """The parts of a first hand that are fixed. The table deals the rest from its own stream."""

    cards: Array  # in the record's order, UNKNOWN where they are to be dealt
    button: int = NOBODY
    stacks: Array | None = None
    hand: Hand | None = None  # in play: all but its cards is taken from it

    def check_button(self, stacks: Array) -> None:
        """Raises ConfigError if the button's seat is empty in any line of the table's stacks."""
        stacks = stacks if self.stacks is None else self.stacks
        if self.button != NOBODY and not stacks[..., self.button].all():
            raise ConfigError(f"the button must be a seat with chips, and {self.button} has none")

    def impose(self, setup: Setup, records: Array, rows: Array, stacks: Array) -> None:
        """Replaces the hands that have just been dealt at these rows, from these `stacks`."""
        given = _NO_RECORD if self.hand is None else self.hand._record
        restart(setup.rules, records, rows, stacks, self.cards, self.button, given)

    def in_place_of(self, dealt: Hand, setup: Setup, stacks: Array) -> Hand:
        """The same for one Hand."""
        self.impose(setup, dealt._record, np.zeros(1, np.int64), stacks[None])
        hand = Hand._from_record(setup, dealt._record)
        if self.hand is not None:
            hand._earlier = self.hand._earlier
        return hand
