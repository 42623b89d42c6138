"""The render modes that the environments share, and the text of "ansi" and "human"."""

import warnings
from typing import Any

from holdem_env.errors import ConfigError
from holdem_env.game.view import STREET_NAMES, View
from holdem_env.limits import MOST_FINITE

RENDER_MODES = ["ansi", "human", "rgb_array"]
_RECENT_EVENTS = 12


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ConfigError(f"render_mode must be None or one of {RENDER_MODES}, not {mode!r}")
    return mode


def render_text(view: View) -> str:
    """The table as one seat sees it."""
    board = " ".join(view.board) or "-"
    lines = [f"{STREET_NAMES[view.street].capitalize()}   board {board}   pot {view.pot}"]
    for seat, status in enumerate(view.status):
        own = view.hole_cards if seat == view.seat else view.shown[seat]
        cards = " ".join(own) or ("" if status in ("folded", "out") else "?? ??")
        stack = "unlimited" if view.stacks[seat] > MOST_FINITE else view.stacks[seat]
        notes = [
            f"bet {view.bets[seat]}" if view.bets[seat] else "",
            "" if status == "active" else status.replace("_", "-"),
            f"{view.payoffs[seat]:+}" if view.payoffs else "",
        ]
        turn, button = ">" * (seat == view.actor), "(B)" * (seat == view.button)
        line = f"{turn:1} seat {seat:<2} {button:3} {cards:5} {stack:>9}  "
        lines.append((line + "  ".join(filter(None, notes))).rstrip())
    events = [str(event) for event in view.events if event.kind != "hole"]
    lines.append("; ".join(["..."] * (len(events) > _RECENT_EVENTS) + events[-_RECENT_EVENTS:]))
    if view.seat == view.actor:
        lines.append(f"Legal: {view.legal}")
    return "\n".join(lines)


def render(view: View, mode: str | None) -> Any:
    if mode == "ansi":
        return render_text(view)
    if mode == "rgb_array":
        from holdem_env.render.picture import render_picture  # Pillow loads only for those who draw

        return render_picture(view)
    if mode == "human":
        print(render_text(view), end="\n\n")
    else:
        warnings.warn("render() does nothing without a render_mode", stacklevel=3)
    return None
