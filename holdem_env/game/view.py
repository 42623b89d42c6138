"""A hand in plain terms: its events, and one player's view of it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from holdem_env.game.actions import Legal
from holdem_env.table.config import TableConfig

STREET_NAMES = ("preflop", "flop", "turn", "river")

EventKind: TypeAlias = Literal[
    "ante", "blind", "hole", "fold", "check", "call", "raise", "board", "return", "show", "win"
]
Status: TypeAlias = Literal["active", "all_in", "folded", "out"]


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened. A first bet is a "raise", and a straddle a "blind".

    `amount` is the street total for "raise"; otherwise it is the chips that moved.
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
    """The main pot or a side pot: its chips, the seats that can win it and, at the end, who did."""

    amount: int
    contenders: tuple[int, ...]
    winners: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class View:
    """All that one seat knows, in exact chips. Tuples go by seat; `legal` is empty out of turn."""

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

    @property
    def done(self) -> bool:
        return self.actor is None
