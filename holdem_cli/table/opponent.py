"""Opponent: an agent whose errors, illegal moves and silences cannot stop the table."""

from holdem_arena.players.clock import TimeBank
from holdem_arena.players.faults import FaultError
from holdem_arena.players.guard import GuardedPlayer
from holdem_arena.players.thread import ThreadLink
from holdem_cli.study.strategy import Choice, choices
from holdem_env import Agent, Hand, HoldemError


class Opponent:
    """An agent under the arena's guard, as `player`, with `timeout` seconds for each answer.

    What it says of a fault is in our words, since the agent's own could name its cards.
    """

    def __init__(self, name: str, agent: Agent, timeout: float = 30.0) -> None:
        self.name, self.agent, self._timeout = name, agent, timeout
        self._link = ThreadLink(agent)
        self._faults: list[FaultError] = []
        bank = TimeBank(timeout, per_call=timeout)
        self.player = GuardedPlayer(name, self._link, bank, self._faults.append)
        self.player.start_afresh()

    def remarks(self, method: str = "") -> list[str]:
        """A sentence for each fault since the last call, which names the `method` if given."""
        place = f" in {method}()" if method else ""
        said = [f"{self.name} {fault.summary}{place}" for fault in self._faults]
        self._faults.clear()
        return said

    def advice(self, hand: Hand) -> list[Choice]:
        """How the agent would play for the seat whose turn it is. A fault raises HoldemError."""
        copy = hand.copy()
        try:
            return self._link.ask(lambda agent: choices(agent, [copy])[0], self._timeout)
        except FaultError as fault:
            raise HoldemError(f"{self.name} {fault.summary}") from None
