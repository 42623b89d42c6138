"""Draws a chart or a distribution, in the terminal or as a picture."""

import io
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.text import Text

from holdem_cli.streams import for_styles, spelt_out
from holdem_cli.study.grid import Chart
from holdem_cli.study.strategy import Choice
from holdem_env import HoldemError
from holdem_env.cards.starting_hands import GRID
from holdem_env.files import write_atomically

_CELL, _BAR = 5, 30  # characters
_RARE = 0.0005  # an action below this share stays out of the legend
_SLIGHT = 0.005  # a cell that is less full than this is empty in the terminal
_LETTERS = {"fold": "F", "check": "K", "call": "C", "raise": "R"}


def bars(choices: Sequence[Choice]) -> str:
    width = max(len(choice.label) for choice in choices)
    return "\n".join(
        f"  {c.label:<{width}} {c.probability:7.1%}  {'#' * round(_BAR * c.probability)}".rstrip()
        for c in choices
    )


def _legend(chart: Chart) -> Iterator[tuple[str, str]]:
    for choice, colour in zip(chart.overall, chart.colours, strict=True):
        if choice.probability >= _RARE:
            yield f"{choice.label}  {choice.probability:.1%}", colour


def _commonest(chart: Chart, weights: list[float]) -> str:
    """The commonest kind of action and its share, as in "R85"."""
    shares = dict.fromkeys(_LETTERS.values(), 0.0)
    for choice, weight in zip(chart.overall, weights, strict=True):
        shares[_LETTERS[choice.action]] += weight
    letter = max(shares, key=shares.__getitem__)
    return f"{letter}{100 * shares[letter]:.0f}"


def _cell(chart: Chart, colours: list[str], name: str, text: str) -> Text:
    cell = Text(f"{text:^{_CELL}}")
    if chart.fullness(name) >= _SLIGHT:
        edges = np.cumsum(chart.cells[name][::-1])
        for column in range(_CELL):
            action = int(np.searchsorted(edges, (column + 0.5) / _CELL))
            cell.stylize(f"#ffffff on {colours[-1 - action]}", column, column + 1)
    return cell


def print_chart(chart: Chart, heading: str) -> None:
    """Two lines a row: the hands, then what each does most, so that it reads without colour."""
    console = Console(file=for_styles(sys.stdout), highlight=False, soft_wrap=True)
    colours = chart.colours
    console.print(Text(spelt_out(heading), "bold"), end="\n\n")
    for row in GRID:
        shares = [
            _commonest(chart, chart.cells[name]) if chart.fullness(name) >= _SLIGHT else "-"
            for name in row
        ]
        for texts, style in ((row, "bold"), (shares, "underline")):
            cells = (_cell(chart, colours, *pair) for pair in zip(row, texts, strict=True))
            console.print(Text(" ").join(cells), style=style)
    whole = "all hands" if chart.weights is None else "the range"
    console.print(f"\nF fold, K check, C call, R bet or raise, in per cent. Over {whole}:")
    for label, colour in _legend(chart):
        console.print(Text.assemble(("  ", f"on {colour}"), " ", label))


def picture_format(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise HoldemError(f"a chart is saved as .png, .svg or .pdf, not as {path.name!r}")
    return suffix[1:]


def save_chart(chart: Chart, heading: str, subheading: str, path: Path) -> None:
    from matplotlib.collections import PatchCollection
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch, Rectangle

    figure, colours, boxes = Figure(figsize=(7.2, 7.6)), chart.colours, []
    axes = figure.add_axes((0.02, 0.02, 0.96, 0.91), xlim=(0, 13), ylim=(13, 0), aspect="equal")
    axes.set_axis_off()
    for y, row in enumerate(GRID):
        for x, name in enumerate(row):
            left, height = x + 0.03, 0.94 * chart.fullness(name)
            if height < 0.94:
                # Darker where some of the cell is in the range, so that its name reads on both.
                grey = "#8b929e" if chart.fullness(name) >= _SLIGHT else "#c5c9d0"
                boxes.append(Rectangle((left, y + 0.03), 0.94, 0.94 - height, fc=grey, lw=0))
            for weight, colour in zip(chart.cells.get(name, [])[::-1], colours[::-1], strict=False):
                corner = left, y + 0.97 - height
                boxes.append(Rectangle(corner, 0.94 * weight, height, fc=colour, lw=0))
                left += 0.94 * weight
            axes.text(x + 0.5, y + 0.52, name, ha="center", va="center", c="w", weight="bold")
    axes.add_collection(PatchCollection(boxes, match_original=True))
    axes.text(0, -0.25, textwrap.fill(subheading, 90), c="#444b57", parse_math=False)
    top = -0.75 - 0.32 * textwrap.fill(subheading, 90).count("\n")
    axes.text(0, top, heading, size=13, weight="bold", parse_math=False)
    keys = [Patch(facecolor=colour, label=label) for label, colour in _legend(chart)]
    axes.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False)
    data = io.BytesIO()
    figure.savefig(data, format=picture_format(path), dpi=110, bbox_inches="tight")
    write_atomically(path, data.getvalue())
