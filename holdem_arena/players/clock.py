"""How long a guarded player may think."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from holdem_env.settings import Settings

Seconds = Annotated[float, Field(gt=0, le=86_400)]


class Clock(Settings):
    """Seconds for a user's agent or an outside program.

    It has `start` to load, and then a bank of `bank`, to which each hand adds `per_hand` back.
    """

    bank: Seconds = 5.0
    per_hand: Seconds = 0.5
    start: Seconds = 30.0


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
