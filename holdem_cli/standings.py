"""Prints the results of matches and tournaments."""

import contextlib
import sys
import textwrap
import warnings
from collections.abc import Iterator, Sequence

from holdem_arena.fairness.warnings import FairnessWarning
from holdem_arena.match import MatchResult
from holdem_arena.reports.sheets import Sheet, match_sheets, printable, warning_lines
from holdem_arena.reports.tournament import cross_sheet, detail_sheets, standings_sheet, summary
from holdem_arena.tournament.results import TournamentResult


def _print_sheets(sheets: list[Sheet]) -> None:
    print("\n\n".join(sheet.as_text() for sheet in sheets))


@contextlib.contextmanager
def warnings_left_to_the_result() -> Iterator[None]:
    """Meanwhile the arena issues no warning of fairness, as `print_warnings` will tell of each."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FairnessWarning)
        yield


def print_warnings(texts: Sequence[str], beside_json: bool = False) -> None:
    """Prints a result's warnings: below its figures, or to stderr where those are JSON."""
    with contextlib.redirect_stdout(sys.stderr if beside_json else sys.stdout):
        for line in warning_lines(texts):
            print("\n" + textwrap.fill(line, 90, break_on_hyphens=False, break_long_words=False))


def print_match(result: MatchResult) -> None:
    """Prints each player's winnings and style, and any faults and warnings."""
    _print_sheets(match_sheets(result))
    print_warnings(result.warnings)


def print_tournament(result: TournamentResult) -> None:
    """Prints the standings, the cross-table, and any rates of style, faults and warnings."""
    print(f"{printable(result.name)}\n{summary(result)}\n")
    _print_sheets([standings_sheet(result), cross_sheet(result), *detail_sheets(result)])
    print_warnings(result.warnings)
