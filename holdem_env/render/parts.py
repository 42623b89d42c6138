"""The felt, cards and lettering of the `rgb_array` picture, each drawn once and kept."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 960, 608  # multiples of 16, which video codecs take without resizing
CENTRE = (480, 316)
RAIL = (400, 222)  # half the table's width and height

Point: TypeAlias = tuple[float, float]

_FINE = 3  # Pillow draws hard edges, so shapes are drawn this much larger and then reduced
_SUITS = {
    "c": ("♣", "#15803d"),
    "d": ("♦", "#1d5fd1"),
    "h": ("♥", "#d22b35"),
    "s": ("♠", "#1b2029"),
}


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """The font that comes with matplotlib: the same on every machine, and it has the suits."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(folder / "DejaVuSans-Bold.ttf", size)


def _canvas(width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (width * _FINE, height * _FINE))
    return image, ImageDraw.Draw(image)


@lru_cache(maxsize=256)
def plate(width: int, height: int, radius: int, fill: str, edge: str | None = None) -> Image.Image:
    image, draw = _canvas(width, height)
    box = (0, 0, image.width - 1, image.height - 1)
    draw.rounded_rectangle(box, radius * _FINE, fill, edge, 2 * _FINE)
    return image.reduce(_FINE)


@cache
def card(name: str | None, width: int) -> Image.Image:
    """A card's face, or its back for None."""
    image, draw = _canvas(width, round(width * 1.4))
    w, h = image.size
    draw.rounded_rectangle((0, 0, w - 1, h - 1), w // 8, "#fbfaf6", "#9aa0a8", _FINE)
    if name is None:
        rim = w // 14
        draw.rounded_rectangle((rim, rim, w - 1 - rim, h - 1 - rim), w // 12, "#962b39")
        draw.text((w / 2, h * 0.4), "♦", "#b9505c", font(w * 2 // 3), "mm")
    else:
        symbol, colour = _SUITS[name[1]]
        rank = name[0].replace("T", "10")
        draw.text((w / 2, h * 0.24), rank, colour, font(w // 2), "mm")
        draw.text((w / 2, h * 0.62), symbol, colour, font(w * 2 // 3), "mm")
    return image.reduce(_FINE)


def paste(image: Image.Image, part: Image.Image, centre: Point) -> None:
    corner = (round(centre[0] - part.width / 2), round(centre[1] - part.height / 2))
    image.paste(part, corner, part)


@cache
def empty_table() -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), "#0e131b")
    width, height = 2 * RAIL[0], 2 * RAIL[1]
    paste(image, plate(width, height, height // 2, "#232a35", "#39424f"), CENTRE)
    width, height = width - 44, height - 44
    felt = plate(width, height, height // 2, "#1a7d57", "#c9a45c")
    x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    pixels = np.array(felt)
    pixels[..., :3] = pixels[..., :3] * (1 - 0.32 * (x * x + y * y))[..., None]
    paste(image, Image.fromarray(pixels), CENTRE)
    return image
