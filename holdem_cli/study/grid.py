"""An agent's actions in each cell of the 13 × 13 grid of starting hands, and their colours."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple, Self

import numpy as np

from holdem_cli.study.decision import Choice, choices
from holdem_env import PublicState, Range
from holdem_env.arrays import Array
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.cards.starting_hands import GRID, starting_hand_name
from holdem_solver.ranges.asking import Play

# Few, and far enough apart that each can be found in the legend.
_COLOURS = {"fold": "#3f6592", "check": "#2f8a5c", "call": "#2f8a5c"}
# From the smallest raise to the largest, each with the number of sizes from which it is used.
_RAISE_COLOURS = {
    "#ab930c": 6,  # gold
    "#e67a1e": 3,  # orange
    "#77501c": 8,  # brown
    "#cc3328": 1,  # red
    "#de62a6": 5,  # pink
    "#8a3fc8": 4,  # purple
    "#701230": 2,  # maroon
    "#1f1c29": 7,  # black
}
_UNSEEN = 0.005  # the actions that are left out fill at most this much of any cell


class Figures(NamedTuple):
    """A figure for each cell, and what they all are."""

    meaning: str
    cells: dict[str, str]


def cell_means(by_holding: Mapping[str, float], held: Range) -> dict[str, float]:
    """Each cell's mean of a figure, over its holdings in the range."""
    found = defaultdict[str, list[tuple[float, float]]](list)
    for name in (name for name in by_holding if name in held):
        found[starting_hand_name(name[:2], name[2:])].append((by_holding[name], held[name]))
    columns = {cell: np.transpose(pairs) for cell, pairs in found.items()}
    return {cell: float(np.average(each[0], weights=each[1])) for cell, each in columns.items()}


@dataclass(frozen=True)
class Chart:
    """A cell that the board or the range rules out is left out.

    Under a range, `weights` has each cell's mean weight. Without one, all holdings count alike.
    """

    overall: list[Choice]
    cells: dict[str, list[float]]
    weights: dict[str, float] | None = None
    figures: Figures | None = None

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


@dataclass(frozen=True)
class Band:
    """An action, or neighbouring raise sizes, in one colour. `cells` has its chance in each.

    Where there are several bands of raises, each has a `letter`, which reads without colour.
    """

    action: str
    legend: str
    colour: str
    letter: str
    cells: dict[str, float]


def _played(chances: Array) -> list[int]:
    """The actions that can be seen in some cell, from the chances by cell and action."""
    peaks = chances.max(axis=0)
    rising = np.argsort(peaks)
    return sorted(rising[peaks[rising].cumsum() > _UNSEEN].tolist())


def _pooled(sizes: list[int], shares: Array, most: int) -> list[list[int]]:
    """Joins the rarest neighbours among the raises until at most so many groups are left."""
    groups, totals = [[size] for size in sizes], shares[sizes]
    while len(groups) > most:
        first = int(np.argmin(totals[:-1] + totals[1:]))
        groups[first] += groups.pop(first + 1)
        totals[first] += totals[first + 1]
        totals = np.delete(totals, first + 1)
    return groups


def _legend(choices: list[Choice]) -> str:
    label, share = choices[0].label, sum(choice.probability for choice in choices)
    if len(choices) > 1:
        label += f"-{choices[-1].amount:,} ({len(choices):,} sizes)"
    return f"{label}  {share:.1%}"


def bands_of(chart: Chart) -> list[Band]:
    """The actions that the chart shows, in their order. An all-in is never pooled."""
    choices, chances = chart.overall, np.array(list(chart.cells.values()))
    played = _played(chances)
    passive = [[n] for n in played if choices[n].action != "raise"]
    all_in = [[n] for n in played if choices[n].label.startswith("all-in")]
    sizes = [n for n in played if [n] not in passive + all_in]
    # By the cells, as a size that few holdings of a range use may still fill theirs.
    raises = _pooled(sizes, chances.sum(axis=0), len(_RAISE_COLOURS) - len(all_in)) + all_in
    colours = [_COLOURS[choices[n].action] for (n,) in passive]
    colours += [colour for colour, least in _RAISE_COLOURS.items() if least <= len(raises)]
    letters = [""] * len(passive) + (list(ascii_lowercase) if len(raises) > 1 else [""])
    return [
        Band(
            choices[group[0]].action,
            _legend([choices[n] for n in group]),
            colour,
            letter,
            dict(zip(chart.cells, chances[:, group].sum(axis=1).tolist(), strict=True)),
        )
        for group, colour, letter in zip(passive + raises, colours, letters, strict=False)
    ]
