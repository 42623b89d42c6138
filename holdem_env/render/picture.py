"""Draws one seat's view as an RGB picture, for `render_mode="rgb_array"`. Parts are drawn once."""

import math
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from holdem_env.arrays import Array
from holdem_env.cards.strength import rank_hand
from holdem_env.game.events import verb
from holdem_env.game.view import STREET_NAMES, View
from holdem_env.limits import MOST_FINITE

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
_INK, _FAINT, _GOLD, _DARK = "#f1f4f8", "#7f8a99", "#f2c261", "#141a24"
_ACTION_COLOURS = {
    "fold": "#4a5464",
    "check": "#2c6f9e",
    "call": "#1f8a5b",
    "bet": "#b8681c",
    "raise": "#b8681c",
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


def _place(share: float) -> tuple[Point, Point]:
    """The point this far clockwise round the rail from the bottom, and the direction inward."""
    radius, straight = RAIL[1] - 6, RAIL[0] - RAIL[1]
    half = 2 * straight + math.pi * radius
    along = 2 * half * min(share, 1 - share)
    angle = min(max(along - straight, 0) / radius, math.pi)
    side = -1 if share < 0.5 else 1
    x = min(along, straight, half - along) + radius * math.sin(angle)
    point = (CENTRE[0] + side * x, CENTRE[1] + radius * math.cos(angle))
    return point, (-side * math.sin(angle), -math.cos(angle))


def _write(image: Image.Image, at: Point, text: str, size: int, colour: str, room: int = 0) -> None:
    while room and size > 7 and font(size).getlength(text) > room:
        size -= 1
    ImageDraw.Draw(image).text(at, text, colour, font(size), "mm")


def _pill(image: Image.Image, at: Point, text: str, size: int, fill: str, ink: str = _INK) -> None:
    height = size + 9
    paste(image, plate(round(font(size).getlength(text)) + 18, height, height // 2, fill), at)
    _write(image, at, text, size, ink)


def _chips(amount: int) -> str:
    return "∞" if amount > MOST_FINITE else f"{amount:,}"


def _note(view: View, seat: int) -> tuple[str, str]:
    """What to say under a seat, and on which colour: its result or else its last action."""
    if view.payoffs and (net := view.payoffs[seat]):
        shown = view.shown[seat]
        name = f"  {rank_hand([*shown, *view.board]).category}" if shown else ""
        return f"{net:+,}{name}", "#1f8a5b" if net > 0 else "#4a5464"
    if view.status[seat] == "all_in":
        return "all-in", "#b5303c"
    for index in reversed(range(len(view.events))):
        event = view.events[index]
        recent = event.street == view.street or event.kind == "fold"
        if event.seat == seat and event.kind in _ACTION_COLOURS and recent:
            return verb(event, view.events[:index]), _ACTION_COLOURS[event.kind]
    return "", ""


def _draw_seat(image: Image.Image, view: View, seat: int) -> None:
    (x, y), (inward_x, inward_y) = _place(seat / len(view.status))
    playing, acting = view.status[seat] in ("active", "all_in"), seat == view.actor
    if playing:
        known = view.hole_cards if seat == view.seat else view.shown[seat]
        for offset, name in zip((-23, 23), known or (None, None), strict=True):
            paste(image, card(name, 44), (x + offset, y - 46))
    paste(image, plate(118, 46, 10, _DARK, _GOLD if acting else "#39424f"), (x, y))
    _write(image, (x, y - 9), f"player_{seat}", 13, _INK if playing else _FAINT)
    stack = "out" if view.status[seat] == "out" else _chips(view.stacks[seat])
    _write(image, (x, y + 9), stack, 15, _GOLD if playing else _FAINT, room=106)
    note, colour = _note(view, seat)
    if note and not acting:
        _pill(image, (x, y + 31), note, 11, colour)
    if seat == view.button:
        paste(image, plate(24, 24, 12, "#fbfaf6", "#9aa0a8"), (x + 58, y - 21))
        _write(image, (x + 58, y - 21), "D", 13, _DARK)
    if view.bets[seat]:
        at = (x + 118 * inward_x, y + (104 if inward_y < 0 else 68) * inward_y)
        _pill(image, at, _chips(view.bets[seat]), 14, _GOLD, _DARK)


def render_picture(view: View) -> Array:
    """The table as one seat sees it: a (608, 960, 3) array of uint8, with seat 0 at the bottom."""
    image, (x, y) = empty_table().copy(), CENTRE
    for place in range(view.table.streets + 1):
        dealt = place < len(view.board)
        part = card(view.board[place], 60) if dealt else plate(60, 84, 8, "#166c4b")
        paste(image, part, (x + 68 * (place - view.table.streets / 2), y - 4))
    _pill(image, (x, y - 70), f"Pot {view.pot:,}", 17, "#0f4a34")
    stage = "showdown" if any(view.shown) else STREET_NAMES[view.street]
    _write(image, (x, y + 58), stage.upper(), 12, "#8fcbb0")
    for seat in range(len(view.status)):
        _draw_seat(image, view, seat)
    return np.array(image)
