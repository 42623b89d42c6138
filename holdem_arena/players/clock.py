"""How long a guarded player may think."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from holdem_env import HoldemError
from holdem_env.files import quoted
from holdem_env.settings import Settings, suggest

Seconds = Annotated[float, Field(gt=0, le=86_400)]


class Clock(Settings):
    """Seconds for a user's agent or an outside program.

    It has `start` to load, and then a bank of `bank`, to which each hand adds `per_hand` back.
    """

    bank: Seconds = 5.0
    per_hand: Seconds = 0.5
    start: Seconds = 30.0


CLOCKS = {
    "default": Clock(),
    # The ACPC allows 7 s a hand on average, and 600 s in any one hand.
    "acpc": Clock(bank=600.0, per_hand=7.0),
}


def named_clock(name: str) -> Clock:
    """One of CLOCKS, in any letter case."""
    if (key := str(name).strip().lower()) not in CLOCKS:
        raise HoldemError(f"{quoted(name)} is no clock: {suggest(key, list(CLOCKS))}")
    return CLOCKS[key]


class TimeBank:
    """Seconds that thinking drains. Each hand, or each call, puts some back, up to `full`."""

    def __init__(self, full: float, *, per_hand: float = 0.0, per_call: float = 0.0) -> None:
        self._full, self._per_hand, self._per_call = full, per_hand, per_call
        self._left = full

    def _add(self, seconds: float) -> None:
        self._left = min(self._full, max(0.0, self._left + seconds))

    @contextmanager
    def running(self) -> Iterator[float]:
        """Gives the seconds that are left, and drains those that the `with` block takes."""
        started = time.monotonic()
        try:
            yield self._left
        finally:
            self._add(started - time.monotonic())
            self._add(self._per_call)

    def hand_over(self) -> None:
        """Puts back a hand's seconds."""
        self._add(self._per_hand)

    def fill(self) -> None:
        """Puts back all of them."""
        self._left = self._full
