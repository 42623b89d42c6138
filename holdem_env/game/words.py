"""Poker's words for positions and actions."""

from collections.abc import Sequence

from holdem_env.game.events import Event, Status


def position_names(status: Sequence[Status], button: int) -> list[str]:
    """Each seat's position, such as "BTN" or "UTG"; empty for a seat that is out."""
    clockwise = ((button + step) % len(status) for step in range(len(status)))
    order = [seat for seat in clockwise if status[seat] != "out"]
    others = max(0, len(order) - 3)
    late = ["LJ", "HJ", "CO"][max(0, 4 - others) :]
    early = [f"UTG+{after}" if after else "UTG" for after in range(others - len(late))]
    names = ["BTN", "BB"] if len(order) == 2 else ["BTN", "SB", "BB", *early, *late]
    named = dict(zip(order, names, strict=True))
    return [named.get(seat, "") for seat in range(len(status))]


def verb(event: Event, earlier: Sequence[Event]) -> str:
    """The event's kind, except that the first raise of a later street is a "bet"."""
    if event.kind != "raise" or not event.street:
        return event.kind
    last = next((other for other in reversed(earlier) if other.kind == "raise"), None)
    return "raise" if last and last.street == event.street else "bet"
