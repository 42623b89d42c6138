"""Results as tables of text, for the terminal and the HTML report alike."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from holdem_arena.match import MatchPlayer, MatchResult, PlayerResult
from holdem_arena.players.faults import FAULT_KINDS
from holdem_arena.tournament.results import Standing

FEW_DEALS = 500
_HARMLESS = "\u00a0\u202f\u3000\u200c\u200d"  # spaces and joiners that ordinary names hold


def printable(text: str) -> str:
    """The text with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(
        c if c.isprintable() or c in _HARMLESS else c.encode("unicode_escape").decode()
        for c in text
    )


class Sheet(NamedTuple):
    """A titled table. The columns numbered in `words` hold words, and the rest figures."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    words: tuple[int, ...] = (0,)

    def as_text(self) -> str:
        """The title, the aligned columns and the note, for a terminal."""
        lines = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])

        def padded(column: int, cell: str) -> str:
            gap = " " * (widths[column] - cell_len(cell))
            return cell + gap if column in self.words else gap + cell

        body = ["  ".join(padded(*each) for each in enumerate(line)).rstrip() for line in lines]
        return "\n".join([self.title, *body, *textwrap.wrap(printable(self.note), 90)])


def interval(mean: float, half: float, sign: str = "+", digits: int = 1) -> str:
    """A mean and half its interval, as in +12.0 ± 5.1. `sign=""` drops the plus."""
    return f"{mean:{sign}z,.{digits}f} ± {half:,.{digits}f}"


def percent(rate: float | None) -> str:
    """A rate from 0 to 1 in percent, or a dash for None."""
    return "-" if rate is None else f"{rate:.0%}"


WINNINGS = ["bb/100", "Raw bb/100"]
STYLE = ["VPIP", "PFR", "3-bet", "Aggression", "Showdown"]


def winnings(player: PlayerResult) -> list[str]:
    """The player's cells under WINNINGS."""
    return [
        interval(player.bb_per_100, player.ci95),
        interval(player.raw_bb_per_100, player.raw_ci95),
    ]


def style(player: PlayerResult) -> list[str]:
    """The player's cells under STYLE."""
    rates = (player.vpip, player.pfr, player.three_bet, player.aggression, player.showdown)
    return [percent(rate) for rate in rates]


def interval_note(deals: int) -> str:
    """Explains the figures, with a warning if they rest on few deals."""
    note = "± is a 95% interval over whole deals. Raw is the chips won, with the luck left in."
    if deals < FEW_DEALS:
        note += f" With fewer than {FEW_DEALS} deals, an interval may be too narrow."
    return note


def marked_name(player: MatchPlayer | Standing) -> str:
    """The player's name, with a mark if a warning is about it."""
    return player.name + " (!)" * getattr(player, "flagged", False)


def warning_lines(warnings: Sequence[str]) -> list[str]:
    """A result's warnings, each with the mark that its player has."""
    return [f"(!) Warning: {printable(text)}" for text in warnings]


def fault_sheets(players: Sequence[MatchPlayer | Standing]) -> list[Sheet]:
    """The faults by kind, if there were any."""
    rows = [
        [each.name, *(f"{each.faults[kind]:,}" for kind in FAULT_KINDS), each.first_fault]
        for each in players
        if each.first_fault
    ]
    header = ["Player", *map(str.capitalize, FAULT_KINDS), "First fault"]
    note = "A player at fault checks or folds. Absent: decisions missed while it was down."
    return [Sheet("Faults", header, rows, note, (0, len(header) - 1))] if rows else []


def match_sheets(result: MatchResult) -> list[Sheet]:
    """A match's result, a row for each player, and any faults."""
    kind = "fresh" if result.fresh_deals else "duplicate"
    title = f"{result.hands:,} hands: {result.deals:,} {kind} deals, seed {result.seed}"
    rows = [[marked_name(player), *winnings(player), *style(player)] for player in result.players]
    sheet = Sheet(title, ["Player", *WINNINGS, *STYLE], rows, interval_note(result.deals))
    return [sheet, *fault_sheets(result.players)]
