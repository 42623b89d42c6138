"""The limit on a hand's length, for tables whose rules set none."""

import itertools
from collections.abc import Callable, Iterator

from holdem_env.errors import HoldemError

MAX_ACTIONS = 20_000


def turns_until(done: Callable[[], bool]) -> Iterator[int]:
    """Counts the actions of a hand, or of hands that move in step, and raises past the limit."""
    for turn in itertools.count():
        if done():
            return
        if turn == MAX_ACTIONS:
            raise HoldemError(
                f"a hand has not ended after {MAX_ACTIONS:,} actions, as the agents keep raising "
                "each other; give the table a max_raises, or smaller stacks"
            )
        yield turn
