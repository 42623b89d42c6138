"""AcpcBot: a bot whose decisions come from an outside program."""

import contextlib
import os
import socket
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Self

from holdem_arena.acpc.connection import Connection, Junk, seconds_until
from holdem_arena.acpc.messages import check_version, match_states, parse_action
from holdem_arena.acpc.program import start_program
from holdem_arena.workers.launcher import Launcher
from holdem_arena.workers.process import LOOPBACK, Process
from holdem_env import Action, HoldemError, View
from holdem_env.files import PathLike, quoted
from holdem_env.histories.acpc_notation import BettingText, load_acpc_table
from holdem_env.settings import whole_number
from holdem_env.table.config import TableLike

START_SECONDS = 60.0
_SECONDS_AFTER_JUNK = 0.1  # for a sound answer to follow it
_SECONDS_TO_SEND = 10.0
_SECONDS_TO_LEAVE = 0.5
_SECONDS_BETWEEN_LOOKS = 0.05


class AcpcBot:
    """A bot whose decisions come from a program that speaks the ACPC protocol.

        with AcpcBot("acpc-no-limit", command=["./my_bot"]) as bot:
            play_match([bot, "equity"], "acpc-no-limit", hands=1000)

    A fault raises TimeoutError, ConnectionError or HoldemError (junk). After a timeout or junk
    the program may go on playing; a lost connection takes `start` again.

    Args:
        table: The game: a preset's name, an ACPC game file, a table file or a TableConfig.
        command: The words that start the program. `{host}` and `{port}` in them are filled in;
            without `{port}`, both are appended.
        port: In place of a command, the port to which a program connects by itself. 0 takes any
            that is free, which `listen` returns.
        host: The address to listen on. By default only this machine can connect.
        cwd: The folder to run the command in.

    Attributes:
        timeout: The seconds that the program has for its next answer: 600 unless you set it.
        remembers: Set it to False for a command that keeps nothing once it ends, and matches
            repeat their deals. One on a port cannot be made to forget, so leave that alone.
    """

    speaks_acpc = True

    def __init__(
        self,
        table: TableLike,
        *,
        command: Sequence[str] | None = None,
        port: int | None = None,
        host: str = LOOPBACK,
        cwd: PathLike | None = None,
    ) -> None:
        if (command is None) == (port is None):
            raise HoldemError("an ACPC program needs either a command or a port")
        if command is not None and (isinstance(command, str) or not command):
            raise HoldemError("a command is a list of words, such as ['./bot', 'holdem.game']")
        self.table = load_acpc_table(table)
        self.command, self.host = command, host
        self.launcher = Launcher(None if cwd is None else os.fspath(cwd))
        self.port = whole_number(port or 0, 0, 65_535, "port")
        self.timeout, self.remembers = 600.0, True
        self._start_seconds: float | None = None
        self._listener: socket.socket | None = None
        self._program: Process | None = None
        self._link: Connection | None = None
        self._hand_number = self._sent = 0
        self._betting = BettingText()
        self._recent: deque[str] = deque(maxlen=4096)

    def listen(self) -> int:
        """Opens the port, which the system chooses if it is 0, and returns it."""
        if self._listener is None:
            port = 0 if self.command else self.port
            try:
                family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
                self._listener = socket.create_server((self.host, port), family=family)
            except (OSError, UnicodeError, TypeError) as error:
                raise HoldemError(f"cannot listen on {self.host}:{port}: {error}") from None
            self.port = self._listener.getsockname()[1]
        return self.port

    def start(self, timeout: float = START_SECONDS) -> None:
        """Runs a command afresh, and waits `timeout` seconds for the program to greet."""
        self._start_seconds = timeout
        if self._link is not None and self.command is None:
            return
        self._hang_up()
        self.listen()
        if self.command is not None:
            self._program = start_program(self.command, self.host, self.port, self.launcher)
            if self._program.listener and self._listener:
                self._listener.close()
                self._listener = self._program.listener
            self._hand_number = 0
        try:
            self._link = self._greet(time.monotonic() + timeout)
        except BaseException:
            self._hang_up()
            raise

    def _greet(self, deadline: float) -> Connection:
        turned_away = ""
        while True:
            try:
                with contextlib.ExitStack() as unless_greeted:
                    link = Connection(self._accept(deadline))
                    unless_greeted.callback(link.close)
                    check_version(link.receive(deadline))
                    unless_greeted.pop_all()
                    return link
            except TimeoutError:
                raise TimeoutError(
                    f"no ACPC program greeted on port {self.port} within "
                    f"{self._start_seconds:g} s{turned_away}"
                ) from None
            except (Junk, ConnectionError) as error:
                if self.command is not None:
                    raise
                turned_away = f"; one was turned away: {error}"  # the right one may still come

    def _accept(self, deadline: float) -> socket.socket:
        assert self._listener is not None
        while True:
            self._listener.settimeout(min(seconds_until(deadline), _SECONDS_BETWEEN_LOOKS))
            with contextlib.suppress(TimeoutError):
                return self._listener.accept()[0]
            if self._program is not None and (status := self._program.poll()) is not None:
                raise ConnectionError(f"the program ended with status {status} before connecting")

    @contextlib.contextmanager
    def _connection(self) -> Iterator[Connection]:
        if self._start_seconds is None:
            self.start()
        if self._link is None:
            raise ConnectionError("the program is not connected")
        try:
            yield self._link
        except ConnectionError:
            self._hang_up()
            raise

    def tell(self, view: View) -> str:
        """Sends the states of this hand that the program has not had, and returns the latest."""
        count = len(self._betting.follow(view))
        with self._connection() as link:
            # A forced check ends a hand without an action, and so changes its one state.
            unsent = min(self._sent, count - view.done)
            states = match_states(view, self._hand_number, self._betting, min(unsent, count - 1))
            if fresh := states if unsent < count else []:
                link.send(fresh, time.monotonic() + min(self.timeout, _SECONDS_TO_SEND))
        self._recent.extend(fresh)
        self._sent = count
        return states[-1]

    def act(self, view: View) -> Action:
        """The program's answer to the view, legal or not. Starts it if it was never started."""
        if view.status.count("active") < 2 and not view.legal.can_fold:
            return 1  # the forced bets left nobody a choice
        state = self.tell(view)
        deadline = time.monotonic() + self.timeout
        junk: Junk | None = None
        with self._connection() as link:
            while True:
                try:
                    answered, _, action = (line := link.receive(deadline)).rpartition(":")
                    if answered == state:
                        return parse_action(action, view, self._betting.earlier)
                    if answered not in self._recent:  # else an answer that came too late
                        raise Junk(f"{quoted(line)} does not answer the state that was sent")
                except Junk as error:
                    junk = junk or error
                    deadline = min(deadline, time.monotonic() + _SECONDS_AFTER_JUNK)
                except TimeoutError:
                    raise junk or TimeoutError(f"no answer within {self.timeout:g} s") from None

    def hand_over(self, view: View) -> None:
        """Sends the program the end of a hand, and moves on to the next hand's number."""
        try:
            self.tell(view)
        finally:
            self._hand_number, self._sent = self._hand_number + 1, 0

    def reset(self) -> None:
        """Runs a command afresh. A program on a port cannot be made to forget, and plays on."""
        if self.command is not None and self._start_seconds is not None:
            if self._recent or self._link is None:
                self.start(self._start_seconds)
        elif self._sent:
            self._hand_number, self._sent = self._hand_number + 1, 0

    def _hang_up(self) -> None:
        if self._link is not None:
            self._link.close()
        if self._program is not None:
            self._program.end(_SECONDS_TO_LEAVE)
        self._link = self._program = None
        self._sent = 0
        self._recent.clear()

    def close(self) -> None:
        """Hangs up, closes the port, and ends a program that was started by its command."""
        self._hang_up()
        if self._listener is not None:
            self._listener.close()
            self._listener = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
