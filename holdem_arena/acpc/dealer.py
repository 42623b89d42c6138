"""AcpcDealer: deals a match to outside programs, and to agents of ours beside them."""

import contextlib
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from holdem_arena.acpc.lines import Junk
from holdem_arena.acpc.remote import START_SECONDS, AcpcBot
from holdem_arena.players.base import Player, seat_agent
from holdem_arena.variance.estimates import Moments
from holdem_env.errors import HoldemError
from holdem_env.game.actions import Action, RaiseTo, action_of
from holdem_env.game.agents import sample
from holdem_env.game.hand import Hand
from holdem_env.game.view import View
from holdem_env.histories.acpc_notation import load_acpc_table
from holdem_env.settings import whole_number
from holdem_env.table.config import TableConfig, TableLike

REPORT_VERSION = 1
MAX_HANDS = 10**7


def nearest_legal(action: Action, view: View) -> Action:
    """As the competition's dealer has it: a raise moves into range, and anything else calls."""
    legal = view.legal
    if isinstance(action, RaiseTo) and legal.raise_to:
        return RaiseTo(min(max(action.amount, legal.raise_to[0]), legal.raise_to[1]))
    return int(not (legal.can_fold and (action == 0 or not legal.can_call)))


class _Outsider:
    """An outside program's seat. Where the program fails, the seat checks or folds."""

    def __init__(self, bot: AcpcBot, bank: float, per_hand: float) -> None:
        self.bot, self.bank = bot, bank
        self._full_bank, self._per_hand = bank, per_hand
        self.faults: Counter[str] = Counter()

    def tell(self, hand: Hand, seat: int) -> None:
        view = hand.view(seat)
        with contextlib.suppress(ConnectionError):  # counted when a decision is missed
            (self.bot.hand_over if view.done else self.bot.tell)(view)
        if view.done:
            self.bank = min(self._full_bank, self.bank + self._per_hand)

    def act(self, hand: Hand) -> Action:
        view = hand.view(hand._actor)
        self.bot.timeout = self.bank
        started = time.monotonic()
        try:
            action = self.bot.act(view)
        except (TimeoutError, ConnectionError, Junk) as error:
            kind = "junk" if isinstance(error, Junk) else "disconnected"
            self.faults["timeout" if isinstance(error, TimeoutError) else kind] += 1
            return int(not view.legal.can_fold)
        finally:
            self.bank = max(0.0, self.bank - (time.monotonic() - started))
        if (legal := nearest_legal(action, view)) != action:
            self.faults["illegal"] += 1
        return legal


class _Insider:
    """The seat of an agent in this process."""

    def __init__(self, player: Player, rng: np.random.Generator) -> None:
        self.player, self._rng = player, rng
        self.faults: Counter[str] = Counter()

    def tell(self, hand: Hand, seat: int) -> None:
        if hand.done:
            self.player.hand_over(hand, seat)

    def act(self, hand: Hand) -> Action:
        chances, moves = self.player.choose(hand)
        return action_of(moves[0, sample(chances, self._rng.random(1))[0]])


class AcpcDealer:
    """Seats AcpcBots and agents. Each moves one position a hand, and stacks start afresh.

    As in a tournament, a program has `bank` seconds, and each hand refills `per_hand` of them.
    """

    def __init__(
        self,
        players: Sequence[Any],
        table: TableLike = "acpc-no-limit",
        *,
        names: Sequence[str] | None = None,
        seed: int = 0,
        bank: float = 5.0,
        per_hand: float = 0.5,
        network: Any = None,
    ) -> None:
        self.table: TableConfig = load_acpc_table(table)
        if len(players) != (count := self.table.num_players):
            raise HoldemError(f"the table seats {count} players, and {len(players)} were given")
        if names is not None and len(names) != count:
            raise HoldemError(f"names lists {len(names)} names for {count} players")
        if not (bank > 0 and per_hand >= 0):
            raise HoldemError("bank must be above 0 seconds, and per_hand at least 0")
        self.seed = whole_number(seed, 0, 2**64 - 1, "seed")
        self._deals, choices = np.random.default_rng(self.seed).spawn(2)
        self.names = list(names or (f"player_{index}" for index in range(count)))
        self._seats = [
            _Outsider(player, bank, per_hand)
            if isinstance(player, AcpcBot)
            else _Insider(seat_agent(player, self.table, name, network), choices)
            for player, name in zip(players, self.names, strict=True)
        ]
        self._bots = [player for player in players if isinstance(player, AcpcBot)]
        self.payoffs: list[list[int]] = []  # by hand and player

    def start(self, timeout: float = START_SECONDS) -> None:
        """Waits for every outside program, which may connect in any order."""
        for bot in self._bots:
            bot.listen()
        for name, seat in zip(self.names, self._seats, strict=True):
            if isinstance(seat, _Outsider):
                try:
                    seat.bot.start(timeout)
                except (TimeoutError, ConnectionError, HoldemError) as error:
                    raise HoldemError(f"{name}: {error}") from None

    def play_hand(self, hand: Hand | None = None) -> tuple[Hand, list[str]]:
        """Plays the next deal, or a given one, and returns it with the names by seat."""
        if hand is None:
            hand = Hand(self.table, int(self._deals.integers(2**63)))
        count, played = len(self._seats), len(self.payoffs)
        order = [(seat + played) % count for seat in range(count)]
        seats = [self._seats[index] for index in order]
        while True:
            for place, seat in enumerate(seats):
                seat.tell(hand, place)
            if hand.actor is None:
                break
            hand.step(seats[hand.actor].act(hand))
        payoffs = hand._net()
        self.payoffs.append([payoffs[order.index(index)] for index in range(count)])
        return hand, [self.names[index] for index in order]

    def play(self, hands: int, on_hand: Callable[[Hand, list[str]], object] | None = None) -> None:
        """`on_hand` may be the `write` of a HistoryWriter."""
        for _ in range(whole_number(hands, 1, MAX_HANDS, "hands")):
            hand, names = self.play_hand()
            if on_hand is not None:
                on_hand(hand, names)

    def report(self) -> dict[str, Any]:
        """Each player's chips, bb/100 with half its 95% interval, and faults by kind."""
        hands, count = len(self.payoffs), len(self._seats)
        if not hands:
            raise HoldemError("no hand has been played")
        moments = Moments.of(np.array(self.payoffs) * (100 / self.table.big_blind))
        players = [
            {
                "name": self.names[index],
                "chips": sum(payoffs[index] for payoffs in self.payoffs),
                "bb_per_100": float(moments.mean[index]),
                "ci95": moments.estimate(np.eye(count)[index])[1] if hands > 1 else None,
                "faults": dict(seat.faults),
            }
            for index, seat in enumerate(self._seats)
        ]
        return {"version": REPORT_VERSION, "hands": hands, "seed": self.seed, "players": players}

    def close(self) -> None:
        for bot in self._bots:
            bot.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
