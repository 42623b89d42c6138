"""Opponent: an agent whose errors, illegal moves and silences cannot stop the table."""

import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from holdem_env import HoldemError, IllegalAction
from holdem_env.game.agents import Agent

T = TypeVar("T")


class Fault(HoldemError):
    """An agent failed. The words are ours, since the agent's own could name its cards."""


def _describe(error: BaseException) -> str:
    if isinstance(error, IllegalAction):
        return "chose an illegal action"
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"raised {type(error).__name__} at {Path(place.filename).name}:{place.lineno}"


class Opponent:
    def __init__(self, name: str, agent: Agent, timeout: float = 30.0) -> None:
        self.name, self.agent, self._timeout = name, agent, timeout
        self._thread: threading.Thread | None = None

    def ask(self, question: Callable[[Agent], T]) -> T:
        """The result of `question(agent)`, or a Fault."""
        if self._thread is not None and self._thread.is_alive():
            raise Fault(f"{self.name} is still busy with an earlier turn")
        answers: list[T] = []
        faults: list[str] = []

        def run() -> None:
            try:
                answers.append(question(self.agent))
            except BaseException as error:  # even sys.exit() in a bot must not end the game
                faults.append(_describe(error))

        # A daemon, so that one which never returns cannot keep the program from ending.
        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()
        self._thread.join(self._timeout)
        if not answers:
            late = f"gave no answer in {self._timeout:g} s"
            raise Fault(f"{self.name} {faults[0] if faults else late}")
        return answers[0]

    def tell(self, method: str, *arguments: Any) -> str:
        """Calls one of a bot's optional methods, and returns what went wrong, if anything."""
        try:
            if hasattr(self.agent, method):
                self.ask(lambda agent: getattr(agent, method)(*arguments))
        except Fault as fault:
            return f"{fault} in {method}()"
        return ""
