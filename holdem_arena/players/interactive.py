"""The link to a user's agent whose author looks on, as at the table of `holdem play`.

The agent has a process of its own, as in a tournament. But here it has no sandbox, prints to
the terminal, and each fault comes with a traceback.
"""

import faulthandler
import sys
import time
from collections.abc import Callable
from typing import Any

from holdem_agents import load_agent
from holdem_arena.players.faults import FaultError, out_of_time, trace_of, traced_fault_of
from holdem_arena.players.host import Host
from holdem_arena.players.process import ProcessLink
from holdem_arena.workers.launcher import Launcher
from holdem_env import HoldemError, TableConfig

_GRACE = 10.0  # seconds for a process whose time is up to say where it hangs, and to leave


class _InteractiveHost(Host):
    """Each request begins with its seconds. `faulthandler` tells of a hang or crash, even in C."""

    def __call__(self, request: tuple[Any, ...]) -> bytes:
        faulthandler.dump_traceback_later(request[0], exit=True, file=sys.__stderr__ or 2)
        try:
            return super().__call__(request[1:])
        finally:
            faulthandler.cancel_dump_traceback_later()

    def _fault(self, error: BaseException) -> FaultError:
        return error if isinstance(error, FaultError) else traced_fault_of(error)

    def load(self, spec: str, table: TableConfig, network: str | None) -> dict[str, Any]:
        try:
            self._agent, self._table = load_agent(spec, table), table
        except HoldemError as error:
            trace = trace_of(error.__cause__) if error.__cause__ else ""
            raise FaultError("crash", str(error), trace=trace) from None
        return self._traits()


def host_interactive_agent() -> Callable[[Any], bytes]:
    """The function that answers an InteractiveLink's requests."""
    faulthandler.enable()
    return _InteractiveHost()


class InteractiveLink(ProcessLink):
    """What the agent prints goes to our stderr. Starting it does not call its `reset`."""

    answerer = staticmethod(host_interactive_agent)

    def __init__(self, spec: str, table: TableConfig, start_seconds: float) -> None:
        super().__init__(spec, table, Launcher(), start_seconds)

    def _ask(self, seconds: float, *request: Any) -> Any:
        deadline = time.monotonic() + seconds
        try:
            return super()._ask(seconds + _GRACE, seconds, *request)
        except FaultError as fault:
            if fault.fatal and time.monotonic() >= deadline:
                raise out_of_time(seconds, fatal=True) from None
            raise
