"""The HTML report: one file, with no script and nothing to fetch. report.html is its template."""

import math
import re
from collections.abc import Sequence
from typing import TypeAlias

import jinja2

from holdem_arena.reports.findings import fault_alerts, summary, verdict
from holdem_arena.reports.sheets import printable, warning_lines
from holdem_arena.reports.tournament import (
    cross_sheet,
    detail_sheets,
    history_sheet,
    standings_sheet,
)
from holdem_arena.reports.winnings_chart import winnings_chart
from holdem_arena.tournament.history import Run
from holdem_arena.tournament.results import TournamentResult

_Marks: TypeAlias = dict[tuple[int, int], dict[str, str | None]]  # attributes by row and column

_WIN, _LOSS = "33,113,181", "217,95,2"
_LONG_FIGURE = 12  # characters


def _figure_parts(text: str) -> list[list[str]]:
    """A figure and its interval, which can go below it, each in pieces that may break a line.

    A huge figure may break after a comma, rather than push the next column off a phone.
    """
    figure = re.split(" [±(]", text)[0]
    parts = (figure, text.removeprefix(figure))
    return [re.split("(?<=,)", p) if len(p) > _LONG_FIGURE else [p] * bool(p) for p in parts]


def _fault_marks(result: TournamentResult, columns: int) -> _Marks:
    """Marks the rows of players with faults or a warning. The last column counts the faults."""
    marks: _Marks = {}
    for row, player in enumerate(result.ranked):
        if (faulty := any(player.faults.values())) or getattr(player, "flagged", False):
            marks |= {(row, column): {"data-marked": ""} for column in range(columns)}
            marks[row, columns - 1]["class"] = "faults" if faulty else None
    return marks


def _shades(result: TournamentResult) -> _Marks:
    """Makes a heat map of the cross-table, whose headings show whole names on hovering."""
    even = 0.5 if result.format == "freeze-out" else 0.0
    largest = max(abs(cell.value - even) for row in result.cross_table for cell in row if cell)
    marks: _Marks = {}
    for row, player in enumerate(result.order):
        marks[row, 0] = marks[-1, row + 1] = {"title": printable(result.players[player].name)}
        for column, other in enumerate(result.order, 1):
            colour, sure = "#f0f2f4", None
            if cell := result.cross_table[player][other]:
                # The root keeps close matches visible beside a rout.
                depth = 0.6 * math.sqrt(abs(cell.value - even) / largest) if largest else 0
                colour = f"rgba({_WIN if cell.value > even else _LOSS},{depth:.2f})"
                sure = "sure" if cell.significant else None
            marks[row, column] = {"style": f"background:{colour}", "class": sure}
    return marks


def rendered(template: str, **values: object) -> str:
    """One of this folder's templates, filled in."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("holdem_arena", "reports"),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(values, figure_parts=_figure_parts)


def html_report(result: TournamentResult, history: Sequence[Run] = ()) -> str:
    """The whole page: verdict, warnings, standings, cross-table, winnings over time and details."""
    standings = standings_sheet(result)
    return rendered(
        "report.html",
        name=result.name,
        summary=summary(result),
        verdict=verdict(result),
        alerts=[*fault_alerts(result), *warning_lines(result.warnings)],
        standings=standings,
        fault_marks=_fault_marks(result, len(standings.header)),
        history=history_sheet(result, history),
        cross_table=cross_sheet(result),
        shades=_shades(result),
        chart=winnings_chart(result),
        details=detail_sheets(result),
    )
