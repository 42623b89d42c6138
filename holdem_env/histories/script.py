"""A hand as a file tells it, whatever the format. The button is always the last seat."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from holdem_env.cards.notation import CARD_NAMES, parse_cards
from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.table.config import TableConfig

MAX_HAND_CHARACTERS = 1_000_000

Chips: TypeAlias = int | Fraction
StepKind: TypeAlias = Literal["fold", "call", "raise", "board", "show", "muck"]


class Mismatch(HoldemError):
    """A hand that is damaged, breaks the rules or ends otherwise than recorded."""

    def __init__(self, reason: str, action: str | None = None) -> None:
        super().__init__(reason)
        self.action = action


class Unsupported(HoldemError):
    """A hand that may be sound, but that this engine cannot check."""


class Step(NamedTuple):
    """One recorded action. `amount` is a raise's total, or the number of board cards."""

    kind: StepKind
    number: int
    text: str
    seat: int | None = None
    amount: int | None = None

    def __str__(self) -> str:
        return action_label(self.number, self.text)


def action_label(number: int, text: object) -> str:
    return f"action {number} {quoted(text)}"


@lru_cache(maxsize=8192)
def card_numbers(text: str) -> tuple[int, ...]:
    if len(text) > 30:
        raise Mismatch(f"{quoted(text)} is too many cards")
    return tuple(parse_cards(text, allow_unknown=True))


@dataclass(slots=True)
class Script:
    """All amounts are in chips, of which one is worth `chip` of the file's money."""

    table: TableConfig
    stacks: tuple[int, ...]
    players: tuple[str, ...]
    chip: Decimal = Decimal(1)
    whole_hand_raises: bool = False  # a raise's total counts the earlier streets too
    steps: list[Step] = field(default_factory=list)
    holes: dict[int, tuple[int, ...]] = field(default_factory=dict)
    board: list[int] = field(default_factory=list)
    mucks: int = 0  # a set of seats
    payoffs: list[Chips | None] | None = None  # None for a seat whose stack is unknown
    winnings: list[Chips] | None = None  # taken from the pot, after any rake

    def _claim(self, cards: list[int] | tuple[int, ...]) -> None:
        taken = [card for hole in self.holes.values() for card in hole] + self.board
        for card in cards:
            if card != UNKNOWN and card in taken:
                raise Mismatch(f"{CARD_NAMES[card]} is dealt twice")
            taken.append(card)

    def deal_hole(self, seat: int, cards: tuple[int, ...]) -> None:
        hole = self.holes.get(seat, ()) + cards
        if len(hole) > 2:
            raise Mismatch(f"a player gets two cards, not {len(hole)}")
        self._claim(cards)
        self.holes[seat] = hole

    def deal_board(self, cards: tuple[int, ...]) -> None:
        if len(self.board) + len(cards) > 5:
            raise Mismatch("the board has at most five cards, and is dealt once")
        self._claim(cards)
        self.board += cards

    def reveal(self, seat: int, cards: tuple[int, ...]) -> None:
        """Fills in the cards that the deal left unknown."""
        known = [card for card in self.holes.get(seat, ()) if card != UNKNOWN]
        fresh = [card for card in cards if card != UNKNOWN and card not in known]
        if len(cards) > 2 or len(known) + len(fresh) > 2:
            raise Mismatch("the cards shown are not the cards dealt")
        self._claim(fresh)
        self.holes[seat] = (*known, *fresh, UNKNOWN, UNKNOWN)[:2]

    def knows(self, seat: int) -> bool:
        hole = self.holes.get(seat, ())
        return len(hole) == 2 and UNKNOWN not in hole

    def money(self, chips: Chips) -> str:
        """An amount as the file would write it."""
        return f"{(Decimal(chips.numerator) / chips.denominator * self.chip).normalize():f}"
