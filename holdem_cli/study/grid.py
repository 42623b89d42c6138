"""The 13 × 13 grid of starting hands, and an agent's actions in each cell."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from holdem_cli.study.spot import Spot
from holdem_cli.study.strategy import Choice, choices
from holdem_env import Agent, HoldemError
from holdem_env.cards.notation import CARD_NAMES, RANK_LETTERS, card_names, parse_cards

RANKS = RANK_LETTERS[::-1]
# Pairs on the diagonal, suited hands above it and offsuit hands below.
GRID = [
    [a + b if a == b else a + b + "s" if i < j else b + a + "o" for j, b in enumerate(RANKS)]
    for i, a in enumerate(RANKS)
]
_COLOURS = {"fold": "#3f6592", "check": "#2f8a5c", "call": "#2f8a5c"}
_SMALL_RAISE, _LARGE_RAISE = np.array([222, 128, 44]), np.array([134, 24, 48])


@dataclass(frozen=True)
class Chart:
    """`overall` weighs every holding alike. A cell that the board rules out is left out."""

    overall: list[Choice]
    cells: dict[str, list[float]]

    @property
    def colours(self) -> list[str]:
        """Each action's colour: a raise is the darker the larger it is."""
        raises = [choice.amount for choice in self.overall if choice.action == "raise"]

        def shade(amount: int) -> str:
            depth = raises.index(amount) / (len(raises) - 1) if len(raises) > 1 else 0.5
            mixed = _SMALL_RAISE + depth * (_LARGE_RAISE - _SMALL_RAISE)
            return "#" + bytes(mixed.astype(np.uint8)).hex()

        return [_COLOURS.get(choice.action) or shade(choice.amount) for choice in self.overall]


def cell_of(high: str, low: str) -> str:
    return high[0] + low[0] + ("" if high[0] == low[0] else "s" if high[1] == low[1] else "o")


def holdings(board: tuple[str, ...]) -> list[tuple[str, str]]:
    """Every pair of cards that is not on the board, the higher card first."""
    return list(combinations([card for card in CARD_NAMES[::-1] if card not in board], 2))


def read_holding(text: str, board: tuple[str, ...]) -> tuple[str, ...]:
    """Two cards from "AsKd", or from a cell's name such as "AKo" or "QQ"."""
    name = text.strip().upper().replace("10", "T")
    name = "".join(sorted(name[:2], key=RANKS.find)) + name[2:].lower()
    if any(name in row for row in GRID):
        for pair in holdings(board):
            if cell_of(*pair) == name:
                return pair
        raise HoldemError(f"the board leaves no {name} in the deck")
    if len(name) == 2 and set(name) <= set(RANKS):
        raise HoldemError(f"write {name}s for suited or {name}o for offsuit")
    cards = card_names(parse_cards(text))
    if len(cards) != 2:
        raise HoldemError(f"give two cards, as in AsKd or AKo, not {text!r}")
    return cards


def chart_of(agent: Agent, spot: Spot, samples: int = 1) -> Chart:
    pairs = holdings(spot.board)
    rows = choices(agent, [spot.hand(pair) for pair in pairs], samples)
    weights = np.array([[choice.probability for choice in row] for row in rows])
    names = np.array([cell_of(*pair) for pair in pairs])
    cells = {
        name: weights[names == name].mean(axis=0).tolist()
        for row in GRID
        for name in row
        if name in names
    }
    means = zip(rows[0], weights.mean(axis=0).tolist(), strict=True)
    return Chart([replace(choice, probability=mean) for choice, mean in means], cells)
