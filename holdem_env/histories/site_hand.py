"""A hand as poker sites log it, by seat number and in money, and the Script that it becomes."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeAlias

from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.histories.amounts import Money, decimal_places, in_chips
from holdem_env.histories.script import (
    Mismatch,
    Origin,
    Posts,
    Script,
    Step,
    StepKind,
    action_label,
    salvaging,
)
from holdem_env.histories.stakes import (
    arrange_blinds,
    check_seats,
    position_of,
    seated_table,
    within_caps,
)
from holdem_env.limits import MAX_CHIPS, MAX_PLAYERS, UNLIMITED
from holdem_env.table.config import Betting

# An "extra" blind is live up to the big blind, and dead above it.
PostKind: TypeAlias = Literal["ante", "small", "big", "extra", "dead", "straddle"]

_LIMIT_CAPS = (3, 4, 4, 4)  # four bets a street, of which the big blind is one
_STREET_CARDS = {1: 3, 2: 1, 3: 1}


class _Move(NamedTuple):
    kind: StepKind
    text: str
    seat: int | None = None
    total: Money | None = None
    cards: tuple[int, ...] = ()


@dataclass(slots=True)
class SiteHand:
    """A reader fills this in as it goes through a hand. Seats are the site's own numbers.

    `stakes` are the blinds or, in fixed limit, the two bets. They count only where the blinds
    that were posted do not show them.
    """

    betting: Betting
    stakes: tuple[Money, Money]
    cap: Money = 0  # the most that a player may put in, in a cap game
    button: int | None = None
    origin: Origin = field(default_factory=Origin)
    rake: Money = 0
    fees: Money = 0  # taken from the pot beside the rake
    cash_drop: Money = 0
    names: dict[int, str] = field(default_factory=dict)
    winnings: dict[int, Money] | None = None
    cashed_out: set[int] = field(default_factory=set)  # whose winnings the file leaves out
    _pots: dict[int, dict[int, Money]] = field(default_factory=dict)
    _cash_outs: dict[int, Money] = field(default_factory=dict)
    bets: dict[int, Money] = field(default_factory=dict)  # on this street
    put_in: dict[int, Money] = field(default_factory=dict)
    _stacks: dict[int, Money] = field(default_factory=dict)
    _posts: list[tuple[int, PostKind, Money]] = field(default_factory=list)
    _blinds: dict[int, Money] | None = None  # once all are posted; negative if out of position
    _antes: dict[int, Money] = field(default_factory=dict)
    _big_blind: Money = 0
    _moves: list[_Move] = field(default_factory=list)
    _boards: list[dict[int, tuple[int, ...]]] = field(default_factory=list)
    _cards: list[tuple[int, tuple[int, ...]]] = field(default_factory=list)
    _shown: set[int] = field(default_factory=set)
    _mucks: dict[int, str] = field(default_factory=dict)

    def sit(self, seat: int, name: str, stack: Money) -> None:
        """Lists a player, who is dealt in only if they go on to post or act."""
        if seat in self.names:
            raise Mismatch(f"seat {seat} is listed twice")
        if len(self.names) > 2 * MAX_PLAYERS:  # some may be sitting out
            check_seats(len(self.names))
        self.names[seat], self._stacks[seat] = name, min(stack, self.cap or stack)

    def post(self, seat: int, kind: PostKind, amount: Money) -> None:
        """A forced bet. A straddle's `amount` is the player's total, any blind of theirs in it."""
        if self._blinds is not None:
            raise Mismatch("a blind or an ante is posted after the betting has begun")
        self._posts.append((seat, kind, amount))

    def blind_of(self, seat: int) -> Money:
        """The small or big blind that the seat has posted so far."""
        blinds = (chips for s, kind, chips in self._posts if s == seat and kind in ("small", "big"))
        return next(blinds, 0)

    def bet_of(self, seat: int) -> Money:
        """The seat's total on this street. The forced bets are over once this is asked."""
        self._close_posts()
        return self.bets.get(seat, 0)

    def act(self, seat: int, kind: StepKind, added: Money, text: str) -> None:
        """A fold, a check or call, or a bet or raise, that puts `added` in the pot."""
        total = self.bets[seat] = self.bet_of(seat) + added
        self.put_in[seat] = self.put_in.get(seat, 0) + added
        self._moves.append(_Move(kind, text, seat, None if kind == "fold" else total))

    def deal(self, street: int, cards: tuple[int, ...], text: str) -> None:
        """The board up to a street, or its new cards. A street dealt again starts another board."""
        self._close_posts()
        if len(cards) not in (due := _STREET_CARDS[street], street + 2):
            raise Mismatch(f"this street deals {due} to the board, not {len(cards)}")
        cards = cards[-due:]
        if self._boards and self._boards[0].get(street) == cards:
            return  # some sites repeat the shared cards for each board
        board = next((board for board in self._boards if street not in board), None)
        if board is None:
            if len(self._boards) == MAX_PLAYERS:
                raise Mismatch("the board is run too many times")
            self._boards.append(board := {})
        board[street] = cards
        self.bets.clear()
        if board is self._boards[0]:
            self._moves.append(_Move("board", text, cards=cards))

    def see(self, seat: int, cards: tuple[int, ...]) -> None:
        """Cards that the file gives, whether or not the table saw them."""
        self._cards.append((seat, cards))

    def show(self, seat: int, cards: tuple[int, ...]) -> None:
        """Only both cards lay claim to a pot."""
        self.see(seat, cards)
        if len(cards) == 2 and UNKNOWN not in cards:
            self._shown.add(seat)

    def muck(self, seat: int, text: str) -> None:
        """Gives up any claim at the showdown, unless the seat also shows."""
        self._mucks.setdefault(seat, text)

    def win(self, seat: int, amount: Money, pot: int) -> None:
        """Adds what the seat takes from one pot, after the rake. Pots count from the main one."""
        paid = self._pots.setdefault(pot, {})
        paid[seat] = paid.get(seat, 0) + amount
        self.winnings = self.winnings or {}
        self.winnings[seat] = self.winnings.get(seat, 0) + amount

    def cash_out(self, seat: int, amount: Money) -> None:
        """Adds what the site pays the seat beside the pot, or takes back if it is negative."""
        self._cash_outs[seat] = self._cash_outs.get(seat, 0) + amount

    def _clockwise(self, seats: set[int]) -> list[int]:
        """From the button's left. The button's own seat may be empty."""
        if self.button is None:
            raise Mismatch("the hand does not say which seat has the button")
        button = self.button
        return sorted(seats, key=lambda seat: (seat <= button, seat))

    def _regular_blinds(self) -> tuple[int | None, int | None]:
        """The seats of the small and the big blind, among all that posted such an amount."""
        posted = {(seat, kind) for seat, kind, _ in self._posts}
        order = self._clockwise({seat for seat, kind in posted if kind in ("small", "big")})
        big = next((seat for seat in order if (seat, "big") in posted), None)
        smalls = [seat for seat in order if (seat, "small") in posted and seat != big]
        if not smalls or big is None:
            return next(iter(smalls), None), big
        # Heads-up the small blind sits last, on the button, but still posts first.
        first = next(seat for seat, kind, _ in self._posts if kind in ("small", "big"))
        in_place = order.index(smalls[0]) < order.index(big) or smalls[0] == first
        return smalls[0] if in_place else None, big

    def _close_posts(self) -> None:
        """Sorts the forced bets into live and dead ones, when the last has been posted."""
        if self._blinds is not None:
            return
        small, big = self._regular_blinds()
        antes, live, regular = self._antes, self.bets, {small, big}
        for seat, kind, amount in self._posts:
            if kind in ("ante", "dead") or (kind == "small" and seat != small):
                antes[seat] = antes.get(seat, 0) + amount
            elif kind == "straddle":
                live[seat] = amount
                regular.add(seat)
            else:
                live[seat] = live.get(seat, 0) + amount
        self._big_blind = self.stakes[self.betting != "fixed_limit"]
        if big is not None and antes.get(big, 0) + self.blind_of(big) < self._stacks[big]:
            self._big_blind = self.blind_of(big)
        straddlers = {seat for seat, kind, _ in self._posts if kind == "straddle"}
        highest = max([self._big_blind, *(live[seat] for seat in straddlers)])
        for seat in live.keys() - straddlers:
            # A post that matches a straddle is all live.
            dead = 0 if live[seat] == highest else max(0, live[seat] - self._big_blind)
            live[seat], antes[seat] = live[seat] - dead, antes.get(seat, 0) + dead
        self.put_in = {seat: antes.get(seat, 0) + live.get(seat, 0) for seat in {*antes, *live}}
        self._blinds = {seat: bet if seat in regular else -bet for seat, bet in live.items()}
        if big is not None:
            self._blinds[big] = max(self._blinds[big], self._big_blind)
        for seat in straddlers:
            if self.put_in[seat] == self._stacks[seat]:
                self._blinds[seat] = max(self._blinds[seat], self._big_blind)

    def _dealt_in(self) -> list[int]:
        """Sites also list players who sit the hand out, and those do nothing."""
        seats = {*self.put_in, *self._shown, *self._mucks, *(self.winnings or ())}
        check_seats(len(seats))
        if len(seats) < 2:
            raise Mismatch("a hand needs two players who post or act")
        return self._clockwise(seats)

    def _listed_blinds(self, by_position: list[int]) -> list[Money]:
        """As PHH lists them. A big blind who is all-in by the ante still sets the price."""
        blinds = [(self._blinds or {}).get(seat, 0) for seat in by_position]
        if not any(kind == "big" for _, kind, _ in self._posts):
            for position in (1, 0):  # it is 0 in a hand without a small blind
                if self._antes.get(seat := by_position[position]) == self._stacks[seat]:
                    blinds[position] = self._big_blind
                    break
        return blinds

    def _table_keys(self, order: list[int], scale: int) -> tuple[dict[str, Any], Posts | None]:
        by_position = [order[position_of(place, len(order))] for place in range(len(order))]
        antes = [self._antes.get(seat, 0) for seat in by_position]
        # Equal antes are stakes, even where a player has too few chips for a whole one.
        equal = antes == [min(max(antes), self._stacks[seat]) for seat in by_position]
        first = next((move.seat for move in self._moves if move.seat is not None), None)
        big_blind = int(self._big_blind * scale)
        keys, posts = arrange_blinds(
            [int((max(antes) if equal else ante) * scale) for ante in antes],
            [int(blind * scale) for blind in self._listed_blinds(by_position)],
            None if first is None else order.index(first),
            big_blind=big_blind,
        )
        keys = {"betting": self.betting, "ante_trimming": equal, "big_bet": big_blind} | keys
        if self.betting == "fixed_limit":
            stated = self.stakes[0] == self._big_blind
            keys["big_bet"] = int(self.stakes[1] * scale) if stated else 2 * big_blind
            capped = within_caps((move.kind for move in self._moves), _LIMIT_CAPS)
            keys["max_raises"] = _LIMIT_CAPS if capped else "none"
        return keys, posts

    def _add_steps(self, script: Script, seats: dict[int, int], scale: int) -> None:
        reruns = [cards for board in self._boards[1:] for _, cards in sorted(board.items())]
        moves = self._moves + [_Move("rerun", "another board", cards=cards) for cards in reruns]
        folded = {move.seat for move in moves if move.kind == "fold"}
        mucks = (seat for seat in self._mucks if seat not in self._shown | folded)
        moves += [_Move("muck", self._mucks[seat], seat) for seat in mucks]
        for number, move in enumerate(moves, 1):
            seat = None if move.seat is None else seats[move.seat]
            amount = len(move.cards) if move.total is None else int(move.total * scale)
            try:
                if move.cards:
                    (script.deal_board if move.kind == "board" else script.deal_again)(move.cards)
            except HoldemError as error:
                raise Mismatch(str(error), action_label(number, move.text)) from None
            script.steps.append(Step(move.kind, number, move.text, seat, amount))
            if move.kind == "muck":
                script.mucks |= 1 << (seat or 0)

    def script(self) -> Script:
        """The hand in whole chips, with the seats numbered from the button's left."""
        self._close_posts()
        order = self._dealt_in()
        amounts = [self._stacks[seat] for seat in order] + [self._big_blind]
        amounts += [self.rake, self.fees, self.cash_drop, *self._cash_outs.values()]
        amounts += [amount for _, _, amount in self._posts] + [*(self.winnings or {}).values()]
        places = decimal_places(amounts + [move.total for move in self._moves if move.total])
        scale, seats = 10**places, {seat: place for place, seat in enumerate(order)}
        stacks = tuple(int(self._stacks[seat] * scale) for seat in order)
        for seat, chips in zip(order, stacks, strict=True):
            if not 0 < chips <= MAX_PLAYERS * MAX_CHIPS and chips != UNLIMITED:
                most, name = MAX_PLAYERS * MAX_CHIPS, quoted(self.names[seat])
                raise Mismatch(f"the stack of {name} must be above 0 and at most {most:,} chips")
            if self.put_in.get(seat, 0) > self._stacks[seat]:
                raise Mismatch(f"{quoted(self.names[seat])} puts in more than their stack")
        keys, posts = self._table_keys(order, scale)
        script = Script(
            seated_table(stacks, keys),
            stacks,
            tuple(self.names[seat] for seat in order),
            Decimal(1).scaleb(-places),
            card_room=True,
            posts=posts,
            rake=in_chips(self.rake + self.fees, places),
            fees=in_chips(self.fees, places),
            cash_drop=int(self.cash_drop * scale),
            origin=self.origin,
            cap=int(self.cap * scale),
        )
        if script.cash_drop > MAX_CHIPS:
            raise Mismatch(f"the cash drop is above the limit of {MAX_CHIPS:,} chips")
        for seat, cards in self._cards:
            if seat in seats:
                script.reveal(seats[seat], cards)
        with salvaging(lambda: script):
            self._add_steps(script, seats, scale)
        if self._shown:  # a site logs every hand that is shown
            script.unshown = sum(1 << seat for seat in seats.values() if not script.knows(seat))
        if self.winnings is not None:
            script.winnings = [
                None if seat in self.cashed_out else in_chips(self.winnings.get(seat, 0), places)
                for seat in order
            ]
            for _, paid in sorted(self._pots.items()) if len(self._pots) > 1 else ():
                script.pots.append({seats[seat]: int(won * scale) for seat, won in paid.items()})
            for seat in self._cash_outs.keys() & seats:
                home = self.winnings.get(seat, 0) + self._cash_outs[seat]
                script.taken_home[seats[seat]] = int(home * scale)
        return script
