"""An agent's actions in each cell of the 13 × 13 grid of starting hands."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from holdem_cli.study.strategy import Choice, choices
from holdem_env import PublicState, Range
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.cards.starting_hands import GRID, starting_hand_name
from holdem_solver.ranges.asking import Play


@dataclass(frozen=True)
class Chart:
    """A cell that the board or the range rules out is left out.

    Under a range, `weights` has each cell's mean weight. Without one, all holdings count alike.
    """

    overall: list[Choice]
    cells: dict[str, list[float]]
    weights: dict[str, float] | None = None

    @classmethod
    def of(cls, state: PublicState, play: Play, held: Range | None = None) -> Self:
        """With `held`, each holding counts by its weight in that range."""
        counted = Range(state.possible) if held is None else held
        names = np.array([starting_hand_name(cards[:2], cards[2:]) for cards in HOLDING_NAMES])
        chances, cells, means = np.transpose(list(play.values())), {}, {}
        for name in (name for row in GRID for name in row):
            if (weights := counted.weights[cell := (names == name) & state.possible]).any():
                cells[name] = np.average(chances[cell], axis=0, weights=weights).tolist()
                means[name] = float(weights.mean())
        return cls(choices(state, play, counted), cells, None if held is None else means)

    def fullness(self, name: str) -> float:
        """A cell's weight beside the heaviest's, from 0 to 1."""
        if self.weights is None:
            return float(name in self.cells)
        return self.weights.get(name, 0.0) / max(self.weights.values())
