"""An agent's actions in each cell of the 13 × 13 grid of starting hands."""

from dataclasses import dataclass, replace

import numpy as np

from holdem_cli.study.spot import Spot
from holdem_cli.study.strategy import Choice, choices
from holdem_env import Agent
from holdem_env.cards.starting_hands import GRID, possible_holdings, starting_hand_name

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


def chart_of(agent: Agent, spot: Spot, samples: int = 1) -> Chart:
    pairs = possible_holdings(spot.board)
    rows = choices(agent, [spot.hand(pair) for pair in pairs], samples)
    weights = np.array([[choice.probability for choice in row] for row in rows])
    names = np.array([starting_hand_name(*pair) for pair in pairs])
    cells = {
        name: weights[names == name].mean(axis=0).tolist()
        for row in GRID
        for name in row
        if name in names
    }
    means = zip(rows[0], weights.mean(axis=0).tolist(), strict=True)
    return Chart([replace(choice, probability=mean) for choice, mean in means], cells)
