"""A hand in plain terms: its events, and one player's view of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeAlias

from holdem_env.arrays import Array
from holdem_env.game.actions import Legal
from holdem_env.table.config import TableConfig
from holdem_env.table.sizes import RaiseSize

STREET_NAMES = ("preflop", "flop", "turn", "river")

EventKind: TypeAlias = Literal[
    "ante", "blind", "hole", "fold", "check", "call", "raise", "board", "return", "show", "win"
]
Status: TypeAlias = Literal["active", "all_in", "folded", "out"]


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened on a `street` (0 to 3), to a `seat` or, for the board, to None.

    `kind` is "ante", "blind" (a straddle too), "hole", "fold", "check", "call", "raise" (a first
    bet too), "board", "return" (of an uncalled bet), "show" or "win". `amount` is the street total
    for "raise", and otherwise the chips that moved. `cards` are those dealt or shown.
    """

    kind: EventKind
    street: int
    seat: int | None = None
    amount: int = 0
    cards: tuple[str, ...] = ()

    def __str__(self) -> str:
        cards = " ".join(self.cards)
        if self.kind == "board":
            return f"{STREET_NAMES[self.street]}: {cards}"
        return f"seat {self.seat} " + _WORDS[self.kind].format(amount=self.amount, cards=cards)


_WORDS = {
    "ante": "antes {amount}",
    "blind": "posts {amount}",
    "hole": "is dealt {cards}",
    "fold": "folds",
    "check": "checks",
    "call": "calls {amount}",
    "raise": "raises to {amount}",
    "return": "takes back {amount}",
    "show": "shows {cards}",
    "win": "wins {amount}",
}


@dataclass(frozen=True, slots=True)
class Pot:
    """The main pot or a side pot.

    `amount` is its chips, and `contenders` the seats that can win it. `winners` are those that
    did, several for a split, and is empty until the hand is over.
    """

    amount: int
    contenders: tuple[int, ...]
    winners: tuple[int, ...] = ()


@dataclass(frozen=True)
class View:
    """All that one seat knows of a hand, in exact chips. `str(view)` says it in plain words.

    Attributes:
        table: The rules and stakes.
        seat: Whose view this is.
        button: The dealer's seat.
        actor: The seat to act, or None when the hand is over.
        street: 0 before the flop, up to 3 on the river.
        hole_cards: The seat's own two cards, such as ("As", "Kd").
        board: The shared cards dealt so far.
        pot: Every chip put in, this street's bets included.
        stacks: By seat, the chips behind.
        bets: By seat, the chips bet on this street.
        status: By seat, "active", "all_in", "folded" or "out" (an empty seat).
        legal: What the seat may do; nothing out of turn.
        events: What has happened, in order.
        shown: By seat, the cards shown at the showdown.
        payoffs: By seat, the net chips, or None until the hand is over.
        first_big_blind: The big blind of the first level if the blinds have risen, else None.
    """

    table: TableConfig
    seat: int
    button: int
    actor: int | None
    street: int
    hole_cards: tuple[str, ...]
    board: tuple[str, ...]
    pot: int
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    status: tuple[Status, ...]
    legal: Legal
    events: tuple[Event, ...]
    shown: tuple[tuple[str, ...], ...]
    payoffs: tuple[int, ...] | None
    first_big_blind: int | None = None
    # Where the events cannot rebuild the hand: the engine's record without cards, and its version.
    _record: tuple[int, Array] | None = field(default=None, repr=False, compare=False)
    # The same for any long hand, so that an observation need not play it all again.
    _shortcut: tuple[int, Array] | None = field(default=None, repr=False, compare=False)

    @property
    def done(self) -> bool:
        """Whether the hand is over."""
        return self.actor is None

    @property
    def complete(self) -> bool:
        """Whether `events` has every action. A batch's hand keeps only its last 128."""
        return self._record is None

    def observation(self, raise_sizes: Sequence[RaiseSize] | None = None) -> dict[str, Array]:
        """What `hand.observe(seat)` gives, so that a bot can ask a policy or a network."""
        from holdem_env.game.hand import Hand  # which imports this module

        view = self if self._shortcut is None else replace(self, _record=self._shortcut)
        return Hand.from_view(view, 0).observe(self.seat, raise_sizes)

    def __str__(self) -> str:
        from holdem_env.game.words import describe  # which imports this module

        return describe(self)

    def __setstate__(self, state: dict[str, Any] | list[Any]) -> None:
        if isinstance(state, list):  # release 1 pickled its fields in order
            state = {each.name: value for each, value in zip(fields(self), state, strict=False)}
        vars(self).update(state)
