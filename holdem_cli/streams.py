"""The standard streams, made safe for any text: a name or a file's line is only ever shown."""

import contextlib
import io
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

# Control characters but for tabs and line ends, and those that reorder a line.
_STEERING = re.compile("(?!\r\n)[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def spelt_out(text: str) -> str:
    r"""The text with what could steer a terminal written as in Python, such as \x1b."""
    return _STEERING.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


class PlainText:
    """A text stream that passes no escape code on to the one `beneath` it."""

    encoding = "utf-8"  # it takes any text. Told of ASCII, Typer would write around it

    def __init__(self, beneath: Any) -> None:
        self.beneath = beneath

    def write(self, text: str) -> int:
        self.beneath.write(spelt_out(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def isatty(self) -> bool:
        """False, so that libraries leave out the colours that would be spelt out."""
        return False

    def __getattr__(self, name: str) -> Any:
        return getattr(self.beneath, name)


def for_styles(stream: Any) -> Any:
    """The stream that takes our own colours and progress bars."""
    return for_styles(stream.beneath) if isinstance(stream, PlainText) else stream


@contextlib.contextmanager
def plain_streams() -> Iterator[None]:
    """Meanwhile, escape codes and what an encoding lacks are spelt out in all that is printed."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):  # it has been read from
                stream.reconfigure(errors="backslashreplace")
    with (
        contextlib.redirect_stdout(sys.stdout and PlainText(sys.stdout)),
        contextlib.redirect_stderr(sys.stderr and PlainText(sys.stderr)),
    ):
        yield
