"""Timeline: a hand as frames, each all that the page or the terminal draws at one moment."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, groupby

from holdem_env import Event, Hand, TableConfig, rank_hand
from holdem_env.game.events import PHRASES, STREET_NAMES, position_names, verb
from holdem_env.histories.awards import Awards, pot_awards
from holdem_env.limits import MOST_FINITE

UNSEEN = "??"

# What follows one action, in the order of a live table: all-in hands are shown before the board.
_ORDER = {"ante": 0, "blind": 0, "return": 2, "show": 2, "board": 3, "win": 4}


@dataclass(frozen=True, slots=True)
class Line:
    """A line of the action log."""

    kind: str
    text: str
    who: str = ""
    cards: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Seat:
    """Amounts are text, since a browser's numbers cannot hold every stack."""

    stack: str
    bet: str
    bet_blinds: float
    playing: bool
    cards: tuple[str, ...]
    action: str
    holding: str
    won: str


@dataclass(frozen=True, slots=True)
class Frame:
    """`pots` are the chips gathered in, main pot first; `best` the cards of the best hand shown.

    At the end of a hand the `rake` has left the `pots`. It stays in the `total`.
    """

    board: tuple[str, ...]
    total: str
    pots: tuple[str, ...]
    actor: int | None
    seats: tuple[Seat, ...]
    best: tuple[str, ...]
    log: tuple[Line, ...]
    rake: str = ""
    other_boards: tuple[tuple[str, ...], ...] = ()


def money(chips: int, chip: Decimal | int = 1, sign: str = "") -> str:
    if abs(chips) > MOST_FINITE:
        return "∞"
    return f"{Decimal(chips) * chip:{sign if chips else ''},f}"


def _ante(table: TableConfig) -> int:
    """What all post, or else the big blind alone. Any other is a late player's dead blind."""
    if not isinstance(antes := table.ante, tuple):
        return antes
    return antes[1] if len(antes) > 1 and sum(antes) == antes[1] else min(antes)


def title(table: TableConfig, chip: Decimal | int = 1, unit: str = "") -> str:
    blinds = f"{money(table.small_blind, chip)}/{money(table.big_blind, chip)} {unit}".strip()
    players = sum(chips > 0 for chips in table.starting_stacks)
    size = "heads-up" if players == 2 else f"{players} players"
    cap = "" if table.rake_cap == "none" else f" up to {money(table.rake_cap, chip)}"
    rake = f", rake {100 * table.rake:g}%{cap}" if table.rake else ""
    ante = _ante(table)
    forced = f", ante {money(ante, chip)}" if ante else ""
    if table.straddles:
        forced += f", straddle {'/'.join(money(each, chip) for each in table.straddles)}"
    return f"{table.betting.replace('_', ' ').capitalize()} {blinds}{forced}, {size}{rake}"


def calls_all_in(hand: Hand) -> bool:
    """Whether a call takes the whole stack of the seat whose turn it is."""
    return hand.actor is not None and hand.legal.call_amount == hand.stacks[hand.actor]


