"""A sheet as HTML, for page.py's style."""

import html
import re
from collections.abc import Callable

from holdem_arena.reports.sheets import Sheet, printable

_WITH_RANGE = re.compile(r"(.*?)( [±(].*)")
_LONG_FIGURE = 12  # characters


def escaped(text: str) -> str:
    """The text, safe inside an element or an attribute."""
    return html.escape(printable(text))


def _breakable(figure: str) -> str:
    """A huge figure may break after a comma, rather than push the next column off a phone."""
    return figure.replace(",", ",<wbr>") if len(figure) > _LONG_FIGURE else figure


def _figure(text: str) -> str:
    """An interval gets an element of its own, so that it can go below its figure."""
    parts = found.groups() if (found := _WITH_RANGE.fullmatch(text)) else (text,)
    figure, *around = (_breakable(escaped(part)) for part in parts)
    return "".join([figure, *(f"<small>{part}</small>" for part in around)])


def html_table(
    sheet: Sheet, kind: str = "wide", attributes: Callable[[int, int], str] = lambda *_: ""
) -> str:
    """The title, table and note. `kind` is the table's class, and `attributes(row, column)` those
    of a cell, the header being row -1.
    """

    def cell(row: int, column: int, text: str) -> str:
        extra, is_words = attributes(row, column), column in sheet.words
        if row < 0 or is_words:
            extra += f' scope="{"col" if row < 0 else "row"}"' + ' class="words"' * is_words
            return f"<th{extra}>{escaped(text)}</th>"
        return f"<td{extra}>{_figure(text)}</td>"

    head, *body = (
        f"<tr>{''.join(cell(row, *each) for each in enumerate(cells))}</tr>"
        for row, cells in enumerate([sheet.header, *sheet.rows], -1)
    )
    return "\n".join(
        [
            f"<h2>{sheet.title}</h2>",
            f'<div class="scroll" role="region" aria-label="{sheet.title}" tabindex="0">',
            f'<table class="{kind}">\n<thead>{head}</thead>',
            *body,
            "</table></div>",
            *(f"<p>{escaped(text)}</p>" for text in (sheet.note, *sheet.quotes) if text),
        ]
    )
