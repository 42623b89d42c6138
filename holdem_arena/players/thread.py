"""The link to an agent in this process, which is asked in a thread so that it can be left."""

import threading
from collections.abc import Callable
from typing import TypeVar

from holdem_arena.players.faults import FaultError, out_of_time, traced_fault_of
from holdem_arena.players.guard import Link
from holdem_arena.players.player import Choice, agent_choice
from holdem_env import Hand
from holdem_env.game.agents import tell
from holdem_env.game.protocols import Agent, is_bot

_Answer = TypeVar("_Answer")


class ThreadLink(Link):
    """A thread cannot be killed, so a late agent is asked nothing until it has returned."""

    forgets = False

    def __init__(self, agent: Agent) -> None:
        super().__init__()
        self._agent, self.is_policy = agent, not is_bot(agent)
        self._thread: threading.Thread | None = None
        self._over = threading.Event()

    def ask(self, question: Callable[[Agent], _Answer], seconds: float) -> _Answer:
        """The result of `question(agent)` within `seconds`, or else a FaultError is raised."""
        if self._thread is not None and self._thread.is_alive():
            raise FaultError("absent", "it is still busy", "is still busy with an earlier turn")
        answers: list[_Answer] = []
        faults: list[FaultError] = []
        over = self._over = threading.Event()

        def run() -> None:
            try:
                answers.append(question(self._agent))
            except BaseException as error:  # even sys.exit() in a bot must not end the game
                faults.append(traced_fault_of(error))
            over.set()

        # A daemon, so that one which never returns cannot keep the program from ending.
        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()
        if over.wait(seconds) and (answers or faults):
            self._thread.join()
        if not answers:
            raise faults[0] if faults else out_of_time(seconds, fatal=False)
        return answers[0]

    def stop(self) -> None:
        """Gives up waiting for an answer."""
        self._over.set()

    def _tell(self, method: str, seconds: float, *arguments: object) -> None:
        if hasattr(self._agent, method):
            self.ask(lambda agent: tell(agent, method, *arguments), seconds)

    def reset(self, seconds: float) -> None:
        """Calls the bot's `reset`, if it has one."""
        self._tell("reset", seconds)

    def choose(self, hand: Hand, seconds: float) -> Choice:
        """Asks about a copy of the hand, as play may go on while a late agent still thinks."""
        copy = hand.copy()
        return self.ask(lambda agent: agent_choice(agent, copy), seconds)

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None:
        """Calls the bot's `hand_over`, if it has one."""
        self._tell("hand_over", seconds, hand.view(seat))
