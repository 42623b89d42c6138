"""The guard round an agent that may fail: whatever it does, the hand goes on."""

from collections.abc import Callable
from typing import Any, TypeVar

from holdem_arena.players.clock import TimeBank
from holdem_arena.players.faults import FaultError, fault_of
from holdem_arena.players.player import Choice, Player, certain, check_or_fold
from holdem_env import Hand, IllegalAction

RESTARTS = 3  # after each `start_afresh`; beyond them the player is absent until the next

_Answer = TypeVar("_Answer")


class Link:
    """The way to a guarded agent.

    `start`, and each call that is given `seconds`, may raise FaultError.
    """

    forgets = True  # whether `start` brings up an agent that remembers nothing
    speaks_acpc = False

    def __init__(self) -> None:
        self.imports: dict[str, str | None] = {}  # as a Player has them

    def start(self) -> None:
        """Brings the agent up: at first, after a fatal fault, and to make it forget."""

    def varies(self, situations: int) -> bool:
        """Whether it is a policy that fails a spot check. This too may raise FaultError."""
        return False

    def reset(self, seconds: float) -> None:
        """Tells it that a new game begins."""

    def watch(self, hand: Hand, seat: int) -> None:
        """Shows it a hand in play, without waiting for it."""

    def choose(self, hand: Hand, seconds: float) -> Choice:
        """Asks for its choice. An illegal one may raise IllegalAction."""
        raise NotImplementedError

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None:
        """Shows it how a hand ended."""

    def stop(self) -> None:
        """Ends whatever `start` began."""


class GuardedPlayer(Player):
    """Checks or folds for an agent that is at fault. It is absent until `start_afresh`.

    `on_fault` is told of each fault as it happens. An agent that goes down is started again at
    the end of the hand, `restarts` times after each `start_afresh`.
    """

    def __init__(
        self,
        name: str,
        link: Link,
        bank: TimeBank,
        on_fault: Callable[[FaultError], object] | None = None,
        restarts: int = RESTARTS,
    ) -> None:
        super().__init__(name)
        self.forgets, self.speaks_acpc, self.imports = link.forgets, link.speaks_acpc, link.imports
        self._link, self._bank, self._on_fault = link, bank, on_fault
        self._up, self._restarts, self._most_restarts = False, 0, restarts

    @property
    def is_up(self) -> bool:
        """Whether the agent has started, and has not gone down since."""
        return self._up

    def _note(self, fault: FaultError) -> None:
        self.count_fault(fault)
        if self._on_fault:
            self._on_fault(fault)
        if fault.fatal:
            self.close()

    def _start(self) -> None:
        if self._up:
            self.close()
        try:
            self._link.start()
            self._up, self.forgets = True, self.forgets and self._link.forgets
        except FaultError as fault:
            detail = f"it did not start: {fault.detail}"
            self._note(
                FaultError(fault.kind, detail, "did not start", fatal=True, trace=fault.trace)
            )
            self._restarts = 0

    def _timed(self, call: Callable[..., _Answer], *arguments: Any) -> _Answer | FaultError:
        try:
            with self._bank.running() as seconds:
                return call(*arguments, seconds)
        except (FaultError, IllegalAction) as error:
            self._note(fault := error if isinstance(error, FaultError) else fault_of(error))
            return fault

    def start_afresh(self) -> None:
        """Starts the agent anew, with a full time bank and all its restarts."""
        self._bank.fill()
        self._restarts = self._most_restarts
        self._start()

    def varies(self, situations: int) -> bool:
        """Spot-checks a policy, off its clock. As that is no play, a failure there is no fault."""
        try:
            return self._up and self._link.varies(situations)
        except FaultError as fault:
            if fault.fatal:
                self._start()
            return False

    def reset(self) -> None:
        """Tells the agent that a new game begins, and fills its time bank."""
        if self._up:
            self._bank.fill()
            self._timed(self._link.reset)

    def watch(self, hand: Hand, seat: int) -> None:
        """Shows the agent a hand in play, off its clock."""
        if self._up:
            self._link.watch(hand, seat)

    def choose(self, hand: Hand) -> Choice:
        """The agent's choice or, at a fault, a check where that is free and otherwise a fold."""
        if not self._up:
            self.faults["absent"] += 1
        elif isinstance(answer := self._timed(self._link.choose, hand), Choice):
            return answer
        elif answer.instead is not None:
            return certain(answer.instead)
        return check_or_fold(hand)

    def hand_over(self, hand: Hand, seat: int) -> None:
        """Shows the agent how a hand ended, and starts it again if it went down."""
        if self._up:
            self._timed(self._link.hand_over, hand, seat)
        self._bank.hand_over()
        if not self._up and self._restarts:
            self._restarts -= 1
            self._start()

    def close(self) -> None:
        """Ends the agent's process or connection."""
        self._up = False
        self._link.stop()
