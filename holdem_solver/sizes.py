"""The bets that a tree offers: sizes by street, and a cap on the raises."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

from holdem_env.errors import ConfigError
from holdem_env.files import quoted
from holdem_env.game.view import STREET_NAMES
from holdem_env.settings import suggest, whole_number
from holdem_env.table.sizes import RaiseSize, parse_sizes, size_array
from holdem_solver.tree import Node

Sizes: TypeAlias = Sequence[float | str] | Mapping[str, Sequence[float | str]]

DEFAULT_SIZES: tuple[RaiseSize, ...] = (0.75, "max")
STREETS = STREET_NAMES[1:]


def in_order(sizes: Iterable[Any]) -> tuple[RaiseSize, ...]:
    """Sizes from small to large, each once. There may be none."""
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise ConfigError(f'give sizes as a list such as [0.5, 1, "max"], not {sizes!r}')
    distinct = {parse_sizes([size])[0] for size in sizes}
    return parse_sizes(sorted(distinct, key=lambda size: size_array([size])[0])) if distinct else ()


@dataclass(frozen=True)
class Bets:
    """A tree's menu. `sizes` has a list for each of STREETS."""

    sizes: dict[str, tuple[RaiseSize, ...]]
    max_raises: int | None = None

    @classmethod
    def of(cls, sizes: Sizes, max_raises: int | None = None) -> Self:
        """From one list for all streets, or from lists by the streets' names."""
        given = sizes if isinstance(sizes, Mapping) else dict.fromkeys(STREETS, sizes)
        named = {str(street).lower(): each for street, each in given.items()}
        for street in named.keys() - set(STREETS):
            remedy = suggest(street, list(STREETS))
            raise ConfigError(f"sizes: {quoted(street)} is no street to solve: {remedy}")
        return cls(
            {street: in_order(named.get(street, DEFAULT_SIZES)) for street in STREETS},
            None if max_raises is None else whole_number(max_raises, 0, 1000, "max_raises"),
        )

    def __call__(self, node: Node) -> tuple[RaiseSize, ...]:
        capped = self.max_raises is not None and node.raises >= self.max_raises
        return () if capped else self.sizes[STREET_NAMES[node.street]]
