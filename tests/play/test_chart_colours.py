"""However many raise sizes a chart has, each colour can be matched to the legend."""

import itertools
import re

import numpy as np
import pytest
from PIL import Image, ImageColor
from rich.color import Color, ColorSystem

from holdem_cli.study.decision import Choice
from holdem_cli.study.drawing import print_chart, save_chart
from holdem_cli.study.grid import Chart, bands_of
from holdem_env.cards.starting_hands import GRID

NAMES = [name for row in GRID for name in row]


def chart_with(sizes, unused=0):
    """Fold, call, raises to 4, 5, ... and all-in. The cells take turns at playing one purely."""
    actions = [("fold", 0, "fold"), ("call", 1, "call 1")]
    actions += [("raise", n, f"raise to {n}") for n in range(4, 3 + sizes)]
    actions.append(("raise", 200, "all-in 200"))
    rows = np.eye(len(actions))[np.arange(169) % (len(actions) - unused)]
    overall = [Choice(*each, share) for each, share in zip(actions, rows.mean(axis=0), strict=True)]
    return Chart(overall, dict(zip(NAMES, rows.tolist(), strict=True)))


@pytest.mark.parametrize("sizes", [*range(1, 10), 60])
def test_colours_are_far_apart_and_every_cell_is_filled(sizes):
    bands = bands_of(chart_with(sizes))
    assert len(bands) == 2 + min(sizes, 8)
    for one, other in itertools.combinations([ImageColor.getrgb(b.colour) for b in bands], 2):
        assert np.linalg.norm(np.subtract(one, other)) > 60
    coarse = {Color.parse(band.colour).downgrade(ColorSystem.EIGHT_BIT).number for band in bands}
    assert len(coarse) == len(bands)
    assert all(sum(band.cells[name] for band in bands) == 1 for name in NAMES)


def test_beyond_eight_sizes_neighbours_share_a_colour_and_the_legend_says_which():
    *pooled, all_in = (band.legend for band in bands_of(chart_with(60))[2:])
    spans = [re.match(r"raise to (\d+)-(\d+) \((\d+) sizes\)", text).groups() for text in pooled]
    assert [n for low, high, _ in spans for n in range(int(low), int(high) + 1)] == [*range(4, 63)]
    assert sum(int(count) for *_, count in spans) == 59
    assert all_in.startswith("all-in 200")


def test_only_sizes_that_show_take_a_colour_however_rare_they_are_overall():
    chart = chart_with(60, unused=58)
    chart.cells["AA"] = [0.9, *[0] * 60, 0.1]
    legends = [band.legend.split("  ")[0] for band in bands_of(chart)]
    assert legends == ["fold", "call 1", "raise to 4", "raise to 5", "all-in 200"]


def test_a_terminal_without_colour_tells_the_size_by_a_letter(capsys):
    print_chart(chart_with(7), "Heading")
    lines = capsys.readouterr().out.splitlines()
    assert lines[3].split()[:10] == ["F100", "C100", *(f"R100{c}" for c in "abcdefg"), "F100"]
    assert [line.split()[:4] for line in lines[-2:]] == [
        ["f", "raise", "to", "9"],
        ["g", "all-in", "200", "10.7%"],
    ]


def test_a_picture_has_each_sizes_colour_and_letter(tmp_path):
    chart = chart_with(7)
    for name in ("chart.png", "chart.svg"):
        save_chart(chart, "Heading", "", tmp_path / name)
    pixels = {
        rgb: n for n, rgb in Image.open(tmp_path / "chart.png").convert("RGB").getcolors(10**5)
    }
    drawn = (tmp_path / "chart.svg").read_text("utf-8")
    for band in bands_of(chart)[2:]:
        assert pixels[ImageColor.getrgb(band.colour)] > 18 * 2000
        assert drawn.count(f"<!-- {band.letter} -->") == sum(band.cells.values())
        assert f"<!-- {band.letter}  {band.legend} -->" in drawn
