"""Long work whose result so far is worth printing when it is stopped."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator
from typing import TypeVar

Result = TypeVar("Result")


@contextlib.contextmanager
def stopping_as_at_ctrl_c() -> Iterator[None]:
    """Meanwhile `kill`, or closing the terminal, leaves time to print the result so far."""
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    deadly = [ending for ending in endings if signal.getsignal(ending) == signal.SIG_DFL]
    for ending in deadly:
        signal.signal(ending, signal.default_int_handler)
    try:
        yield
    finally:
        for ending in deadly:
            signal.signal(ending, signal.SIG_DFL)


def until_stopped(work: Callable[[], Result]) -> tuple[Result, BaseException | None]:
    """The result, and any error, Ctrl-C or `kill` that cut it short, to raise once it is shown."""
    try:
        with stopping_as_at_ctrl_c():
            return work(), None
    except BaseException as stop:
        if "result_so_far" not in vars(stop):
            raise
        print("Stopped early. This is the result so far.", file=sys.stderr)
        return vars(stop)["result_so_far"], stop
