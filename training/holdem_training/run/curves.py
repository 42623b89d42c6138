"""Draws results over the course of training."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from holdem_arena.reports.lettering import drawable

_COLUMNS = 3
_MARKERS = "os^Dv"
_COLOURS = 10  # in matplotlib's cycle
_AXES = {"decisions": ("Million decisions", 1e6), "seconds": ("Minutes", 60)}


class Curve(NamedTuple):
    """Values, and half their 95% intervals, by the decisions or the seconds trained for."""

    points: Sequence[float]
    values: Sequence[float]
    halves: Sequence[float]


class Panel(NamedTuple):
    """One plot, with a curve for each label."""

    title: str
    unit: str
    curves: Mapping[str, Curve]
    logarithmic: bool = False


def _plain(text: str) -> str:
    """Between dollar signs, matplotlib would read a user's text as a formula."""
    return drawable(text).replace("$", r"\$")


def picture(title: str, panels: Sequence[Panel], by: str = "decisions") -> bytes:
    """A PNG of the panels. A label has the same colour in all of them."""
    from matplotlib.figure import Figure  # slow to import, and not needed before the first result

    labels = list(dict.fromkeys(label for panel in panels for label in panel.curves if label))
    columns, rows = min(len(panels), _COLUMNS), math.ceil(len(panels) / _COLUMNS)
    size = {1: (7, 4.4), 2: (11, 4.4)}.get(len(panels), (4 * columns, 3 * rows + 0.8))
    figure = Figure(figsize=size, dpi=110, layout="constrained")
    handles: dict[str, Any] = {}
    for place, panel in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, place)
        for label, (points, values, halves) in panel.curves.items():
            shape, colour = divmod(labels.index(label) if label else 0, _COLOURS)
            handles[label] = axes.errorbar(
                [point / _AXES[by][1] for point in points],
                values,
                halves if any(halves) else None,
                color=f"C{colour}" if label else "black",
                marker=_MARKERS[shape % len(_MARKERS)],
                markersize=4,
                capsize=2,
            )
        axes.set(xlabel=_AXES[by][0], ylabel=panel.unit, xlim=(0, None))
        least = min(min(curve.values) for curve in panel.curves.values())
        if panel.logarithmic and least > 0:  # with rake, even a best response may lose
            axes.set_yscale("log")
            axes.set_ylim(bottom=10 ** math.floor(math.log10(least)))
            axes.grid(axis="y", color="0.9")
        else:
            axes.axhline(0, color="0.6", linewidth=0.8)
        axes.set_title(_plain(panel.title), fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
    if title:
        figure.suptitle(_plain(title), fontsize=11, wrap=True)
    handles.pop("", None)
    if labels:
        names = [_plain(label) for label in handles]
        across = max(1, int(10 * size[0]) // (max(map(len, names)) + 8))
        figure.legend(
            list(handles.values()), names, loc="outside lower center", ncols=across, frameon=False
        )
    data = io.BytesIO()
    figure.savefig(data, format="png")
    return data.getvalue()
