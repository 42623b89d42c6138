"""An agent's actions in each cell of the 13 × 13 grid of starting hands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from holdem_cli.study.spot import Spot
from holdem_cli.study.strategy import Choice, choices
from holdem_env import Agent, Range
from holdem_env.cards.starting_hands import GRID, possible_holdings, starting_hand_name


@dataclass(frozen=True)
class Chart:
    """A cell that the board or the range rules out is left out.

    Under a range, `weights` has each cell's mean weight. Without one, all holdings count alike.
    """

    overall: list[Choice]
    cells: dict[str, list[float]]
    weights: dict[str, float] | None = None

    @classmethod
    def of(
        cls,
        actions: Sequence[Choice],
        holdings: Mapping[str, Sequence[float]],
        board: Sequence[str],
        held: Range | None = None,
    ) -> Self:
        """From the chances of the actions with each holding, named as in "AsKd"."""
        chances = np.array(list(holdings.values()))
        weights = np.array([1.0 if held is None else held.get(cards, 0.0) for cards in holdings])
        names = np.array([starting_hand_name(cards[:2], cards[2:]) for cards in holdings])
        parts = {name: weights * (names == name) for row in GRID for name in row}
        cells = {name: (w @ chances / w.sum()).tolist() for name, w in parts.items() if w.any()}
        means = zip(actions, (weights @ chances / weights.sum()).tolist(), strict=True)
        counts = Counter(starting_hand_name(*pair) for pair in possible_holdings(board))
        return cls(
            [replace(choice, probability=mean) for choice, mean in means],
            cells,
            None if held is None else {n: float(parts[n].sum() / counts[n]) for n in cells},
        )

    def fullness(self, name: str) -> float:
        """A cell's weight beside the heaviest's, from 0 to 1."""
        if self.weights is None:
            return float(name in self.cells)
        return self.weights.get(name, 0.0) / max(self.weights.values())


def chart_of(agent: Agent, spot: Spot, samples: int = 1, held: Range | None = None) -> Chart:
    """With `held`, each holding counts by its weight in that range."""
    holdings = Range("any").without(spot.board) if held is None else held
    rows = choices(agent, [spot.hand(cards) for cards in holdings], samples)
    chances = ([choice.probability for choice in row] for row in rows)
    return Chart.of(rows[0], dict(zip(holdings, chances, strict=True)), spot.board, held)
