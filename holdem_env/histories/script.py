"""A hand as a file tells it, whatever the format. The button is always the last seat."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from holdem_env.cards.notation import CARD_NAMES, parse_cards
from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.table.config import TableConfig

MAX_HAND_CHARACTERS = 1_000_000
TOO_LONG = f"the hand is longer than the limit of {MAX_HAND_CHARACTERS:,} characters"
CUT_SHORT = "the hand is cut short"
_MOST_RERUN_CARDS = 40
# The units that are no currency. CHIPS are those of a file that names no unit.
CHIPS, PLAY_MONEY, TOURNAMENT_CHIPS = "chips", "play money", "tournament chips"

Pieces: TypeAlias = Iterator[tuple[str, int]]  # of a file: whole hands, and their first line
Chips: TypeAlias = int | Fraction
StepKind: TypeAlias = Literal["fold", "call", "raise", "board", "rerun", "show", "muck"]


class Mismatch(HoldemError):
    """A hand that is damaged, breaks the rules or ends otherwise than recorded.

    `script` is what could be read of a damaged hand before the fault.
    """

    def __init__(self, reason: str, action: str | None = None) -> None:
        super().__init__(reason)
        self.action = action
        self.script: Script | None = None


class Unsupported(HoldemError):
    """A hand that may be sound, but that this engine cannot check."""


class Step(NamedTuple):
    """One recorded action. A "rerun" deals cards of a second or later board.

    `amount` is the street total of a raise or, where the file gives it, of a check or call.
    For a deal it is the number of cards.
    """

    kind: StepKind
    number: int
    text: str
    seat: int | None = None
    amount: int | None = None

    def __str__(self) -> str:
        return action_label(self.number, self.text)


class Posts(NamedTuple):
    """Blinds that are not the table's: by position, and the seat after which the action opens."""

    blinds: tuple[int, ...]
    last: int


class Origin(NamedTuple):
    """Where a hand was played, its number there, and the unit of its amounts."""

    site: str = ""
    number: str = ""
    unit: str = CHIPS
    own_number: str = ""  # one that counts only within its file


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
    card_room: bool = False  # allows the actions of `engine.recorded.step`
    acpc_dealer: bool = False  # allows those of `engine.recorded.dealers_step`
    posts: Posts | None = None
    steps: list[Step] = field(default_factory=list)
    holes: dict[int, tuple[int, ...]] = field(default_factory=dict)
    board: list[int] = field(default_factory=list)
    reruns: list[int] = field(default_factory=list)  # the new cards of each later board, in turn
    taken: int = 0  # a bit for each card that has been dealt or shown
    mucks: int = 0  # a set of seats
    unshown: int = 0  # the seats that the file says kept a card face down
    payoffs: list[Chips | None] | None = None  # None for a seat whose stack is unknown
    winnings: list[Chips | None] | None = None  # after any rake; None for one who cashed out
    rake: Chips | None = 0  # beyond the table's own; None where the format does not state it
    flaw: str = ""  # a sum in the file that is wrong, which is told if the play itself is sound
    fees: Chips = 0  # the part of the rake that winners need not share evenly, as for a jackpot
    cash_drop: int = 0  # what the site adds to the pot
    taken_home: dict[int, int] = field(default_factory=dict)  # by those who cashed out
    origin: Origin = field(default_factory=Origin)
    cap: int = 0  # the most that a player may put in, to which the stacks have been cut
    pots: list[dict[int, int]] = field(default_factory=list)  # what each paid, if the file says

    def __post_init__(self) -> None:
        """A seat without a name is called by its place."""
        names = list(self.players)
        for seat, name in enumerate(names):
            if not name.strip():
                place = f"p{seat + 1}"
                names[seat] = f"{place} (unnamed)" if place in names else place
        self.players = tuple(names)

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """A script from an earlier release gets the defaults of the fields that it lacks."""
        state[1].pop("by_name", None)
        Script.__init__(self, **state[1])

    def _claim(self, cards: list[int] | tuple[int, ...]) -> None:
        for card in cards:
            if card != UNKNOWN:
                if self.taken >> card & 1:
                    raise Mismatch(f"{CARD_NAMES[card]} is dealt twice")
                self.taken |= 1 << card

    def deal_hole(self, seat: int, cards: tuple[int, ...]) -> None:
        hole = self.holes.get(seat, ()) + cards
        if len(hole) > 2:
            raise Mismatch(f"a player gets two cards, not {len(hole)}")
        self._claim(cards)
        self.holes[seat] = hole

    def deal_board(self, cards: tuple[int, ...]) -> None:
        if len(self.board) + len(cards) > 5:
            raise Mismatch("the board has at most five cards")
        self._claim(cards)
        self.board += cards

    def deal_again(self, cards: tuple[int, ...]) -> None:
        if len(self.reruns) + len(cards) > _MOST_RERUN_CARDS:
            raise Mismatch("the deck has too few cards for another board")
        self._claim(cards)
        self.reruns += cards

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

    def last_to_muck(self, seats: Collection[int]) -> int | None:
        """Who was left with a pot that all these gave up; None unless the file has them all."""
        order = [step.seat for step in self.steps if step.kind == "muck" and step.seat in seats]
        return order[-1] if len(set(order)) == len(seats) else None

    def label(self, seat: int) -> str:
        """A player, for a message: a name in quotes, or p1 and so on for one who has none."""
        return name if (name := self.players[seat]) == f"p{seat + 1}" else quoted(name, 25)

    def money(self, chips: Chips) -> str:
        """An amount as the file would write it."""
        return f"{(Decimal(chips.numerator) / chips.denominator * self.chip).normalize():f}"


@contextmanager
def salvaging(so_far: Callable[[], Script]) -> Iterator[None]:
    """Gives a Mismatch that is raised inside the script `so_far`, if there is one by then."""
    try:
        yield
    except Mismatch as mismatch:
        with suppress(HoldemError):
            mismatch.script = mismatch.script or so_far()
        raise
