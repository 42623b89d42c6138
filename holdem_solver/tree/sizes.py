"""The bets that a tree offers: sizes by street, player and kind, and a cap on the raises."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Self, TypeAlias

from holdem_env import ConfigError
from holdem_env.files import quoted
from holdem_env.game.view import STREET_NAMES
from holdem_env.settings import suggest, whole_number
from holdem_env.table.sizes import RaiseSize, parse_sizes, size_array
from holdem_solver.tree.nodes import Node

Sizes: TypeAlias = Sequence[float | str] | Mapping[str, Sequence[float | str]]

DEFAULT_SIZES: tuple[RaiseSize, ...] = (0.75, "max")
STREETS, PLAYERS, KINDS = STREET_NAMES[1:], ("oop", "ip"), ("bet", "raise")
_MULTIPLE = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,6})?) ?[x×]")
_MOST_BARE = 20  # pots. A larger number was surely meant as a percentage


def in_order(sizes: Iterable[Any]) -> tuple[RaiseSize, ...]:
    """Sizes from small to large, each once. There may be none."""
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise ConfigError(f'give sizes as a list such as [0.5, 1, "max"], not {sizes!r}')
    distinct = {parse_sizes([size])[0] for size in sizes}
    return parse_sizes(sorted(distinct, key=lambda size: size_array([size])[0])) if distinct else ()


def _multiple(size: Any) -> float:
    """3 for "3x", and 0 for a size of another kind."""
    found = _MULTIPLE.fullmatch(size.strip().lower()) if isinstance(size, str) else None
    if found and float(found[1]) <= 1:
        raise ConfigError(f"{size!r} is no raise: a multiple of the bet is above 1, as in 2.5x")
    return float(found[1]) if found else 0.0


def read_sizes(sizes: Iterable[Any], typed: bool = True) -> tuple[Any, ...]:
    """Shares of the pot `in_order`, and then any multiples.

    If they are `typed`, a large number is refused, since other solvers take those in percent.
    """
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        return in_order(sizes)  # which says what is wrong
    sizes = list(sizes)
    shares = in_order(size for size in sizes if not _multiple(size))
    for size in sizes:
        if typed and not isinstance(size, str) and size > _MOST_BARE:
            raise ConfigError(
                f"a size of {size:g} would bet {size:g} pots; write {size:g}% or {size / 100:g} "
                f"for that share of the pot, or {100 * size:g}% if you mean it"
            )
    return *shares, *(f"{each:.12g}x" for each in sorted(set(map(_multiple, sizes)) - {0}))


def _words(key: object) -> set[str]:
    """Those of a key of the sizes, which is for the decisions that all of them describe."""
    words = {word.removesuffix("s") for word in re.findall(r"[^\s_,-]+", str(key).lower())} - {
        "all"
    }
    for word in words.difference(STREETS, PLAYERS, KINDS):
        remedy = suggest(word, [*STREETS, *PLAYERS, *KINDS])
        raise ConfigError(f"sizes: {quoted(word)} is no street to solve, player or kind: {remedy}")
    if any(len(words.intersection(group)) > 1 for group in (STREETS, PLAYERS, KINDS)):
        raise ConfigError(f"sizes: {quoted(key)} may name one street, one player and one kind")
    return words


@dataclass(frozen=True)
class Bets:
    """A tree's menu. `sizes` has a list for each of STREETS, for the first player's bets.

    It has more under keys such as "river ip raise", where those differ from their street's.
    """

    sizes: dict[str, tuple[Any, ...]]
    max_raises: int | None = None

    @classmethod
    def of(cls, sizes: Sizes, max_raises: int | None = None, typed: bool = True) -> Self:
        """From one list for all, or from lists by keys: see `solve`."""
        given = sizes.items() if isinstance(sizes, Mapping) else [("all", sizes)]
        lists = [(set(), DEFAULT_SIZES), *((_words(k), read_sizes(v, typed)) for k, v in given)]
        lists.sort(key=lambda each: len(each[0]))
        found: dict[str, tuple[Any, ...]] = {}
        for words in product(STREETS, PLAYERS, KINDS):
            *_, own = (each for key, each in lists if key <= set(words))
            if own != found.setdefault(words[0], own):
                found[" ".join(words)] = own
        most = None if max_raises is None else whole_number(max_raises, 0, 1000, "max_raises")
        return cls(found, most)

    @cached_property
    def has_multiples(self) -> bool:
        """Whether any size is one such as "3x"."""
        return any(_multiple(size) for sizes in self.sizes.values() for size in sizes)

    @property
    def shares(self) -> tuple[RaiseSize, ...]:
        """All the other sizes."""
        return in_order(s for sizes in self.sizes.values() for s in sizes if not _multiple(s))

    def __call__(self, node: Node) -> tuple[RaiseSize, ...]:
        if self.max_raises is not None and node.raises >= self.max_raises:
            return ()
        sizes = self.sizes[street := STREET_NAMES[node.street]]
        if len(self.sizes) == len(STREETS) and not self.has_multiples:
            return sizes
        bet, pot = max(node.hand.bets), node.hand.pot + node.hand.legal.call_amount
        sizes = self.sizes.get(f"{street} {PLAYERS[node.player or 0]} {KINDS[bet > 0]}", sizes)
        shares = ((times - 1) * bet / pot if (times := _multiple(s)) else s for s in sizes)
        return in_order(filter(None, shares))  # there is no multiple of no bet
