"""Results as tables of text, for the terminal and the HTML report alike."""

import itertools
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from holdem_arena.match import MatchPlayer, MatchResult, PlayerResult
from holdem_arena.players.faults import FAULT_KINDS
from holdem_arena.tournament.results import Standing

FEW_DEALS = 500
_LINE = 90  # the most characters in a line of a paragraph
_GAP = "  "
_HARMLESS = "\u00a0\u202f\u3000\u200c\u200d"  # spaces and joiners that ordinary names hold


def printable(text: str) -> str:
    """The text with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(
        c if c.isprintable() or c in _HARMLESS else c.encode("unicode_escape").decode()
        for c in text
    )


def shortened(name: str, most: int) -> str:
    """The name in at most so many columns of text. It loses its middle, as paths differ at ends."""
    text = printable(name)
    if cell_len(text) <= most:
        return text
    end = set_cell_size(text[::-1], (most - 1) // 2)[::-1]
    return f"{set_cell_size(text, most // 2).rstrip()}…{end.lstrip()}"


def paragraph(text: str, width: int | None = None) -> list[str]:
    """The text in lines that are good to read, and that fit a terminal of this width."""
    width = min(width or _LINE, _LINE)
    return textwrap.wrap(printable(text), width, break_on_hyphens=False, break_long_words=False)


def _folded(cell: str, width: int) -> list[str]:
    if cell_len(cell) <= width:
        return [cell]
    return [line.plain.rstrip() for line in Text(cell).wrap(Console(), width)]


class Sheet(NamedTuple):
    """A titled table. The columns numbered in `words` hold words, and the rest figures.

    `quotes` are texts too long for a cell, which follow the note.
    """

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    words: tuple[int, ...] = (0,)
    quotes: tuple[str, ...] = ()

    def as_text(self, width: int | None = None) -> str:
        """The title, the aligned columns and the note, for a terminal.

        To fit a `width`, long names take more lines, and the columns that still find no room
        follow below, beside the names again.
        """
        rows = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        names = min(self.words, default=0)
        if width:
            left = width - _span(widths) + widths[names]
            widths[names] = min(widths[names], left if left > width // 4 else 1 + width * 2 // 5)
        rows.insert(1, ["-" * each for each in widths])
        blocks = [list(range(names + 1))]
        for column in range(names + 1, len(widths)):
            wider = [widths[each] for each in (*blocks[-1], column)]
            if width and column > names + 1 and _span(wider) > width:
                blocks.append(list(range(names + 1)))
            blocks[-1].append(column)

        def padded(column: int, cell: str) -> str:
            gap = " " * (widths[column] - cell_len(cell))
            return cell + gap if column in self.words or column < names else gap + cell

        def lines(columns: list[int]) -> Iterator[str]:
            for row in rows:
                cells = (_folded(row[column], widths[column]) for column in columns)
                for line in itertools.zip_longest(*cells, fillvalue=""):
                    yield _GAP.join(map(padded, columns, line)).rstrip()

        body = "\n\n".join("\n".join(lines(columns)) for columns in blocks)
        below = [*paragraph(self.note, width), *map(printable, self.quotes)]
        return "\n".join([self.title, body, *below])


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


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


def few_deals_note(deals: int) -> str:
    """A sentence to add to a note, if the figures rest on few deals."""
    few = deals < FEW_DEALS
    return f" With fewer than {FEW_DEALS} deals, an interval may be too narrow." if few else ""


def marks(player: MatchPlayer | Standing) -> str:
    """What follows the name of a player that a warning is about, or that failed to start."""
    text = " (!)" * getattr(player, "flagged", False)
    if not isinstance(player, MatchPlayer) and player.failed_starts:
        always = player.failed_starts == player.matches
        text += " (did not start)" if always else " (did not always start)"
    return text


def marked_name(player: MatchPlayer | Standing) -> str:
    """The player's name, with its marks."""
    return player.name + marks(player)


def warning_lines(warnings: Sequence[str]) -> list[str]:
    """A result's warnings, each with the mark that its player has."""
    return [f"(!) Warning: {printable(text)}" for text in warnings]


def fault_sheets(players: Sequence[MatchPlayer | Standing], names: Sequence[str]) -> list[Sheet]:
    """The faults by kind, if there were any, and each player's first in words."""
    faulty = [pair for pair in zip(names, players, strict=True) if pair[1].first_fault]
    kinds = [kind for kind in FAULT_KINDS if any(each.faults[kind] for _, each in faulty)]
    rows = [[name, *(f"{each.faults[kind]:,}" for kind in kinds)] for name, each in faulty]
    header = ["Player", *map(str.capitalize, kinds)]
    note = "A player at fault checks or folds. Absent: decisions missed while it was down."
    quotes = tuple(f"First fault of {each.name}: {each.first_fault}" for _, each in faulty)
    return [Sheet("Faults", header, rows, note, quotes=quotes)] if rows else []


def match_sheets(result: MatchResult) -> list[Sheet]:
    """A match's result, a row for each player, and any faults."""
    kind = "fresh" if result.fresh_deals else "duplicate"
    deals = f"{result.deals:,} {kind} deals, seed {result.seed}"
    title = f"{result.hands:,} hands of {result.table}: {deals}"
    rows = [[marked_name(player), *winnings(player), *style(player)] for player in result.players]
    note = (
        "bb/100 is corrected for luck, and Raw is the chips won. ± is a 95% interval over whole "
        f"deals.{few_deals_note(result.deals)}"
    )
    sheet = Sheet(title, ["Player", *WINNINGS, *STYLE], rows, note)
    return [sheet, *fault_sheets(result.players, [player.name for player in result.players])]
