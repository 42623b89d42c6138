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
_PLAIN = str.maketrans("♣♦♥♠–—−;", SUIT_LETTERS + "---,", "\ufeff")
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # keeps every place
_RANK, _SUIT = "(?:10|[2-9tjqka])", "[cdhs]"
_HAND = rf"(?:{_RANK} ?{_SUIT} ?{_RANK} ?{_SUIT}|{_RANK} ?{_RANK}(?: ?[so])?)"
_PART = re.compile(
    r"(?:(?P<all>any|all|random|100 ?%)"
    rf"|(?P<first>{_HAND})(?: ?(?P<plus>\+)| ?- ?(?P<last>{_HAND}))?)"
    r"(?: ?: ?(?P<weight>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)(?P<percent> ?%)?)?"
    r"(?! ?[-+:%])(?: ?,[ ,]*| |$|(?=\[))"
    r"|\[ ?(?P<closing>/)? ?(?P<bracket>[0-9]+(?:[.,][0-9]+)?) ?%? ?\][ ,]*"
)
_DECIMAL_COMMA = re.compile(r"0,[0-9]+(?= ?,| |$)")
_HOW = "write parts such as QQ+, JJ-88, A5s-A2s, AKo, AhKh or KQs:0.5, with commas between"
_BRACKETS = "brackets give one percentage to all that they enclose, as in [25]AJs,KQo[/25]"


class _Hand(NamedTuple):
    """A starting hand. `kind` is "s" (suited), "o" (offsuit), "" (any) or the two cards' suits."""

    high: int
    low: int
    kind: str

    def __str__(self) -> str:
        one, other = tuple(self.kind) if len(self.kind) == 2 else ("", self.kind)
        return RANK_LETTERS[self.high] + one + RANK_LETTERS[self.low] + other


@cache
def _holdings_of(hand: _Hand) -> Array:
    if len(hand.kind) == 2:
        return holding_index(np.array([parse_cards(str(hand))]))
    ranks, suited = HOLDINGS // 4, HOLDINGS[:, 0] % 4 == HOLDINGS[:, 1] % 4
    of_kind = {"s": suited, "o": ~suited, "": True}[hand.kind]
    return np.flatnonzero((ranks == (hand.low, hand.high)).all(axis=1) & of_kind)


def _read_hand(text: str) -> _Hand:
    text = text.replace("10", "t").replace(" ", "")
    if len(text) == 4:
        low, high = sorted(parse_cards(text))
        if low == high:
            raise HoldemError("it has the same card twice")
        return _Hand(high // 4, low // 4, SUIT_LETTERS[high % 4] + SUIT_LETTERS[low % 4])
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


def _top(hand: _Hand) -> _Hand:
    """Where a plus leads: to aces from a pair, and else to the highest kicker."""
    if hand.high == hand.low:
        return _Hand(_ACE, _ACE, hand.kind)
    if hand.low + 1 == hand.high < _ACE:
        raise HoldemError(
            f"programs differ on a connector with a plus; write {hand} for that hand alone, or "
            f"{_Hand(_ACE, _ACE - 1, hand.kind)}-{hand} for the higher connectors too"
        )
    return hand._replace(low=hand.high - 1)


def _holdings(part: re.Match[str]) -> Array:
    if part["all"]:
        return np.arange(len(HOLDINGS))
    first = _read_hand(part["first"])
    last = _top(first) if part["plus"] else _read_hand(part["last"] or part["first"])
    return np.concatenate([_holdings_of(hand) for hand in _run(first, last)])


def _weight(part: re.Match[str]) -> float:
    written = (part["weight"] or part["bracket"] or "1").replace(",", ".")
    weight = float(written) / (100 if part["percent"] or part["bracket"] else 1)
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
    group = None  # the weight of the brackets that are open
    while at < len(typed):
        if (part := _PART.match(lowered, at)) is None:
            fault = typed[at:].split(",")[0].strip()
            raise HoldemError(f"cannot read {quoted(fault, 30)} in the range: {_HOW}")
        try:
            weight = _weight(part)
            if part["bracket"] and group == (weight if part["closing"] else None):
                group = None if part["closing"] else weight
            elif part["bracket"] or (part["weight"] and group is not None):
                raise HoldemError(_BRACKETS)
            else:
                weights[_holdings(part)] = weight if group is None else group
        except HoldemError as error:
            fault = typed[at : part.end()].strip(" ,")
            raise HoldemError(f"cannot read {quoted(fault, 30)} in the range: {error}") from None
        at = part.end()
    if group is not None:
        raise HoldemError(f"the range ends before [/{100 * group:g}]: {_BRACKETS}")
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
