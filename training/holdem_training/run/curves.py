"""Draws results over the course of training."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from holdem_arena.reports.sheets import printable

_COLUMNS = 3
_MARKERS = "os^Dv"
_COLOURS = 10  # in matplotlib's cycle


class Curve(NamedTuple):
    """Values, and half their 95% intervals, by the decisions trained for."""

    decisions: Sequence[float]
    values: Sequence[float]
    halves: Sequence[float]


def _plain(text: str) -> str:
    """Between dollar signs, matplotlib would read a user's text as a formula."""
    return printable(text).replace("$", r"\$")


def picture(title: str, unit: str, panels: Mapping[str, Mapping[str, Curve]]) -> bytes:
    """A PNG with a plot for each titled panel. A label has the same colour in all of them."""
    from matplotlib.figure import Figure  # slow to import, and not needed before the first result

    labels = list(dict.fromkeys(label for curves in panels.values() for label in curves))
    columns, rows = min(len(panels), _COLUMNS), math.ceil(len(panels) / _COLUMNS)
    size = (7, 4.4) if len(panels) == 1 else (4 * columns, 3 * rows + 0.8)
    figure = Figure(figsize=size, dpi=110, layout="constrained")
    handles: dict[str, Any] = {}
    for place, (name, curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.axhline(0, color="0.6", linewidth=0.8)
        for label, (decisions, values, halves) in curves.items():
            shape, colour = divmod(labels.index(label), _COLOURS)
            handles[label] = axes.errorbar(
                [count / 1e6 for count in decisions],
                values,
                halves,
                color=f"C{colour}",
                marker=_MARKERS[shape % len(_MARKERS)],
                markersize=4,
                capsize=2,
            )
        axes.set(xlabel="Million decisions", ylabel=unit, xlim=(0, None))
        axes.set_title(_plain(name), fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(_plain(title), fontsize=11, wrap=True)
    if any(labels):
        names = [_plain(label) for label in handles]
        across = max(1, int(10 * size[0]) // (max(map(len, names)) + 8))
        figure.legend(
            list(handles.values()), names, loc="outside lower center", ncols=across, frameon=False
        )
    data = io.BytesIO()
    figure.savefig(data, format="png")
    return data.getvalue()
