"""What commands print: results on stdout, progress and agents' own prints on stderr."""

import contextlib
import ctypes
import json
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from holdem_cli.streams import PlainText, for_styles

Result = TypeVar("Result")


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, allow_nan=False))


@contextlib.contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Meanwhile what agents print goes to stderr, even from native code and child processes."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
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

    # On a terminal the bar takes over stderr, and would pass escape codes on.
    with bar, contextlib.redirect_stderr(PlainText(sys.stderr)), prints_to_stderr():
        yield report


def until_stopped(work: Callable[[], Result]) -> tuple[Result, BaseException | None]:
    """The result, and any error, Ctrl-C or `kill` that cut it short, to raise once it is shown."""
    try:
        return work(), None
    except BaseException as stop:
        if "result_so_far" not in vars(stop):
            raise
        print("Stopped early. This is the result so far.", file=sys.stderr)
        return vars(stop)["result_so_far"], stop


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
