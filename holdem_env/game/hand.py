"""Hand: one hand of hold'em, for scripts, search and CFR."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.notation import Cards, card_names
from holdem_env.earlier import release_1
from holdem_env.earlier.records import RECORD_VERSION, current_records
from holdem_env.engine import direct, single
from holdem_env.engine.state import BOARD, LOG_SIZE, LOGGED_TOTAL, NO_MOVE, NOBODY, TABLE
from holdem_env.errors import HoldemError, IllegalAction
from holdem_env.game.actions import Action, Legal, RaiseTo, action_of, refusal, split_action
from holdem_env.game.events import ActionEvents, Event, Status, list_events, seats_from
from holdem_env.game.fields import BUTTON, FORCED, STREET, read_live, read_pot, seat_reader
from holdem_env.game.records import (
    NO_CARDS,
    blank_record,
    dealt_record,
    fixed_cards,
    public_record,
    recorded_step,
)
from holdem_env.game.view import Pot, View, replayed_record
from holdem_env.layout import state_size
from holdem_env.settings import whole_number
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.endgame import check_endgame_stacks, opening_of
from holdem_env.table.setup import Setup, seed_value, set_up, stack_array
from holdem_env.table.sizes import RaiseSize, size_array

_new, _empty, _FLOAT, _BYTE = object.__new__, np.empty, np.dtype(np.float32), np.dtype(np.int8)


class Hand:
    """One hand of hold'em, from the blinds to the payoffs. Lists go by seat.

    `table` is a preset's name, a file or a TableConfig. `hole_cards` (None for a random hand)
    and `board` fix cards, and the rest come from `seed`, whatever is played. `stacks` replaces
    the table's, and 0 leaves a seat empty. The `button` is by default the last seat with chips.

    >>> hand = Hand("no-limit", seed=0, hole_cards=["AsKd", None])
    >>> hand.raise_to(6)
    >>> hand.fold()
    >>> hand.payoffs
    [-2, 2]

    The hand knows every card. Give a player only `observe`, `view`, `events`,
    `information_key` or `resample` of their own seat.
    """

    __slots__ = ("_action_events", "_actor", "_bytes", "_earlier", "_logged", "_setup")

    def __init__(
        self,
        table: TableLike = "no-limit",
        seed: int | None = None,
        *,
        button: int | None = None,
        hole_cards: Sequence[Cards | None] | None = None,
        board: Cards | None = None,
        stacks: Sequence[int] | None = None,
    ) -> None:
        setup = set_up(TableConfig.load(table))
        players = setup.table.num_players
        chips = setup.stacks if stacks is None else stack_array(stacks, (players,))
        seated = np.flatnonzero(chips).tolist()
        button = seated[-1] if button is None else whole_number(button, 0, players - 1, "button")
        if button not in seated:
            raise HoldemError(f"the button must be a seat with chips, one of {seated}")
        record = blank_record()
        cards = fixed_cards(players, hole_cards, board)
        if setup.table.endgame:
            check_endgame_stacks(setup.table, chips)
            opening_of(setup.table).check_cards(cards, button)
        actor = single.begin(setup.rule_bytes, record, chips, cards, seed_value(seed), button)
        self._adopt(setup, record, actor, setup.opening_length)
        if self._forced:
            self.check_or_call()

    @classmethod
    def from_view(cls, view: View, seed: int | None = None) -> "Hand":
        """A playable hand that gives this view, with every card that it lacks drawn from `seed`.

        A bot can search from it. The unseen cards are uniform: no opponent's range is guessed.
        """
        setup, record, earlier = replayed_record(view, seed)
        hand = cls._from_record(setup, record)
        hand._earlier = earlier
        return hand

    def _adopt(self, setup: Setup, record: Array, actor: int, logged: int) -> Self:
        self._setup, self._bytes = setup, record
        self._actor, self._logged = actor, logged
        self._earlier: tuple[int, ...] = ()  # the actions that have left the record's ring
        self._action_events: ActionEvents | None = None  # as far as they have been asked for
        return self

    @classmethod
    def _first(cls, setup: Setup, seed: int | None) -> Self:
        """An environment's first hand: where nobody has a choice, it waits for a forced check."""
        button = int(np.flatnonzero(setup.stacks)[-1])
        return cls._from_record(setup, dealt_record(setup, setup.stacks, NO_CARDS, seed, button))

    def _next(self, setup: Setup, stacks: Array) -> "Hand":
        """The hand after this one in the same random stream, with the button moved on."""
        record = blank_record()
        actor = direct.follow(setup.rule_bytes, record, self._bytes, stacks)
        return _new(Hand)._adopt(setup, record, actor, setup.opening_length)

    @classmethod
    def _from_record(cls, setup: Setup, record: Array) -> Self:
        """A copy of one record of a batch, which keeps only its last LOG_SIZE actions."""
        actor, logged = record["actor"].item(), record["num_actions"].item()
        return cls.__new__(cls)._adopt(setup, record.view(np.uint8).copy(), actor, logged)

    @property
    def _record(self) -> Array:
        return np.frombuffer(self._bytes, TABLE)

    @property
    def _forced(self) -> bool:
        return bool(self._bytes.item(FORCED))

    @property
    def _live(self) -> int:
        """A bit for each seat that has not folded."""
        return read_live(self._bytes)[0]

    # What everyone at the table knows.

    @property
    def table(self) -> TableConfig:
        """The rules and stakes. For the chips that this hand began with, see `starting_stacks`."""
        return self._setup.table

    @property
    def actor(self) -> int | None:
        """The seat to act, or None when the hand is over."""
        return None if self._actor == NOBODY else self._actor

    @property
    def done(self) -> bool:
        """Whether the hand is over."""
        return self._actor == NOBODY

    @property
    def button(self) -> int:
        """The dealer's seat, which acts last after the flop."""
        return self._bytes.item(BUTTON)

    @property
    def street(self) -> int:
        """0 before the flop, up to 3 on the river."""
        return self._bytes.item(STREET)

    @property
    def board(self) -> tuple[str, ...]:
        """The shared cards dealt so far, such as ("2c", "7d", "9h")."""
        size = self.street + 2 if self.street else 0
        return card_names(self._record["cards"][0, BOARD : BOARD + size].tolist())

    @property
    def pot(self) -> int:
        """Every chip put in, this street's bets included. At the end: those won or raked."""
        return read_pot(self._bytes)[0]

    @property
    def rake(self) -> int:
        """The chips that the house took out of `pot`; 0 until the hand is over."""
        return self.pot - sum(self._by_seat("won")) if self.done else 0

    @property
    def pots(self) -> list[Pot]:
        """The main pot, then each side pot that an all-in has split off. They add up to `pot`.

        During play they count this street's bets, and a bet that nobody has called yet.
        """
        record = self._bytes.copy()
        single.pots(self._setup.rule_bytes, record)
        t = record.view(TABLE)[0]
        pots = zip(t["pot_sizes"].tolist(), t["pot_contenders"].tolist(), strict=False)
        return [
            Pot(chips, self._seats_in(seats), self._winners(seats) if self.done else ())
            for chips, seats in list(pots)[: t["num_pots"]]
        ]

    def _seats_in(self, seats: int) -> tuple[int, ...]:
        return tuple(seats_from(0, seats, self.table.num_players))

    def _winners(self, contenders: int) -> tuple[int, ...]:
        return self._seats_in(single.winners(self._bytes, contenders))

    @property
    def committed(self) -> list[int]:
        """The chips that each seat has in the pot: its ante, its blind and its bets.

        They add up to `pot`, so at the end they leave out a bet that went back uncalled.
        """
        return list(map(operator.add, self._by_seat("committed"), self._by_seat("ante")))

    def _by_seat(self, field: str) -> list[Any]:
        return list(seat_reader(field, len(self._setup.stacks))(self._bytes))

    @property
    def stacks(self) -> list[int]:
        """Chips behind; at the end, with the winnings added."""
        return self._by_seat("stack")

    @property
    def bets(self) -> list[int]:
        """Chips bet on this street."""
        return self._by_seat("bet")

    @property
    def starting_stacks(self) -> list[int]:
        """The chips that each seat had before the antes and blinds."""
        return [now - net for now, net in zip(self.stacks, self._net(), strict=True)]

    def _net(self) -> list[int]:
        return list(map(operator.sub, self._by_seat("won"), self.committed))

    @property
    def payoffs(self) -> list[int] | None:
        """Net chips by seat, or None until the hand is over."""
        return self._net() if self.done else None

    @property
    def status(self) -> list[Status]:
        """For each seat "active" (can still bet), "all_in", "folded" or "out" (an empty seat)."""
        t = self._record[0]
        names: tuple[Status, ...] = ("out", "folded", "all_in", "active")
        sets = [int(t[field]) for field in ("seated", "live", "active")]
        return [names[sum(s >> seat & 1 for s in sets)] for seat in range(self.table.num_players)]

    @property
    def legal(self) -> Legal:
        """What the actor may do, in exact chips."""
        t = self._record[0]
        call, least, most = int(t["call_amount"]), int(t["raise_min"]), int(t["raise_max"])
        return Legal(call > 0, bool(t["can_call"]), call, (least, most) if least else None)

    def _moves(self, raise_sizes: Sequence[RaiseSize] | None = None) -> list[int]:
        sizes = self._setup.sizes if raise_sizes is None else size_array(raise_sizes)
        moves = np.empty(len(sizes) + 2, np.int64)
        single.moves(self._bytes, sizes, moves)
        return moves.tolist()

    def legal_actions(self, raise_sizes: Sequence[RaiseSize] | None = None) -> dict[int, Action]:
        """Each offered action's number, with what it plays: 0, 1 or an exact RaiseTo."""
        moves = enumerate(self._moves(raise_sizes))
        return {number: action_of(move) for number, move in moves if move != NO_MOVE}

    # Playing.

    def step(self, action: Action) -> None:
        """Plays a numbered action or a RaiseTo. An illegal one raises and changes nothing."""
        setup, record = self._setup, self._bytes
        if type(action) is int and 0 <= action < setup.num_actions:
            actor = direct.step(setup.rule_bytes, record, setup.sizes, action, 0)
        else:
            actor = direct.step(setup.rule_bytes, record, setup.sizes, *split_action(action))
        if actor == single.REFUSED:
            raise IllegalAction(refusal(action, self.legal, self._moves()))
        self._acted(actor)

    def _step_also_by(self, action: Action, *other_rules: Callable[..., int]) -> None:
        """Like `step`, but also plays what one of these steps of `engine.recorded` allows."""
        try:
            self.step(action)
        except IllegalAction:
            actor = recorded_step(self._setup, self._bytes, action, other_rules)
            if actor == single.REFUSED:
                raise
            self._acted(actor)

    def _acted(self, actor: int) -> None:
        """Follows the record, in which one more action has been played."""
        self._actor = actor
        self._logged += 1
        if self._logged % LOG_SIZE == 0:
            self._earlier += tuple(self._record["log"][0].tolist())

    def fold(self) -> None:
        """Gives up the hand. It is legal only against a bet."""
        self.step(0)

    def check_or_call(self) -> None:
        """Matches the current bet, if there is one, or goes all-in for less."""
        self.step(1)

    def check_or_fold(self) -> None:
        """Checks if that is free, and otherwise folds."""
        self.step(action_of(single.fallback(self._bytes)))

    def raise_to(self, amount: int) -> None:
        """Bets or raises so that the actor's total for this street is `amount`.

        `legal.raise_to` gives the least and the most. Any other amount raises IllegalAction.
        """
        self.step(RaiseTo(amount))

    def copy(self) -> "Hand":
        """An independent hand with the same cards, those still to come included."""
        twin = _new(type(self))._adopt(self._setup, self._bytes.copy(), self._actor, self._logged)
        twin._earlier = self._earlier
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> "Hand":
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": RECORD_VERSION,
            "setup": self._setup,
            "record": self._record,
            "logged": self._logged,
            "earlier": self._earlier,
        }

    def __setstate__(self, state: Any) -> None:
        state = release_1.hand_state(state)
        record = current_records(state["record"], state["version"])
        self._adopt(state["setup"], record.view(np.uint8), int(record["actor"][0]), state["logged"])
        self._earlier = state["earlier"]

    # What one seat knows.

    def _seat(self, seat: int) -> int:
        if type(seat) is int and 0 <= seat < len(self._setup.stacks):
            return seat
        return whole_number(seat, 0, len(self._setup.stacks) - 1, "seat")

    def observe(
        self, seat: int, raise_sizes: Sequence[RaiseSize] | None = None
    ) -> dict[str, Array]:
        """What the environment gives the seat: a dict of "observation" and "action_mask".

        The mask is for `raise_sizes`, by default the table's, and is all 0 out of turn.
        """
        sizes = None if raise_sizes is None else size_array(raise_sizes)
        return self._observe(self._seat(seat), sizes)

    def _observe(self, seat: int, sizes: Array | None = None) -> dict[str, Array]:
        setup = self._setup
        sizes = setup.sizes if sizes is None else sizes
        out, mask = _empty(setup.observation_size, _FLOAT), _empty(len(sizes) + 2, _BYTE)
        direct.observe(setup.rule_bytes, self._bytes, sizes, seat, out, mask)
        return {"observation": out, "action_mask": mask}

    @property
    def _keeps_every_action(self) -> bool:
        """False only for a hand that was taken from a batch after its ring had filled."""
        return len(self._earlier) == self._logged - self._logged % LOG_SIZE

    def _log(self, first: int = 0) -> list[int]:
        """The actions from the `first` on, or the last LOG_SIZE where earlier ones are lost."""
        t = self._record[0]
        ring, total = t["log"], int(t["num_actions"])
        kept, recent = len(self._earlier), total % LOG_SIZE
        if self._keeps_every_action:
            return [*self._earlier[first:], *ring[max(0, first - kept) : recent].tolist()]
        return ring[recent:].tolist() + ring[:recent].tolist()

    def events(self, seat: int | None = None) -> list[Event]:
        """What has happened in public, in order; given a seat, also the deal of its cards."""
        viewer, t = None if seat is None else self._seat(seat), self._record[0]
        # Taken out while it grows, so that two threads never add the same actions to it.
        actions, self._action_events = self._action_events or ActionEvents(t), None
        actions.add(self._log(actions.count))
        if self._keeps_every_action:
            self._action_events = actions
        return list_events(t, self.table.num_players, actions, viewer)

    def _shown(self) -> tuple[tuple[str, ...], ...]:
        shown = int(self._record["shown"][0])
        return tuple(
            cards if shown >> seat & 1 else () for seat, cards in enumerate(self.hole_cards)
        )

    def view(self, seat: int) -> View:
        """All that the seat knows, in exact chips, and no card that it cannot see."""
        seat, payoffs = self._seat(seat), self.payoffs
        first_big_blind = int(self._setup.rules["reward_unit"][0])
        record = public_record(self._record) if self._logged > LOG_SIZE else None
        return View(
            table=self.table,
            seat=seat,
            button=self.button,
            actor=self.actor,
            street=self.street,
            hole_cards=self.hole_cards[seat],
            board=self.board,
            pot=self.pot,
            stacks=tuple(self.stacks),
            bets=tuple(self.bets),
            status=tuple(self.status),
            legal=self.legal if seat == self._actor else Legal(),
            events=tuple(self.events(seat)),
            shown=self._shown(),
            payoffs=None if payoffs is None else tuple(payoffs),
            first_big_blind=None if first_big_blind == self.table.big_blind else first_big_blind,
            _record=None if self._keeps_every_action else record,
            _shortcut=record,
        )

    def information_key(self, seat: int) -> str:
        """A string that two hands at one table share exactly when `seat` cannot tell them apart."""
        seat, board = self._seat(seat), self.board
        actions = "".join(
            ("f", "c", "c", f"r{entry >> 8 & LOGGED_TOTAL}")[entry & 3] for entry in self._log()
        )
        parts = (
            f"{seat}/{self.button}",
            ",".join(map(str, self.starting_stacks)),
            "".join(sorted(self.hole_cards[seat])),
            "".join([*sorted(board[:3]), *board[3:]]),
            actions,
            ",".join("".join(sorted(cards)) for cards in self._shown()) if self.done else "",
        )
        return "|".join(parts)

    def resample(self, seat: int, seed: int | None = None) -> "Hand":
        """A copy in which every card that `seat` cannot see is dealt anew."""
        twin = self.copy()
        single.resample(self._setup.rule_bytes, twin._bytes, self._seat(seat), seed_value(seed))
        return twin

    # What only the dealer knows.

    @property
    def hole_cards(self) -> list[tuple[str, ...]]:
        """Every seat's cards; none for a seat that is out."""
        cards, seated = self._record["cards"][0].tolist(), int(self._record["seated"][0])
        return [
            card_names(cards[2 * seat : 2 * seat + 2]) if seated >> seat & 1 else ()
            for seat in range(self.table.num_players)
        ]

    def state(self) -> Array:
        """Seat 0's observation, then each seat's hole cards: the input of a central critic."""
        out = np.empty(state_size(self.table.num_players), np.float32)
        single.state(self._setup.rule_bytes, self._bytes, out)
        return out

    def __repr__(self) -> str:
        return f"<Hand street={self.street} pot={self.pot} actor={self.actor}>"
