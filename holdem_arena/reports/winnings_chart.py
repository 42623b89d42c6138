"""The report's chart of winnings over time. Its curves stretch with the page, its labels do not."""

import math

from holdem_arena.reports.html_table import escaped
from holdem_arena.reports.tournament import labels
from holdem_arena.tournament.results import TournamentResult

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_PENS = [
    f'stroke="{colour}" stroke-dasharray="{dashes}"'
    for dashes in ("none", "6 4")
    for colour in _COLOURS
]
_GREY_PEN = 'stroke="#c4cad1"'  # for all those beyond the pens that can be told apart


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


def _key(pen: str, label: str) -> str:
    swatch = f'<svg viewBox="0 0 26 10"><polyline {pen} points="0,5 26,5"/></svg>'
    return f'<span class="key">{swatch}{escaped(label)}</span>'


def winnings_chart(result: TournamentResult) -> str:
    """The title, the chart and its legend."""
    values = [0.0, *(value for curve in result.winnings for value in curve)]
    levels, end = _ticks(min(values), max(values), 6), result.played[-1]

    def x(played: float) -> str:
        return f"{100 * played / end:.2f}"

    def y(won: float) -> str:
        return f"{100 * (levels[-1] - won) / (levels[-1] - levels[0]):.2f}"

    axes, curves = [], []
    for level in levels:
        ink = "#e4e8ec" if level else "#8c959f"
        axes.append(f'<line x2="100%" y1="{y(level)}%" y2="{y(level)}%" stroke="{ink}"/>')
        axes.append(f'<text x="-6" y="{y(level)}%" dy="4" text-anchor="end">{_short(level)}</text>')
    for tick in (tick for tick in _ticks(0, end, 5) if tick <= end and tick == int(tick)):
        place = f'x="{x(tick)}%" y="100%" dy="20" text-anchor="middle"'
        axes.append(f"<text {place}>{_short(tick)}</text>")
    for turn, number in enumerate(result.order):
        pen = _PENS[turn] if turn < len(_PENS) else _GREY_PEN
        curve = [(0, 0.0), *zip(result.played, result.winnings[number], strict=True)]
        points = " ".join(f"{x(played)},{y(won)}" for played, won in curve)
        name = escaped(result.players[number].name)
        curves.append(f'<polyline {pen} points="{points}"><title>{name}</title></polyline>')
    keys = list(map(_key, _PENS, labels(result)))
    if rest := len(result.players) - len(keys):
        keys.append(_key(_GREY_PEN, f"{rest} more"))
    if result.format == "freeze-out":
        caption = "Prizes won, by the number of games played."
    else:
        caption = "Big blinds won, corrected for luck, by the number of hands played."
    margin = 1 + max(len(_short(level)) for level in levels)
    return "\n".join(
        [
            f"<h2>Winnings over time</h2>\n<p>{caption}</p>",
            f'<div class="chart" style="margin-left:{margin}ch">',
            f'<svg role="img" aria-label="{caption}">',
            *axes,
            '<svg viewBox="0 0 100 100" preserveAspectRatio="none">',
            *reversed(curves),  # the best on top
            f"</svg></svg></div>\n<p>{''.join(keys)}</p>",
        ]
    )
