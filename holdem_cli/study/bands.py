"""The colours of a chart: few and far enough apart that each can be found in the legend."""

from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from holdem_cli.study.grid import Chart
from holdem_cli.study.strategy import Choice
from holdem_env.arrays import Array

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
