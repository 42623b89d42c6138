"""Draws a chart or a distribution, in the terminal or as a picture."""

import io
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.text import Text

from holdem_arena.reports.lettering import drawable
from holdem_cli.streams import for_styles, spelt_out
from holdem_cli.study.decision import Choice
from holdem_cli.study.grid import Band, Chart, bands_of
from holdem_env import HoldemError
from holdem_env.cards.starting_hands import GRID
from holdem_env.files import write_atomically

_CELL, _BAR, _SHORT_LEGEND = 5, 30, 24  # characters
_TITLE = 60  # characters in a line of a picture's heading
_SLIGHT = 0.005  # a cell that is less full than this is empty in the terminal
_LETTER_ROOM = 0.17, 0.25  # the width and height, in cells, that a size's letter needs
_LETTERS = {"fold": "F", "check": "K", "call": "C", "raise": "R"}


def bars(choices: Sequence[Choice]) -> str:
    width = max(len(choice.label) for choice in choices)
    return "\n".join(
        f"  {c.label:<{width}} {c.probability:7.1%}  {'#' * round(_BAR * c.probability)}".rstrip()
        for c in choices
    )


def _commonest(bands: Sequence[Band], name: str) -> str:
    """The commonest kind of action and its share, and its commonest size, as in "R85b"."""
    kinds = [[band for band in bands if band.action == action] for action in _LETTERS]
    kind = max(kinds, key=lambda kind: sum(band.cells[name] for band in kind))
    top = max(kind, key=lambda band: band.cells[name])
    return f"{_LETTERS[top.action]}{100 * sum(band.cells[name] for band in kind):.0f}{top.letter}"


def _cell(bands: Sequence[Band], name: str, text: str) -> Text:
    cell, edges = Text(f"{text:^{_CELL}}"), np.cumsum([band.cells[name] for band in bands[::-1]])
    for column in range(_CELL):
        band = bands[-1 - int(np.searchsorted(edges, (column + 0.5) / _CELL))]
        cell.stylize(f"#ffffff on {band.colour}", column, column + 1)
    return cell


def print_chart(chart: Chart, heading: str) -> None:
    """A row has the hands, any figures, and what each does most, which reads without colour."""
    console = Console(file=for_styles(sys.stdout), highlight=False, soft_wrap=True)
    bands = bands_of(chart)

    def lines(name: str) -> list[Text]:
        figure = [chart.figures.cells.get(name, "")] if chart.figures else []
        if chart.fullness(name) < _SLIGHT:
            return [Text(f"{text:^{_CELL}}") for text in (name, *[""] * len(figure), "-")]
        return [_cell(bands, name, text) for text in (name, *figure, _commonest(bands, name))]

    console.print(Text(spelt_out(heading), "bold"), end="\n\n")
    for row in GRID:
        names, *figures, shares = zip(*map(lines, row), strict=True)
        console.print(Text(" ").join(names), style="bold")
        for line in figures:
            console.print(Text(" ").join(line))
        console.print(Text(" ").join(shares), style="underline")
    if chart.figures:
        console.print(f"\nUnder each hand is its {chart.figures.meaning}.", end="")
    whole = "all hands" if chart.weights is None else "the range"
    console.print("\nF fold, K check, C call, R bet or raise, in per cent.", end=" ")
    if any(band.letter for band in bands):
        console.print(
            "R's share is of all sizes,\nand the letter after it is the commonest.", end=" "
        )
    console.print(f"Over {whole}:")
    for band in bands:
        swatch = f"{band.letter:^3}", f"#ffffff on {band.colour}"
        console.print(Text.assemble(swatch, " ", band.legend))


def picture_format(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise HoldemError(f"a chart is saved as .png, .svg or .pdf, not as {path.name!r}")
    return suffix[1:]


def save_chart(chart: Chart, heading: str, subheading: str, path: Path) -> None:
    from matplotlib.collections import PatchCollection
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch, Rectangle

    figure, bands, boxes = Figure(figsize=(7.2, 7.6)), bands_of(chart), []
    axes = figure.add_axes((0.02, 0.02, 0.96, 0.91), xlim=(0, 13), ylim=(13, 0), aspect="equal")
    axes.set_axis_off()
    for y, row in enumerate(GRID):
        for x, name in enumerate(row):
            left, height = x + 0.03, 0.94 * chart.fullness(name)
            if height < 0.94:
                # Darker where some of the cell is in the range, so that its name reads on both.
                grey = "#8b929e" if chart.fullness(name) >= _SLIGHT else "#c5c9d0"
                boxes.append(Rectangle((left, y + 0.03), 0.94, 0.94 - height, fc=grey, lw=0))
            for band in bands[::-1] if name in chart.cells else ():
                width, top = 0.94 * band.cells[name], y + 0.97 - height
                boxes.append(Rectangle((left, top), width, height, fc=band.colour, lw=0))
                if band.letter and width >= _LETTER_ROOM[0] and height >= _LETTER_ROOM[1]:
                    axes.text(left + width / 2, y + 0.92, band.letter, ha="center", c="w", size=8)
                left += width
            shown = (
                chart.figures and chart.fullness(name) >= _SLIGHT and chart.figures.cells.get(name)
            )
            middle: dict[str, Any] = {"ha": "center", "va": "center", "c": "w"}
            axes.text(x + 0.5, y + (0.28 if chart.figures else 0.52), name, weight="bold", **middle)
            axes.text(x + 0.5, y + 0.58, shown or "", size=8, **middle)
    axes.add_collection(PatchCollection(boxes, match_original=True))
    notes = ["A cell is filled as high as its weight in the range."] * (chart.weights is not None)
    notes += [f"Its figure is its {chart.figures.meaning}."] if chart.figures else []
    below = "\n".join([*textwrap.wrap(subheading, 90), *[" ".join(notes)] * bool(notes)])
    axes.text(0, -0.25, below, c="#444b57", parse_math=False)
    title = textwrap.fill(drawable(heading), _TITLE, break_on_hyphens=False)
    axes.text(0, -0.75 - 0.32 * below.count("\n"), title, size=13, weight="bold", parse_math=False)
    keys = [Patch(fc=band.colour, label=f"{band.letter}  {band.legend}".strip()) for band in bands]
    across = 3 if max(len(band.legend) for band in bands) <= _SHORT_LEGEND else 2
    axes.legend(
        handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=across, frameon=False
    )
    data = io.BytesIO()
    figure.savefig(data, format=picture_format(path), dpi=110, bbox_inches="tight")
    write_atomically(path, data.getvalue())
