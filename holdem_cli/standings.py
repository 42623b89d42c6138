"""Prints the results of matches and tournaments."""

import sys

from holdem_arena.match import MatchResult
from holdem_arena.reports.sheets import Sheet, match_sheets, printable
from holdem_arena.reports.tournament import cross_sheet, detail_sheets, standings_sheet, summary
from holdem_arena.tournament.results import TournamentResult


def _print(text: str) -> None:
    """Spells out what the terminal's encoding lacks, rather than fail at the end of a long run."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def _print_sheets(sheets: list[Sheet]) -> None:
    _print("\n\n".join(sheet.as_text() for sheet in sheets))


def print_match(result: MatchResult) -> None:
    """Prints each player's winnings and style."""
    _print_sheets(match_sheets(result))


def print_tournament(result: TournamentResult) -> None:
    """Prints the standings, the cross-table, and any rates of style and faults."""
    _print(f"{printable(result.name)}\n{summary(result)}\n")
    _print_sheets([standings_sheet(result), cross_sheet(result), *detail_sheets(result)])
