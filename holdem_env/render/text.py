"""Draws one seat's view as text, for `render_mode="ansi"` and `"human"`."""

from holdem_env.game.view import STREET_NAMES, View
from holdem_env.limits import MOST_FINITE

_RECENT_EVENTS = 12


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
