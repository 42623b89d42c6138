"""Seeds as Gymnasium gives them, and the random numbers that a learner's opponents play by."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from holdem_env.arrays import Array
from holdem_env.earlier.records import own
from holdem_env.engine.odds import STREAM
from holdem_env.errors import ConfigError
from holdem_env.table.setup import seed_value

Seeds: TypeAlias = int | Sequence[int | None] | None  # one for all the tables, or one for each


def engine_seed(seed: Any) -> int:
    """A seed of any size as the engine's 64 bits. Those that Gymnasium draws have 128."""
    if isinstance(seed, bool) or not isinstance(seed, Integral) or int(seed) < 0:
        raise ConfigError(f"seed must be a whole number from 0 up, not {seed!r}")
    if int(seed) >> 64:
        seed = np.random.SeedSequence(int(seed)).generate_state(1, np.uint64)[0]
    return seed_value(seed)


def seeds_by_table(seed: Seeds, count: int) -> list[int | None] | None:
    """The seeds as a list if there is one for each table, and else None."""
    if not isinstance(seed, list | tuple | range | np.ndarray):
        return None
    if getattr(seed, "ndim", 1) != 1 or len(seed) != count:
        raise ConfigError(
            f"give one seed, or a list with a seed or None for each of {count} tables"
        )
    return list(seed)


@dataclass
class Draws:
    """The random numbers that tables share, but for those with a seed of their own."""

    rng: np.random.Generator
    stream: Array  # for the kernel that plays at random
    by_row: dict[int, "Draws"] = field(default_factory=dict)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, stream=own(state["stream"]))

    @classmethod
    def seeded(cls, seed: int) -> Self:
        """Those of one of the engine's seeds."""
        rng, stream = np.random.default_rng(seed % 2**64), np.zeros(1, STREAM)
        stream["random"] = rng.integers(2**63)
        return cls(rng, stream)

    def at(self, rows: Array) -> Any:
        """A generator whose `random` gives a line for each of these rows."""
        if not self.by_row:
            return self.rng
        return _ByLine([self.by_row.get(row, self).rng for row in rows.tolist()])


class _ByLine(NamedTuple):
    """Draws each line from its own generator, so that an opponent is still asked in one batch."""

    generators: list[np.random.Generator]

    def random(self, shape: int | tuple[int, ...]) -> Array:
        numbers = np.empty(shape)
        for line, generator in enumerate(self.generators):
            numbers[line] = generator.random(numbers.shape[1:])
        return numbers
