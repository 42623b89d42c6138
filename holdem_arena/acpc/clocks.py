"""The clocks that a dealer offers by name."""

from holdem_arena.players.clock import Clock
from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.settings import suggest

CLOCKS = {
    "default": Clock(),
    # The competition allows 7 s a hand on average, and 600 s in any one hand.
    "acpc": Clock(bank=600.0, per_hand=7.0),
}


def named_clock(name: str) -> Clock:
    """One of CLOCKS, in any letter case."""
    if (key := str(name).strip().lower()) not in CLOCKS:
        raise HoldemError(f"{quoted(name)} is no clock: {suggest(key, list(CLOCKS))}")
    return CLOCKS[key]
