"""The 169 starting hands by name, such as "QQ", "AKs" and "72o", and the holdings of each."""

from collections.abc import Collection
from itertools import combinations

from holdem_env.cards.notation import CARD_NAMES, RANK_LETTERS, card_names, parse_cards
from holdem_env.errors import HoldemError
from holdem_env.files import quoted

_RANKS = RANK_LETTERS[::-1]
# As charts draw them: pairs on the diagonal, suited hands above it and offsuit hands below.
GRID = [
    [a + b if a == b else a + b + "s" if i < j else b + a + "o" for j, b in enumerate(_RANKS)]
    for i, a in enumerate(_RANKS)
]


def starting_hand_name(high: str, low: str) -> str:
    """The name for two cards, the higher first."""
    return high[0] + low[0] + ("" if high[0] == low[0] else "s" if high[1] == low[1] else "o")


def read_holding(text: str, board: Collection[str] = ()) -> tuple[str, ...]:
    """Two cards from "AsKd", or the first that the board leaves of a starting hand like "AKo"."""
    name = text.strip().upper().replace("10", "T")
    name = "".join(sorted(name[:2], key=_RANKS.find)) + name[2:].lower()
    if any(name in row for row in GRID):
        for pair in combinations([card for card in CARD_NAMES[::-1] if card not in board], 2):
            if starting_hand_name(*pair) == name:
                return pair
        raise HoldemError(f"the board leaves no {name} in the deck")
    if len(name) == 2 and set(name) <= set(_RANKS):
        raise HoldemError(f"write {name}s for suited or {name}o for offsuit")
    cards = card_names(parse_cards(text))
    if len(cards) != 2:
        raise HoldemError(f"give two cards, as in AsKd or AKo, not {quoted(text)}")
    return cards
