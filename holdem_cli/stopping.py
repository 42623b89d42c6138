"""Long work whose result so far is worth printing when it is stopped."""

import sys
from collections.abc import Callable
from typing import TypeVar

from holdem_cli.output import stopping_as_at_ctrl_c

INTERRUPTED = 130  # the exit status

Result = TypeVar("Result")


def until_stopped(work: Callable[[], Result]) -> tuple[Result, bool]:
    """The result, and whether Ctrl-C or `kill` cut it short. With none so far, it raises."""
    try:
        with stopping_as_at_ctrl_c():
            return work(), False
    except KeyboardInterrupt as stop:
        if "result_so_far" not in vars(stop):
            raise
        print("Interrupted. This is the result so far.", file=sys.stderr)
        return vars(stop)["result_so_far"], True
