"""Prints the results of matches and tournaments."""

import contextlib
import os
import sys
from collections.abc import Iterator

from holdem_arena.match import MatchResult
from holdem_arena.sheets import Sheet, match_sheets


@contextlib.contextmanager
def stdout_kept_clean() -> Iterator[None]:
    """Sends to stderr even what native code and child processes write to stdout meanwhile."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        if sys.__stdout__:
            sys.__stdout__.flush()
        os.dup2(saved, 1)
        os.close(saved)


def print_sheets(sheets: list[Sheet]) -> None:
    print("\n\n".join(sheet.as_text() for sheet in sheets))


def print_match(result: MatchResult) -> None:
    print_sheets(match_sheets(result))
