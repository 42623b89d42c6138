"""AcpcDealer: deals a match to outside programs, and to agents of ours beside them."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from holdem_arena.acpc.links import DealerLink
from holdem_arena.acpc.remote import START_SECONDS, AcpcBot
from holdem_arena.long_hands import turns_until, within_protocol
from holdem_arena.match import REPORT_VERSION, check_hands
from holdem_arena.players.clock import TimeBank, named_clock
from holdem_arena.players.guard import GuardedPlayer
from holdem_arena.players.player import Player
from holdem_arena.players.seating import Networks, network_of_each, numbered_apart, seat_agent
from holdem_arena.variance.estimates import Moments
from holdem_env import Hand, HoldemError
from holdem_env.game.protocols import AgentLike
from holdem_env.histories.acpc_notation import load_acpc_table
from holdem_env.settings import whole_number
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.naming import table_name


def _seat_program(name: str, bot: AcpcBot, bank: TimeBank) -> Player:
    player = GuardedPlayer(name, DealerLink(bot), bank)
    player.start_afresh()
    return player


class AcpcDealer:
    """Deals a match to outside programs and to agents. Use it in a `with` block.

        with AcpcDealer([AcpcBot(table, command=["./bot"]), "equity"], table) as dealer:
            dealer.start()
            dealer.play(1000)
        print(dealer.report())

    Each player moves one position a hand, and stacks start afresh. A program at fault checks or
    folds; its illegal action becomes the nearest legal one. An agent's mistake is an error.

    Args:
        players: One for each seat: an AcpcBot, a policy, a bot or a name that `load_agent` takes.
        table: A preset's name, an ACPC game file, a table file or a TableConfig.
        names: What to call the players. Equal names are numbered, so that a log can part them.
        seed: Fixes the cards and the agents' random choices.
        clock: A program's time: "default" is a bank of 5 s with 0.5 s a hand, and "acpc", the
            competition's, a bank of 600 s with 7 s a hand.
        bank: The seconds that a program has for thinking, in place of the clock's.
        per_hand: The seconds that each hand puts back, up to the full bank, likewise.
        network: Your own network class or its `file.py:name`, for saved agents that need one.
            Give one for all players, or a list with a class or None for each.

    Attributes:
        payoffs: The net chips so far, by hand and player.
    """

    def __init__(
        self,
        players: Sequence[AgentLike],
        table: TableLike = "acpc-no-limit",
        *,
        names: Sequence[str] | None = None,
        seed: int = 0,
        clock: str = "default",
        bank: float | None = None,
        per_hand: float | None = None,
        network: Networks = None,
    ) -> None:
        self.table: TableConfig = load_acpc_table(table)
        if len(players) != (count := self.table.num_players):
            raise HoldemError(f"the table seats {count} players, and {len(players)} were given")
        if names is not None and len(names) != count:
            raise HoldemError(f"names lists {len(names)} names for {count} players")
        usual = named_clock(clock)
        bank = usual.bank if bank is None else bank
        per_hand = usual.per_hand if per_hand is None else per_hand
        if not (bank > 0 and per_hand >= 0):
            raise HoldemError("bank must be above 0 seconds, and per_hand at least 0")
        self.seed = whole_number(seed, 0, 2**64 - 1, "seed")
        self._deals, self._moves = np.random.default_rng(self.seed).spawn(2)
        self.names = numbered_apart(names or [f"player_{index}" for index in range(count)])
        given = list(zip(self.names, players, network_of_each(network, count), strict=True))
        self._players = [
            _seat_program(name, player, TimeBank(bank, per_hand=per_hand))
            if isinstance(player, AcpcBot)
            else seat_agent(player, self.table, name, own)
            for name, player, own in given
        ]
        self._bots = {name: player for name, player, _ in given if isinstance(player, AcpcBot)}
        self.payoffs: list[list[int]] = []

    def start(self, timeout: float = START_SECONDS) -> None:
        """Starts each command, and waits up to `timeout` seconds for each program to connect.

        They may connect in any order. One that does not raises HoldemError.
        """
        for bot in self._bots.values():
            bot.listen()
        for name, bot in self._bots.items():
            try:
                bot.start(timeout)
            except (TimeoutError, ConnectionError, HoldemError) as error:
                raise HoldemError(f"{name}: {error}") from None

    def play_hand(self, hand: Hand | None = None) -> tuple[Hand, list[str]]:
        """Plays the next deal, or a given one, and returns it with the names by seat."""
        if hand is None:
            hand = Hand(self.table, int(self._deals.integers(2**63)))
        count, played = len(self._players), len(self.payoffs)
        order = [(seat + played) % count for seat in range(count)]
        seated = [self._players[index] for index in order]
        for _ in turns_until(lambda: hand.done):
            assert hand.actor is not None
            for seat, player in enumerate(seated):
                player.watch(hand, seat)
            choice = within_protocol(seated[hand.actor].choose(hand), hand, seated)
            hand.step(choice.draw(self._moves))
        for seat, player in enumerate(seated):
            player.hand_over(hand, seat)
        payoffs = hand.payoffs
        assert payoffs is not None
        self.payoffs.append([payoffs[order.index(index)] for index in range(count)])
        return hand, [self.names[index] for index in order]

    def play(self, hands: int, on_hand: Callable[[Hand, list[str]], object] | None = None) -> None:
        """Plays so many more hands.

        `on_hand` is given each finished hand and the names by seat, so it may be the `write` of a
        HistoryWriter.
        """
        for _ in range(check_hands(hands)):
            hand, names = self.play_hand()
            if on_hand is not None:
                on_hand(hand, names)

    def report(self) -> dict[str, Any]:
        """The result so far as plain values: `version`, `table`, `hands`, `seed` and `players`.

        Each player has its `name`, net `chips`, `bb_per_100` (big blinds won per 100 hands), `ci95`
        (half its 95% interval; None after one hand) and `faults`, which counts those of timeout,
        junk, disconnected and illegal that happened.
        """
        hands, count = len(self.payoffs), len(self._players)
        if not hands:
            raise HoldemError("no hand has been played")
        moments = Moments.of(np.array(self.payoffs) * (100 / self.table.big_blind))
        players = [
            {
                "name": self.names[index],
                "chips": sum(payoffs[index] for payoffs in self.payoffs),
                "bb_per_100": float(moments.mean[index]),
                "ci95": moments.estimate(np.eye(count)[index])[1] if hands > 1 else None,
                "faults": dict(player.faults) if isinstance(player, GuardedPlayer) else {},
            }
            for index, player in enumerate(self._players)
        ]
        about = {"version": REPORT_VERSION, "table": table_name(self.table), "hands": hands}
        return about | {"seed": self.seed, "players": players}

    def close(self) -> None:
        """Hangs up on every program, which ends its match, and ends those that were started."""
        for bot in self._bots.values():
            bot.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
