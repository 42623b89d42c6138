"""The guard's links to a program that speaks ACPC: by a tournament's rules, and by the dealer's."""

import contextlib
from collections.abc import Iterator

from holdem_arena.acpc.connection import Junk
from holdem_arena.acpc.remote import AcpcBot
from holdem_arena.players.faults import FaultError, out_of_time
from holdem_arena.players.guard import Link
from holdem_arena.players.player import Choice, certain
from holdem_env import Action, Hand, HoldemError, Legal, RaiseTo
from holdem_env.game.agents import bot_move, legal_move


class TournamentLink(Link):
    """A program that is late or lost is started again, with `start_seconds` to connect.

    One on a port stays connected until its owner closes `bot`.
    """

    speaks_acpc = True

    def __init__(self, bot: AcpcBot, start_seconds: float, said_to_forget: bool) -> None:
        super().__init__()
        self._bot, self._start_seconds = bot, start_seconds
        self.forgets = said_to_forget and bot.command is not None

    @contextlib.contextmanager
    def _within(self, seconds: float) -> Iterator[None]:
        self._bot.timeout = seconds
        try:
            with self._bot.launcher.on_its_clock():
                yield
        except TimeoutError:
            raise out_of_time(seconds, fatal=True) from None
        except ConnectionError as error:
            raise FaultError("crash", self._bot.launcher.breach or str(error), fatal=True) from None
        except HoldemError as error:
            raise FaultError("illegal", str(error)) from None

    def start(self) -> None:
        """Runs the command, or waits for the program on the port."""
        with self._within(self._start_seconds):
            self._bot.start(self._start_seconds)
            if self._bot.command is None:
                self._bot.reset()  # leaves behind a hand that it dropped out of

    def choose(self, hand: Hand, seconds: float) -> Choice:
        """The program's answer, which has to be legal as it stands."""
        with self._within(seconds):
            return certain(bot_move(self._bot, hand))

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None:
        """Sends the rest of the hand's states."""
        with self._within(seconds):
            self._bot.hand_over(hand.view(seat))

    def stop(self) -> None:
        """Ends a program that was started by its command."""
        if self._bot.command is not None:
            self._bot.close()


def nearest_legal(action: Action, legal: Legal) -> Action:
    """As the competition's dealer has it: a raise moves into range, and anything else calls."""
    if isinstance(action, RaiseTo) and legal.raise_to:
        return RaiseTo(min(max(action.amount, legal.raise_to[0]), legal.raise_to[1]))
    return int(not (legal.can_fold and (action == 0 or not legal.can_call)))


class DealerLink(Link):
    """A program hears of each action at once, and is never started again.

    The dealer starts and closes `bot`. A lost connection counts only when a decision is missed.
    """

    forgets, speaks_acpc = False, True

    def __init__(self, bot: AcpcBot) -> None:
        super().__init__()
        self._bot = bot

    def watch(self, hand: Hand, seat: int) -> None:
        """Sends the hand's latest state."""
        with contextlib.suppress(ConnectionError):
            self._bot.tell(hand.view(seat))

    def choose(self, hand: Hand, seconds: float) -> Choice:
        """The program's answer. An illegal one is a fault, and the nearest legal one is played."""
        assert hand.actor is not None
        self._bot.timeout = seconds
        try:
            action = self._bot.act(hand.view(hand.actor))
        except TimeoutError:
            raise out_of_time(seconds, fatal=False) from None
        except ConnectionError as error:
            raise FaultError("disconnected", str(error)) from None
        except Junk as error:
            raise FaultError("junk", str(error)) from None
        move = legal_move(hand, nearest := nearest_legal(action, hand.legal))
        if nearest != action:
            raise FaultError("illegal", f"{action} is not legal", instead=move)
        return certain(move)

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None:
        """Sends the hand's last state."""
        with contextlib.suppress(ConnectionError):
            self._bot.hand_over(hand.view(seat))
