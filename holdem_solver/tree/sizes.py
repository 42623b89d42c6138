"""The bets that a tree offers: sizes by street, and a cap on the raises."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

from holdem_env import ConfigError
from holdem_env.files import quoted
from holdem_env.game.view import STREET_NAMES
from holdem_env.settings import suggest, whole_number
from holdem_env.table.sizes import RaiseSize, parse_sizes, size_array
from holdem_solver.tree.nodes import Node

Sizes: TypeAlias = Sequence[float | str] | Mapping[str, Sequence[float | str]]

DEFAULT_SIZES: tuple[RaiseSize, ...] = (0.75, "max")
STREETS = STREET_NAMES[1:]
_MOST_BARE = 20  # pots. A larger number was surely meant as a percentage


def in_order(sizes: Iterable[Any]) -> tuple[RaiseSize, ...]:
    """Sizes from small to large, each once. There may be none."""
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise ConfigError(f'give sizes as a list such as [0.5, 1, "max"], not {sizes!r}')
    distinct = {parse_sizes([size])[0] for size in sizes}
    return parse_sizes(sorted(distinct, key=lambda size: size_array([size])[0])) if distinct else ()


def typed_sizes(sizes: Iterable[Any]) -> tuple[RaiseSize, ...]:
    """`in_order` for a user's sizes, which other solvers take in percent of the pot."""
    sizes = list(sizes) if isinstance(sizes, Iterator) else sizes
    ordered = in_order(sizes)
    for size in sizes:
        if not isinstance(size, str) and size > _MOST_BARE:
            raise ConfigError(
                f"a size of {size:g} would bet {size:g} pots; write {size:g}% or {size / 100:g} "
                f"for that share of the pot, or {100 * size:g}% if you mean it"
            )
    return ordered


@dataclass(frozen=True)
class Bets:
    """A tree's menu. `sizes` has a list for each of STREETS."""

    sizes: dict[str, tuple[RaiseSize, ...]]
    max_raises: int | None = None

    @classmethod
    def of(cls, sizes: Sizes, max_raises: int | None = None) -> Self:
        """From one list for all streets, or from lists by the streets' names."""
        if isinstance(sizes, Mapping):
            named = {str(street).lower(): typed_sizes(each) for street, each in sizes.items()}
        else:
            named = dict.fromkeys(STREETS, typed_sizes(sizes))
        for street in named.keys() - set(STREETS):
            remedy = suggest(street, list(STREETS))
            raise ConfigError(f"sizes: {quoted(street)} is no street to solve: {remedy}")
        return cls(
            {street: named.get(street, DEFAULT_SIZES) for street in STREETS},
            None if max_raises is None else whole_number(max_raises, 0, 1000, "max_raises"),
        )

    def __call__(self, node: Node) -> tuple[RaiseSize, ...]:
        capped = self.max_raises is not None and node.raises >= self.max_raises
        return () if capped else self.sizes[STREET_NAMES[node.street]]
