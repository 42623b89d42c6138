"""Prints the results of matches and tournaments."""

import contextlib
import shutil
import sys
import warnings
from collections.abc import Sequence

from holdem_arena import MatchResult, TournamentResult
from holdem_arena.fairness.warnings import FairnessWarning
from holdem_arena.reports.findings import fault_alerts, summary, verdict
from holdem_arena.reports.sheets import Sheet, match_sheets, paragraph, printable, warning_lines
from holdem_arena.reports.tournament import cross_sheet, detail_sheets, standings_sheet

_MOST_CROSSED = 12  # the cross-table of more entrants would scroll the standings out of reach


def _width() -> int | None:
    """The terminal's, or None for a file or a pipe, where each row stays one line."""
    return shutil.get_terminal_size((0, 0)).columns or None


def print_sheets(sheets: list[Sheet]) -> None:
    print("\n\n".join(sheet.as_text(_width()) for sheet in sheets))


def _print_paragraphs(texts: Sequence[str]) -> None:
    for text in texts:
        print("", *paragraph(text, _width()), sep="\n")


def warnings_left_to_the_result() -> warnings.catch_warnings:
    """Meanwhile the arena issues no warning of fairness, as `print_warnings` will tell of each."""
    return warnings.catch_warnings(action="ignore", category=FairnessWarning)


def print_warnings(texts: Sequence[str], beside_json: bool = False) -> None:
    """Prints a result's warnings: below its figures, or to stderr where those are JSON."""
    with contextlib.redirect_stdout(sys.stderr if beside_json else sys.stdout):
        _print_paragraphs(warning_lines(texts))


def print_match(result: MatchResult) -> None:
    """Prints each player's winnings and style, and any faults and warnings."""
    print_sheets(match_sheets(result))
    print_warnings(result.warnings)


def print_tournament(result: TournamentResult) -> None:
    """Prints the standings, cross-table and details. What must not be missed comes last."""
    print(printable(result.name), *paragraph(summary(result), _width()), "", sep="\n")
    crowded = _width() and len(result.players) > _MOST_CROSSED
    crossed = [] if crowded else [cross_sheet(result)]
    print_sheets([standings_sheet(result), *crossed, *detail_sheets(result)])
    if crowded:
        _print_paragraphs(["The cross-table is too large for a terminal, and is in the report."])
    _print_paragraphs([verdict(result), *fault_alerts(result)])
    print_warnings(result.warnings)
