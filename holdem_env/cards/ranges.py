"""Range: the hole cards that a player may have, and how likely each pair of them is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS, HOLDINGS, holding_index
from holdem_env.cards.notation import Cards, card_names, parse_cards
from holdem_env.cards.range_notation import HOLDING_NAMES, read_range, write_range
from holdem_env.cards.sets import card_sets
from holdem_env.errors import HoldemError
from holdem_env.files import quoted

RangeLike: TypeAlias = "Range | str | Mapping[str, float] | Array"

_PLACES = {name: place for place, name in enumerate(HOLDING_NAMES)}
_DRAWS_AT_ONCE = 20_000
_MOST_DRAWS_A_DEAL = 2000


def _place(holding: Any) -> int:
    if isinstance(holding, str) and holding in _PLACES:
        return _PLACES[holding]
    cards = parse_cards(holding)
    if len(cards) != 2 or cards[0] == cards[1]:
        raise HoldemError(f"a holding is two different cards, as in AsKd, not {quoted(holding)}")
    return int(holding_index(np.array(cards)))


def _weights_of(given: Any) -> Array:
    if isinstance(given, str):
        return read_range(given)
    if isinstance(given, Range):
        return given.weights
    places = [_place(holding) for holding in given] if isinstance(given, Mapping) else None
    try:
        values = np.array(given if places is None else list(given.values()), np.float64)
    except (TypeError, ValueError):
        values = np.empty((0, 0))
    if values.shape != (len(HOLDINGS if places is None else places),):
        raise HoldemError(
            "a range is a text such as 'QQ+,AKs', a dict of weights by holding, or "
            f"{len(HOLDINGS):,} weights"
        )
    weights = np.zeros(len(HOLDINGS))
    weights[slice(None) if places is None else places] = values
    for place in np.flatnonzero(~((weights >= 0) & (weights <= 1))):
        raise HoldemError(f"{HOLDING_NAMES[place]} has the weight {weights[place]}; give 0 to 1")
    return weights


class Range(Mapping[str, float]):
    """The holdings (pairs of hole cards) that a player may have, each with a weight from 0 to 1.

    It reads the usual notation, in any letter case and spacing, and `str` writes it with weights to
    three decimals. It is a read-only mapping from each holding in it to its weight.

    >>> hands = Range("qq+, AKs, A5s-A4s:0.5")
    >>> str(hands), len(hands), hands.combos, hands["5h Ah"], "AhKd" in hands
    ('QQ+,AKs,A5s-A4s:0.5', 30, 26.0, 0.5, False)

    Args:
        holdings: A text, a dict such as {"AsKd": 0.5}, or an array like `weights`.

    Raises:
        HoldemError: A part cannot be read, which the message names, or the range is empty.
    """

    __slots__ = ("_weights",)

    def __init__(self, holdings: RangeLike) -> None:
        self._weights = _weights_of(holdings)
        self._weights.flags.writeable = False
        if not self._weights.any():
            typed = f" {quoted(holdings)}" if isinstance(holdings, str) else ""
            raise HoldemError(
                f"the range{typed} is empty; give a holding a weight above 0, as in 'QQ+,AKs'"
            )

    @property
    def weights(self) -> Array:
        """All 1,326 weights, in the order of `itertools.combinations(range(52), 2)`."""
        return self._weights

    @property
    def combos(self) -> float:
        """The sum of the weights: how many holdings it comes to."""
        return float(self._weights.sum())

    def without(self, cards: Cards) -> "Range":
        """The range less the holdings that use any of these cards, such as a board's."""
        numbers = parse_cards(cards)
        left = self._weights * (HOLDING_SETS & card_sets(np.unique(numbers)) == 0)
        if not left.any():
            held = HOLDINGS[self._weights > 0]
            blocking = " ".join(card_names(card for card in numbers if card in held))
            raise HoldemError(
                f"the board rules out the whole range {quoted(self)}: each of its holdings "
                f"needs one of {blocking}"
            )
        return Range(left)

    def __getitem__(self, holding: Cards) -> float:
        if not (weight := self._weights[_place(holding)]):
            raise KeyError(holding)
        return float(weight)

    def __iter__(self) -> Iterator[str]:
        return (HOLDING_NAMES[place] for place in np.flatnonzero(self._weights)[::-1])

    def __len__(self) -> int:
        return int(np.count_nonzero(self._weights))

    def __hash__(self) -> int:
        return hash(tuple(self._weights.tolist()))

    def text(self) -> str:
        """As `str`, with the weights exact."""
        return write_range(self._weights)

    def __str__(self) -> str:
        weights = self._weights.round(3)
        # One whose every weight would round to 0 is the same range when it is scaled up.
        return write_range(
            weights if weights.any() else (self._weights / self._weights.max()).round(3)
        )

    def __repr__(self) -> str:
        return f"Range({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Range, (self.text(),)


def deal_from(ranges: Sequence[Range], count: int, rng: np.random.Generator) -> Array:
    """(count, players, 2): hole cards drawn by the ranges' weights, given that none clash."""
    chances = [each.weights / each.combos for each in ranges]
    size, deals, found = min(2 * count + 100, _DRAWS_AT_ONCE), [], 0
    while found < count:
        drawn = np.stack([rng.choice(len(HOLDINGS), size, p=p) for p in chances], axis=1)
        cards = np.bitwise_count(np.bitwise_or.reduce(HOLDING_SETS[drawn], axis=1))
        deals.append(drawn[cards == 2 * len(ranges)])
        found += len(deals[-1])
        if len(deals) * size > _MOST_DRAWS_A_DEAL * (found + 100):
            raise HoldemError(
                "these ranges nearly always need the same cards, so they cannot be dealt together"
            )
    return HOLDINGS[np.concatenate(deals)[:count]]
