"""A page of tables whose rows each have a bar, with its interval. bars.html is its template."""

from collections.abc import Sequence
from typing import NamedTuple

from holdem_arena.reports.page import rendered
from holdem_arena.reports.sheets import Sheet, warning_lines


class Bar(NamedTuple):
    """A value and half its interval. It is coloured as `good`, by default if it is above 0."""

    label: str
    value: float
    half: float
    good: bool | None = None


def _placed(bars: Sequence[Bar]) -> list[dict[str, float | bool]]:
    """Each bar's points in percent of the picture's width, on a scale that they share."""
    ends = [0.0, *(bar.value + side * bar.half for bar in bars for side in (-1, 1))]
    least, span = min(ends), max(ends) - min(ends) or 1

    def at(value: float) -> float:
        return round(1 + 98 * (value - least) / span, 2)

    return [
        {
            "zero": at(0),
            "end": at(bar.value),
            "low": at(bar.value - bar.half),
            "high": at(bar.value + bar.half),
            "good": bar.value > 0 if bar.good is None else bar.good,
        }
        for bar in bars
    ]


def page_of_bars(
    name: str,
    summary: str,
    verdict: str,
    warnings: Sequence[str],
    sections: Sequence[tuple[Sheet, Sequence[Bar]]],
) -> str:
    """One HTML file, with nothing to run or fetch. A sheet has a bar for each row, or none."""
    drawn = [(sheet, _placed(bars)) for sheet, bars in sections]
    alerts = warning_lines(warnings)
    return rendered(
        "bars.html", name=name, summary=summary, verdict=verdict, alerts=alerts, sections=drawn
    )
