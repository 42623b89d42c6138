"""What both formats need of a hand: the players in order, and the table as they sat at it."""

from collections.abc import Sequence

from holdem_env.errors import HoldemError
from holdem_env.game.hand import Hand
from holdem_env.game.view import View

DECISIONS = ("fold", "check", "call", "raise")


def positions(view: View) -> list[int]:
    """The seats that were dealt in, from the button's left to the button."""
    seats = len(view.status)
    order = ((view.button + step) % seats for step in range(1, seats + 1))
    return [seat for seat in order if view.status[seat] != "out"]


def unasked_seat(view: View) -> int | None:
    """The last player with chips, if the hand reached a showdown without a word from them."""
    if not view.done or "all_in" not in view.status or "active" not in view.status:
        return None
    seat = view.status.index("active")
    acted = any(event.seat == seat and event.kind in DECISIONS for event in view.events)
    return None if acted else seat


def whole_view(hand: Hand) -> View:
    """A view that holds every action of the hand."""
    if not isinstance(hand, Hand):
        raise HoldemError(f"only a Hand can be written, not {type(hand).__name__}")
    kept, played = len(hand._log()), int(hand._record["num_actions"][0])
    if kept < played:
        raise HoldemError(
            f"this hand has {played} actions, and a batch keeps only the last {kept}; "
            "it cannot be written"
        )
    return hand.view(hand.button)


def names_of(players: Sequence[str] | None, view: View) -> list[str]:
    """The names by position, given names by seat."""
    seats = len(view.status)
    if players is None:
        players = [f"player_{seat}" for seat in range(seats)]
    if isinstance(players, str) or len(players) != seats:
        raise HoldemError(f"players must list a name for each of the {seats} seats")
    return [str(players[seat]) for seat in positions(view)]


def antes_and_blinds(view: View) -> tuple[list[int], list[int]]:
    """By position from the small blind, as many of each as there are players."""
    table, count = view.table, len(positions(view))
    antes = table.ante if isinstance(table.ante, tuple) else (table.ante,) * count
    blinds = (table.small_blind, table.big_blind, *table.straddles, *[0] * count)
    return list(antes[:count]), list(blinds[:count])
