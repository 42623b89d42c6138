"""The report's chart of winnings over time. Its curves stretch with the page, its labels do not."""

import math
from typing import Any

from holdem_arena.reports.tournament import labels
from holdem_arena.tournament.results import TournamentResult

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_PENS = [
    {"stroke": colour, "stroke-dasharray": dashes}
    for dashes in ("none", "6 4")
    for colour in _COLOURS
]
_GREY_PEN = {"stroke": "#c4cad1"}  # for all those beyond the pens that can be told apart


def _ticks(low: float, high: float, steps: int) -> list[float]:
    """Round values that span the range in about so many steps."""
    rough = (high - low or steps) / steps
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= rough)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _short(tick: float) -> str:
    """As in 500, 20k or 1.5M."""
    for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(tick) >= size:
            return f"{tick / size:g}{letter}"
    return f"{tick:g}"


def winnings_chart(result: TournamentResult) -> dict[str, Any]:
    """What the template draws, with places in percent of the chart's width and height."""
    values = [0.0, *(value for curve in result.winnings for value in curve)]
    levels, end = _ticks(min(values), max(values), 6), result.played[-1]

    def x(played: float) -> str:
        return f"{100 * played / end:.2f}"

    def y(won: float) -> str:
        return f"{100 * (levels[-1] - won) / (levels[-1] - levels[0]):.2f}"

    curves = []
    for turn, number in enumerate(result.order):
        curve = [(0, 0.0), *zip(result.played, result.winnings[number], strict=True)]
        points = " ".join(f"{x(played)},{y(won)}" for played, won in curve)
        pen = _PENS[turn] if turn < len(_PENS) else _GREY_PEN
        curves.append((pen, points, result.players[number].name))
    legend = list(zip(_PENS, labels(result), strict=False))
    if rest := len(result.players) - len(legend):
        legend.append((_GREY_PEN, f"{rest} more"))
    if result.format == "freeze-out":
        caption = "Prizes won, by the number of games played."
    else:
        caption = "Big blinds won, corrected for luck, by the number of hands played."
    return {
        "caption": caption,
        "margin": 1 + max(len(_short(level)) for level in levels),
        "levels": [(y(level), _short(level)) for level in levels],
        "ticks": [(x(n), _short(n)) for n in _ticks(0, end, 5) if n <= end and n == int(n)],
        "curves": curves,
        "legend": legend,
    }
