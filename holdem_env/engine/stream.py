"""SplitMix64 random streams, each held in the `random` field of a record."""

import numpy as np

from holdem_env.engine.jit import inlined
from holdem_env.engine.state import Record

_GAMMA = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _signed(bits: np.uint64) -> int:
    return np.int64(bits)  # type: ignore[return-value]


@inlined
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def branch(stream: int, index: int) -> int:
    """An independent stream for each index."""
    return _signed(_mix(_mix(np.uint64(stream) + _GAMMA) + np.uint64(index) * _GAMMA))


@inlined
def advanced(state: int) -> int:
    """A stream's next state."""
    return _signed(np.uint64(state) + _GAMMA)


@inlined
def number_at(state: int, limit: int) -> int:
    """The uniform number in [0, limit) that a state gives, for a limit of at most 256."""
    return _signed(((_mix(np.uint64(state)) >> np.uint64(8)) * np.uint64(limit)) >> np.uint64(56))


@inlined
def fraction(record: Record) -> float:
    """The next uniform number in [0, 1) of the record's stream."""
    record.random = state = advanced(record.random)
    return _signed(_mix(np.uint64(state)) >> np.uint64(11)) / 2**53


@inlined
def below(record: Record, limit: int) -> int:
    """The next `number_at` of the record's stream."""
    record.random = state = advanced(record.random)
    return number_at(state, limit)
