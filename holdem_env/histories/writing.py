"""What the writers share: a hand's players in order, their names, and a check of the text."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from holdem_env.engine.state import LOG_SIZE
from holdem_env.errors import HoldemError
from holdem_env.game.events import DECISIONS
from holdem_env.game.hand import Hand
from holdem_env.game.view import View
from holdem_env.histories.playback import IrregularHand, RecordedHand
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import MAX_HAND_CHARACTERS, TOO_LONG, Pieces
from holdem_env.limits import MAX_CHIPS, MOST_FINITE, UNLIMITED

_FRAME = 100  # characters that a file adds to a hand's own, such as its number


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
    if isinstance(hand, IrregularHand):
        raise HoldemError(
            "a hand read with irregular blinds, a cash drop or several boards cannot be written"
        )
    if not (view := hand.view(hand.button)).complete:
        raise HoldemError(
            f"this hand has {hand._logged} actions, and a batch keeps only the last {LOG_SIZE}; "
            "it cannot be written"
        )
    return view


def has_sites_rake(hand: Hand) -> bool:
    """Whether the hand was read from a file with a rake that its table does not state."""
    return not hand.table.rake and hand.rake > 0


def written_stacks(starting: list[int], view: View) -> list[int]:
    """An unlimited stack becomes a round number beyond reach: with inf the result would be lost."""
    amounts = [chips for chips in starting if chips < MOST_FINITE]
    reach = sum(amounts) + sum(event.amount for event in view.events) + view.table.big_bet
    stand_in = min(10 ** max(9, len(str(reach)) + 1), UNLIMITED)
    return [chips if chips < MOST_FINITE else stand_in for chips in starting]


def names_of(players: Sequence[str] | None, view: View) -> list[str]:
    """The names by position, given names by seat."""
    seats = len(view.status)
    if players is None:
        players = [f"player_{seat}" for seat in range(seats)]
    if isinstance(players, str) or len(players) != seats:
        raise HoldemError(f"players must list a name for each of the {seats} seats")
    return [str(players[seat]) for seat in positions(view)]


class UniqueNames:
    """One file's names, as its format can `spell` them. Each player keeps one of their own.

    Where two would read alike, the later is numbered. Equal names at one table go by seat.
    """

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell = spell
        self._spelt: dict[tuple[str, int], str] = {}
        self._taken: set[str] = set()

    def _enter(self, player: tuple[str, int]) -> None:
        plain = self._spell(player[0]) or "_"
        choices = itertools.chain([plain], (f"{plain}_{number}" for number in itertools.count(2)))
        self._spelt[player] = next(name for name in choices if name not in self._taken)
        self._taken.add(self._spelt[player])

    def of(self, players: Sequence[str] | None, view: View) -> list[str]:
        """The written names by position, given names by seat."""
        order, seen, seated = positions(view), Counter[str](), {}
        for seat, name in sorted(zip(order, names_of(players, view), strict=True)):
            seated[seat] = name, seen[name]
            seen[name] += 1
        new = [player for player in seated.values() if player not in self._spelt]
        # A name that needs no change has the first claim to itself.
        for player in sorted(new, key=lambda each: (each[1], self._spell(each[0]) != each[0])):
            self._enter(player)
        return [self._spelt[seated[seat]] for seat in order]


def antes_and_blinds(view: View) -> tuple[list[int], list[int]]:
    """By position from the small blind, as many of each as there are players."""
    table, count = view.table, len(positions(view))
    antes = table.ante if isinstance(table.ante, tuple) else (table.ante,) * count
    blinds = (table.small_blind, table.big_blind, *table.straddles, *[0] * count)
    return list(antes[:count]), list(blinds[:count])


def _is_unusual(hand: Hand) -> bool:
    """Whether it came from a file or holds amounts that no table starts with."""
    finite = (chips for chips in hand.starting_stacks if chips < MOST_FINITE)
    largest = max(hand.pot, hand.table.big_bet, *finite)
    return isinstance(hand, RecordedHand) or largest > MAX_CHIPS


def require_readable(
    text: str, hand: Hand, format_name: str, read: Callable[[Pieces, Path, None], Iterator[Replay]]
) -> None:
    """Raises HoldemError if `read` would refuse this text of a hand.

    Only an unusual hand is read back, since that takes longer than the writing.
    """
    if len(text) > MAX_HAND_CHARACTERS - _FRAME:
        raise HoldemError(f"this hand cannot be written as {format_name}: {TOO_LONG}")
    for replay in read(iter([(text, 1)]), Path(), None) if _is_unusual(hand) else ():
        if replay.status != "matched":
            where = f"at {replay.action}, " if replay.action else ""
            raise HoldemError(
                f"this hand cannot be written as {format_name}, as it would not read back: "
                f"{where}{replay.reason}"
            )
