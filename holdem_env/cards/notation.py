"""Cards as text ("As") and as numbers (4 * rank + suit: 2c is 0 and As is 51)."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import TypeAlias

from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError

RANK_LETTERS = "23456789TJQKA"
SUIT_LETTERS = "cdhs"
CARD_NAMES = tuple(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS)

Cards: TypeAlias = str | Iterable[str | int]

_NUMBERS = {name.lower(): number for number, name in enumerate(CARD_NAMES)}
_SYMBOLS = str.maketrans("♣♦♥♠", SUIT_LETTERS)


def parse_cards(cards: Cards, allow_unknown: bool = False) -> list[int]:
    """Card numbers from "AsKd", "as 10d", ["As", "Kd"] or numbers; "??" is an unknown card."""
    if not isinstance(cards, Iterable):
        raise HoldemError(f"{cards!r} is not a list of cards; write them as in 'AsKd'")
    numbers = []
    for item in [cards] if isinstance(cards, str) else cards:
        if isinstance(item, Integral) and 0 <= int(item) < 52:
            numbers.append(int(item))
            continue
        text = re.sub(r"[\s,]", "", str(item)).lower().replace("10", "t").translate(_SYMBOLS)
        for name in (text[at : at + 2] for at in range(0, len(text), 2)):
            if name not in _NUMBERS and not (allow_unknown and name == "??"):
                raise HoldemError(
                    f"{name!r} is not a card: write a rank ({RANK_LETTERS}) and a suit "
                    f"({SUIT_LETTERS}) as in 'As', or a number from 0 to 51"
                )
            numbers.append(_NUMBERS.get(name, UNKNOWN))
    return numbers


def card_names(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(CARD_NAMES[card] for card in cards)


def require_distinct(cards: Iterable[int]) -> None:
    seen = set()
    for card in cards:
        if card in seen and card != UNKNOWN:
            raise HoldemError(f"{CARD_NAMES[card]} is given twice, and the deck has only one")
        seen.add(card)
