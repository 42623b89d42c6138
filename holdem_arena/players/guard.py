"""Time banks and faults: whatever an outside player does, the hand goes on."""

import time
from collections.abc import Callable
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, get_args

from holdem_arena.players.base import Choice, Player, certain
from holdem_arena.tournament.config import Clock
from holdem_env.errors import IllegalAction
from holdem_env.game.hand import Hand
from holdem_env.kernels import CALL, FOLD

FaultKind: TypeAlias = Literal["crash", "timeout", "print", "illegal", "absent"]
FAULT_KINDS: tuple[FaultKind, ...] = get_args(FaultKind)
RESTARTS = 3  # in a session; after that the player is absent for the rest of it
_DETAIL_LENGTH = 300

_Answer = TypeVar("_Answer")


class FaultError(Exception):
    """`fatal` if the player has to be started again."""

    def __init__(self, kind: FaultKind, detail: str, fatal: bool = False) -> None:
        super().__init__(detail)
        self.kind, self.fatal = kind, fatal


class Link(Protocol):
    """The way to an outside player. A call that takes `seconds` may raise FaultError."""

    forgets: bool

    def start(self, seconds: float) -> None:
        """Brings up a player that remembers nothing."""

    def choose(self, hand: Hand, seconds: float) -> Choice: ...

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None: ...

    def reset(self, seconds: float) -> None: ...

    def stop(self) -> None: ...


class GuardedPlayer(Player):
    """Checks or folds for a player that is at fault, and counts the fault."""

    def __init__(self, name: str, link: Link, clock: Clock) -> None:
        self.name, self._link, self._clock = name, link, clock
        self.forgets = link.forgets
        self.faults = dict.fromkeys(FAULT_KINDS, 0)
        self.first_fault: str | None = None
        self._up, self._restarts, self._bank = False, 0, 0.0

    def _note(self, fault: FaultError) -> None:
        self.faults[fault.kind] += 1
        self.first_fault = self.first_fault or f"{fault.kind}: {fault}"[:_DETAIL_LENGTH]
        if fault.fatal:
            self.close()

    def _start(self) -> None:
        self.close()
        try:
            self._link.start(self._clock.start)
            self._up = True
        except FaultError as fault:
            self._note(FaultError(fault.kind, f"it did not start: {fault}", fatal=True))
            self._restarts = 0

    def _timed(self, call: Callable[..., _Answer], *arguments: Any) -> _Answer | None:
        started = time.monotonic()
        try:
            return call(*arguments, self._bank)
        except FaultError as fault:
            self._note(fault)
        except IllegalAction as error:
            self._note(FaultError("illegal", str(error)))
        finally:
            self._bank = max(0.0, self._bank - (time.monotonic() - started))
        return None

    def start_afresh(self) -> None:
        self._bank, self._restarts = self._clock.bank, RESTARTS
        self._start()

    def reset(self) -> None:
        if self._up:
            self._bank = self._clock.bank
            self._timed(self._link.reset)

    def choose(self, hand: Hand) -> Choice:
        if not self._up:
            self.faults["absent"] += 1
        elif choice := self._timed(self._link.choose, hand):
            return choice
        return certain(FOLD if hand.legal.can_fold else CALL)

    def hand_over(self, hand: Hand, seat: int) -> None:
        if self._up:
            self._timed(self._link.hand_over, hand, seat)
        self._bank = min(self._clock.bank, self._bank + self._clock.per_hand)
        if not self._up and self._restarts:
            self._restarts -= 1
            self._start()

    def close(self) -> None:
        self._up = False
        self._link.stop()
