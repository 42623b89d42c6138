"""The ways in which an agent fails, and the words for them."""

import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from holdem_env import IllegalAction

FaultKind: TypeAlias = Literal[
    "crash", "timeout", "print", "illegal", "absent", "junk", "disconnected"
]
# Those that matches and tournaments report. Only the ACPC dealer counts the other two, and only
# matches that release 2 or earlier saved have a "print".
FAULT_KINDS: tuple[FaultKind, ...] = ("crash", "timeout", "print", "illegal", "absent")


def by_kind(counts: Mapping[Any, int]) -> dict[str, int]:
    """A count for each of FAULT_KINDS, as results hold them."""
    return {kind: counts.get(kind, 0) for kind in FAULT_KINDS}


class FaultError(Exception):
    """An agent failed at one call.

    `detail` may quote the agent, and so name its cards. `summary` follows the agent's name, is in
    our words alone, and may be shown to its opponents. `fatal` says that the agent has to be
    started again, and `instead` is a move to play for it in place of a check or fold. `trace`
    is the agent's traceback, where that is wanted.
    """

    def __init__(
        self,
        kind: FaultKind,
        detail: str,
        summary: str = "failed",
        *,
        fatal: bool = False,
        instead: int | None = None,
        trace: str = "",
    ) -> None:
        super().__init__(detail)
        self.kind, self.detail, self.summary = kind, detail, summary
        self.fatal, self.instead, self.trace = fatal, instead, trace


def _origin(error: BaseException) -> tuple[str, int | None]:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return Path(frame.filename).name, frame.lineno


def describe(error: BaseException) -> str:
    """An agent's exception, with the line that raised it."""
    file, line = _origin(error)
    return f"{type(error).__name__}: {error} ({file}, line {line})"


def fault_of(error: BaseException) -> FaultError:
    """The fault of an agent that was asked something and raised this."""
    if isinstance(error, IllegalAction):
        return FaultError("illegal", str(error), "chose an illegal action")
    file, line = _origin(error)
    return FaultError("crash", describe(error), f"raised {type(error).__name__} at {file}:{line}")


def trace_of(error: BaseException) -> str:
    """The traceback as Python prints it."""
    return "".join(traceback.format_exception(error))


def traced_fault_of(error: BaseException) -> FaultError:
    """Like `fault_of`, with the `trace` of a crash."""
    fault = fault_of(error)
    fault.trace = trace_of(error) if fault.kind == "crash" else ""
    return fault


def out_of_time(seconds: float, fatal: bool) -> FaultError:
    """The fault of an agent that had so many seconds."""
    return FaultError(
        "timeout", "its time ran out", f"gave no answer in {seconds:g} s", fatal=fatal
    )
