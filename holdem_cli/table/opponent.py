"""Opponent: an agent whose errors, illegal moves, hangs and crashes cannot stop the table."""

import re
import sys
from dataclasses import replace

from holdem_arena.players.clock import TimeBank
from holdem_arena.players.faults import FaultError
from holdem_arena.players.guard import GuardedPlayer
from holdem_arena.players.interactive import InteractiveLink
from holdem_arena.players.player import Choice as Moves
from holdem_arena.players.thread import ThreadLink
from holdem_cli.study.decision import Choice, choice_of
from holdem_cli.table.timeline import UNSEEN, calls_all_in
from holdem_env import Action, Agent, Hand, HoldemError

_CARDS = re.compile(r"\b(?:[2-9TJQKA][cdhs])+\b")


def _labelled(hand: Hand, action: Action, chance: float) -> Choice:
    choice = choice_of(hand, action, chance)
    all_in = choice.action == "call" and calls_all_in(hand)
    return replace(choice, label=f"{choice.label}, all-in") if all_in else choice


def _print_fault(text: str) -> None:
    """Blanks out the cards, since whoever reads the terminal is playing against them."""
    print(_CARDS.sub(UNSEEN, text.rstrip()), file=sys.stderr, flush=True)


class Opponent:
    """An agent under the arena's guard, with `timeout` seconds for each answer.

    Given as a link, it has a process of its own, which is started again whenever it has gone
    down. One that does not start the first time raises HoldemError. A fault's traceback goes to
    stderr, and `remarks` tells of it in our words, since the agent's own could name its cards.
    """

    def __init__(self, name: str, agent: Agent | InteractiveLink, timeout: float = 30.0) -> None:
        self.name, self.agent = name, agent
        self._link = agent if isinstance(agent, InteractiveLink) else ThreadLink(agent)
        self._faults: list[FaultError] = []
        self._closed = False
        bank = TimeBank(timeout, per_call=timeout)
        self.player = GuardedPlayer(name, self._link, bank, self._note, restarts=0)
        self.player.start_afresh()
        if self._faults:
            if self._faults[0].trace:
                _print_fault(self._faults[0].trace)
            raise HoldemError(f"{name}: {self._faults[0].detail}")

    def _note(self, fault: FaultError) -> None:
        if self._closed:  # no fault of the agent, and no move is to be made for it
            raise HoldemError("the table is closed")
        self._faults.append(fault)

    @property
    def is_policy(self) -> bool:
        """Whether it answers with a distribution."""
        return self._link.is_policy

    def remarks(self, method: str = "") -> list[str]:
        """A sentence for each fault since the last call, which names the `method` if given."""
        place = f" in {method}()" if method else ""
        faults, self._faults = self._faults, []
        said = [f"{self.name} {fault.summary}{place}" for fault in faults]
        for remark, fault in zip(said, faults, strict=True):
            _print_fault(f"{remark}:\n{fault.trace or fault.detail}")
        return said

    def choose(self, hand: Hand) -> Moves:
        """Its choice for the seat whose turn it is: at a fault, a check or a fold."""
        if not self.player.is_up:
            self.player.start_afresh()
            self.player.reset()
        return self.player.choose(hand)

    def advice(self, hand: Hand) -> list[Choice]:
        """How the agent would play for the seat whose turn it is. A fault raises HoldemError."""
        if not self.is_policy:
            self.player.reset()
        chances: dict[Action, float] = {n: 0.0 for n in hand.legal_actions() if n < 2}
        chances |= self.choose(hand).by_action()
        if remarks := self.remarks():
            raise HoldemError("; ".join(remarks))
        choices = [_labelled(hand, action, chance) for action, chance in chances.items()]
        return sorted(choices, key=lambda choice: choice.amount * (choice.action == "raise"))

    def close(self) -> None:
        """Ends its process, even in the middle of a turn."""
        self._closed = True
        self.player.close()