class Timeline:
    """Call `update` after every action. Only the `visible` seats' cards and shown ones enter."""

    rake_line = "The rake is {}"

    def __init__(
        self, hand: Hand, names: Sequence[str], visible: Collection[int], chip: Decimal | int = 1
    ) -> None:
        self.frames: list[Frame] = []
        self.names, self._chip = list(names), chip
        self.table, self.button = hand.table, hand.button
        self.positions = position_names(hand.status, hand.button)
        self._cards = [
            cards if seat in visible else () for seat, cards in enumerate(hand.hole_cards)
        ]
        self._stacks = hand.starting_stacks
        self._playing = [status != "out" for status in hand.status]
        self._bets, self._won = [0] * len(names), [0] * len(names)
        self._actions = [""] * len(names)
        self._board: tuple[str, ...] = ()
        self._pots: list[int] = []
        self._pot, self._rake = hand.pot - sum(hand.committed), 0
        self._told: list[Event] = []
        self.update(hand, f"The site adds {self._money(self._pot)}" if self._pot else "")

    def _events(self, hand: Hand) -> list[Event]:
        return hand.events()

    def _awards(self, hand: Hand) -> Awards | None:
        return pot_awards(hand)

    def update(self, hand: Hand, remark: str = "") -> None:
        """Adds the frames of all that has happened since the last call."""
        events = sorted(self._events(hand)[len(self._told) :], key=lambda e: _ORDER.get(e.kind, 1))
        log = [Line("remark", remark)] if remark else []
        for (order, _), group in groupby(events, lambda e: (_ORDER.get(e.kind, 1), e.street)):
            if order >= _ORDER["return"]:
                self._gather(hand)
            alike = list(group)
            log += self._award(hand, alike) if order == _ORDER["win"] else map(self._tell, alike)
            self.frames.append(self._frame(tuple(log)))
            log = []
        self.frames[-1] = replace(self.frames[-1], actor=hand.actor)

    def _gather(self, hand: Hand) -> None:
        self._bets = [0] * len(self._bets)
        self._pots = [pot.amount for pot in hand.pots]
        self._actions = [word if word in ("fold", "all-in") else "" for word in self._actions]

    def _tell(self, event: Event) -> Line:
        word, seat = verb(event, self._told), event.seat
        self._told.append(event)
        if seat is None:
            self._board += event.cards
            return Line("board", STREET_NAMES[event.street].capitalize(), cards=event.cards)
        text = PHRASES[word].format(self._money(event.amount))
        if word == "show":
            self._cards[seat] = event.cards
        elif word == "return":
            self._give(seat, event.amount)
            self._pot -= event.amount
        else:
            self._pay(event, seat, word)
            text += ", all-in" * (self._actions[seat] == "all-in")
        return self._line(word, text, seat, event.cards)

    def _line(self, kind: str, text: str, seat: int, cards: tuple[str, ...] = ()) -> Line:
        if self.names[seat] == "You":
            text = text.replace("s ", " ", 1) if " " in text else text[:-1]
        return Line(kind, text, self.names[seat], cards)

    def _give(self, seat: int, chips: int) -> None:
        self._stacks[seat] += chips
        self._actions[seat] = "" if self._playing[seat] else "fold"

    def _award(self, hand: Hand, wins: list[Event]) -> list[Line]:
        """Pays the winners. Each pot gets a line, and so does the rake."""
        self._told += wins
        won = {event.seat: event.amount for event in wins if event.seat is not None}
        for seat, chips in won.items():
            self._give(seat, chips)
            self._won[seat] = chips
        if awards := self._awards(hand):
            self._pots = [sum(award.values()) for award in awards]
            lines = [self._pot_line(index, sorted(award)) for index, award in enumerate(awards)]
        else:
            self._pots = []
            lines = [self._line("win", f"wins {self._money(won[seat])}", seat) for seat in won]
        self._rake = hand.rake
        if self._rake:
            lines.append(Line("rake", self.rake_line.format(self._money(self._rake))))
        return lines

    def _pot_line(self, index: int, winners: list[int]) -> Line:
        prize = self._money(self._pots[index])
        if len(self._pots) > 1:
            prize += f" from side pot {index}" if index else " from the main pot"
        if winners[0] in self._shown() and (holding := self._holding(winners[0])):
            prize += f" with {holding}"
        if len(winners) == 1:
            return self._line("win", f"wins {prize}", winners[0])
        *others, last = (self.names[seat] for seat in winners)
        return Line("win", f"split {prize}", f"{', '.join(others)} and {last}")

    def _money(self, chips: int) -> str:
        return money(chips, self._chip)

    def _pay(self, event: Event, seat: int, word: str) -> None:
        chips = event.amount - self._bets[seat] * (event.kind == "raise")
        self._stacks[seat] -= chips
        self._bets[seat] += chips * (word != "ante")
        self._pot += chips
        self._playing[seat] = word != "fold"
        voluntary = "" if word in ("ante", "blind") else word
        self._actions[seat] = voluntary if self._stacks[seat] else "all-in"

    def _shown(self) -> list[int]:
        return [e.seat for e in self._told if e.kind == "show" and e.seat is not None]

    def _holding(self, seat: int) -> str:
        cards = (*self._cards[seat], *self._board)
        rankable = self._cards[seat] and self._board and UNSEEN not in cards
        return rank_hand(cards).name if rankable else ""

    def _best(self) -> tuple[str, ...]:
        winners = [seat for seat in self._shown() if self._won[seat] and self._holding(seat)]
        shown = [(*self._cards[seat], *self._board) for seat in winners]
        fives = [max(combinations(cards, 5), key=rank_hand) for cards in shown]
        return tuple(sorted({card for five in fives for card in five}))

    def _frame(self, log: tuple[Line, ...]) -> Frame:
        def text(chips: int) -> str:
            return self._money(chips) if chips else ""

        seats = tuple(
            Seat(
                stack=self._money(self._stacks[seat]),
                bet=text(self._bets[seat]),
                bet_blinds=round(self._bets[seat] / self.table.big_blind, 2),
                playing=playing,
                cards=self._cards[seat],
                action=self._actions[seat],
                holding=self._holding(seat) if playing else "",
                won=text(self._won[seat]),
            )
            for seat, playing in enumerate(self._playing)
        )
        middle = self._pot - sum(self._bets) - self._rake
        pots = tuple(
            map(self._money, self._pots if len(self._pots) > 1 else [middle] * (middle > 0))
        )
        best, rake = self._best(), text(self._rake)
        return Frame(self._board, text(self._pot), pots, None, seats, best, log, rake)
