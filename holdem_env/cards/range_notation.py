"""Ranges as players write them, such as "QQ+, A5s-A2s, AKo, AhKh:0.5", to weights and back.

Weights are an array with an entry for each of HOLDINGS.
"""

import re
import string
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS, holding_index
from holdem_env.cards.notation import CARD_NAMES, RANK_LETTERS, SUIT_LETTERS, parse_cards
from holdem_env.errors import HoldemError
from holdem_env.files import quoted

MAX_CHARACTERS = 100_000
HOLDING_NAMES = tuple(CARD_NAMES[high] + CARD_NAMES[low] for low, high in HOLDINGS)

_ACE = len(RANK_LETTERS) - 1
_PLAIN = str.maketrans("♣♦♥♠–—−;", SUIT_LETTERS + "---,")
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # keeps every place
_RANK, _SUIT = "(?:10|[2-9tjqka])", "[cdhs]"
_HAND = rf"{_RANK} ?{_RANK}(?: ?[so])?"
_PART = re.compile(
    rf"(?:(?P<all>any|all|random|100 ?%)|(?P<cards>{_RANK} ?{_SUIT} ?{_RANK} ?{_SUIT})"
    rf"|(?P<first>{_HAND})(?: ?(?P<plus>\+)| ?- ?(?P<last>{_HAND}))?)"
    r"(?: ?: ?(?P<weight>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)(?P<percent> ?%)?)?"
    r"(?! ?[-+:%])(?: ?,[ ,]*| |$)"
)
_DECIMAL_COMMA = re.compile(r"0,[0-9]+(?= ?,| |$)")
_HOW = "write parts such as QQ+, JJ-88, A5s-A2s, AKo, AhKh or KQs:0.5, with commas between"


class _Hand(NamedTuple):
    """A starting hand. `kind` is "s" for suited, "o" for offsuit, or "" for a pair or both."""

    high: int
    low: int
    kind: str

    def __str__(self) -> str:
        return RANK_LETTERS[self.high] + RANK_LETTERS[self.low] + self.kind


@cache
def _holdings_of(hand: _Hand) -> Array:
    ranks, suited = HOLDINGS // 4, HOLDINGS[:, 0] % 4 == HOLDINGS[:, 1] % 4
    of_kind = {"s": suited, "o": ~suited, "": True}[hand.kind]
    return np.flatnonzero((ranks == (hand.low, hand.high)).all(axis=1) & of_kind)


def _read_hand(text: str) -> _Hand:
    text = text.replace("10", "t").replace(" ", "")
    low, high = sorted(map(RANK_LETTERS.index, text[:2].upper()))
    if low == high and text[2:]:
        raise HoldemError("a pair takes no s or o")
    return _Hand(high, low, text[2:])


def _run(one: _Hand, other: _Hand) -> list[_Hand]:
    """The hands from one to the other: with the same high card, or with the same gap."""
    bottom, top = sorted((one, other))
    gaps = {hand.high - hand.low for hand in (one, other)}
    lows = range(bottom.low, top.low + 1)
    if one.kind == other.kind and len(gaps) == 1:
        return [_Hand(low + top.high - top.low, low, top.kind) for low in lows]
    if one.kind == other.kind and one.high == other.high and 0 not in gaps:
        return [_Hand(top.high, low, top.kind) for low in lows]
    raise HoldemError(
        "a dash joins two pairs, or hands of one kind with the same high card (A5s-A2s) or the "
        "same gap (T9s-54s)"
    )


def _holdings(part: re.Match[str]) -> Array:
    if part["all"]:
        return np.arange(len(HOLDINGS))
    if part["cards"]:
        if len(set(cards := parse_cards(part["cards"]))) < 2:
            raise HoldemError("it has the same card twice")
        return holding_index(np.array([cards]))
    first = last = _read_hand(part["first"])
    if part["last"]:
        last = _read_hand(part["last"])
    elif part["plus"]:
        pair = first.high == first.low
        last = _Hand(_ACE, _ACE, "") if pair else first._replace(low=first.high - 1)
    return np.concatenate([_holdings_of(hand) for hand in _run(first, last)])


def _weight(part: re.Match[str]) -> float:
    weight = float(part["weight"] or 1) / (100 if part["percent"] else 1)
    if weight > 1:
        raise HoldemError("a weight is from 0 to 1, or a percentage such as 50%")
    if part["weight"] and _DECIMAL_COMMA.match(part.string, part.start("weight")):
        raise HoldemError("write a weight with a point, as in 0.25, or put a space after the comma")
    return weight


def read_range(text: str) -> Array:
    """The weights that a text gives. A later part overrides an earlier one."""
    if len(text) > MAX_CHARACTERS:
        raise HoldemError(f"a range has at most {MAX_CHARACTERS:,} characters")
    typed = " ".join(text.translate(_PLAIN).split()).strip(" ,")
    lowered, weights, at = typed.translate(_LOWER), np.zeros(len(HOLDINGS)), 0
    while at < len(typed):
        if (part := _PART.match(lowered, at)) is None:
            fault = typed[at:].split(",")[0].strip()
            raise HoldemError(f"cannot read {quoted(fault, 30)} in the range: {_HOW}")
        try:
            weights[_holdings(part)] = _weight(part)
        except HoldemError as error:
            fault = typed[at : part.end()].strip(" ,")
            raise HoldemError(f"cannot read {quoted(fault, 30)} in the range: {error}") from None
        at = part.end()
    return weights


def _ladders() -> Iterator[list[_Hand]]:
    """The lists along which + and - run, each from its top."""
    yield [_Hand(rank, rank, "") for rank in range(_ACE, -1, -1)]
    for high in range(_ACE, 0, -1):
        for kind in "so":
            yield [_Hand(high, low, kind) for low in range(high - 1, -1, -1)]


def _parts(weights: Array) -> Iterator[tuple[str, float]]:
    def shared_weight(hand: _Hand) -> float | None:
        first, *others = set(weights[_holdings_of(hand)].tolist())
        return None if others else first

    for ladder in _ladders():
        for weight, group in groupby(ladder, shared_weight):
            top, *rest = hands = list(group)
            if weight is None:
                for index in np.concatenate([_holdings_of(hand)[::-1] for hand in hands]):
                    yield HOLDING_NAMES[index], float(weights[index])
            elif rest:
                yield f"{rest[-1]}+" if top == ladder[0] else f"{top}-{rest[-1]}", weight
            else:
                yield str(top), weight


def write_range(weights: Array) -> str:
    """A short text that `read_range` turns into exactly these weights."""
    return ",".join(
        name if weight == 1 else f"{name}:{weight!r}" for name, weight in _parts(weights) if weight
    )
