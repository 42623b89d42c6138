"""What commands print: results on stdout, progress and agents' own prints on stderr."""

import contextlib
import ctypes
import json
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from holdem_cli.streams import PlainText, for_styles


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, allow_nan=False))


@contextlib.contextmanager
def _stdout_kept_clean() -> Iterator[None]:
    """Sends to stderr even what native code and child processes write to stdout meanwhile."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        if sys.__stdout__:
            sys.__stdout__.flush()
        if os.name == "posix":
            ctypes.CDLL(None).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[float, float], None]]:
    """Shows a bar and yields `report(done, total)`. Meanwhile, prints go to stderr."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(file=for_styles(sys.stderr))
    bar = Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    task = bar.add_task(label, total=None)
    tenths = 0

    def report(done: float, total: float) -> None:
        nonlocal tenths
        bar.update(task, completed=done, total=total)
        # A log cannot redraw a bar, so a long job writes it a line for each tenth.
        if bar.disable and (bar.tasks[0].elapsed or 0) > 5 and int(10 * done / total) > tenths:
            tenths = int(10 * done / total)
            print(f"{label}: {done / total:.0%}", file=sys.stderr)

    with (
        _stdout_kept_clean(),
        bar,  # on a terminal it takes over stderr, and would pass escape codes on
        contextlib.redirect_stderr(PlainText(sys.stderr)),
        contextlib.redirect_stdout(sys.stderr),
    ):
        yield report


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


@contextlib.contextmanager
def notices(logger: str) -> Iterator[None]:
    """Meanwhile, what this logger has to say and any warning are plain lines on stderr."""
    log, handler = logging.getLogger(logger), _Notices()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: print(f"Warning: {text}", file=sys.stderr)
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = True
