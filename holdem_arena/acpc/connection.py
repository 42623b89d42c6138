"""Lines of text over a socket, each within a deadline and a length."""

import socket
import time

from holdem_env import HoldemError

MAX_LINE_BYTES = 65_536
_LONGEST_WAIT = 10**6  # seconds; Windows takes no timeout beyond 2**31 milliseconds


class Junk(HoldemError):
    """A line that the protocol has no meaning for. The next one may be sound."""


def seconds_until(deadline: float) -> float:
    """The time left, as a socket's timeout. Raises TimeoutError if there is none."""
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError("timed out")
    return min(left, _LONGEST_WAIT)


class Connection:
    """Raises TimeoutError past a deadline, and ConnectionError once the other side is gone."""

    def __init__(self, connected: socket.socket) -> None:
        if connected.family in (socket.AF_INET, socket.AF_INET6):
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket = connected
        self._buffer = bytearray()
        self._skipping = False  # the rest of an overlong line

    def send(self, lines: list[str], deadline: float) -> None:
        """Sends the lines. A failure of any kind leaves the connection unusable."""
        self._socket.settimeout(max(min(deadline - time.monotonic(), _LONGEST_WAIT), 1))
        try:
            self._socket.sendall("".join(f"{line}\r\n" for line in lines).encode())
        except OSError as error:  # even a timeout, since half a line may have gone out
            raise ConnectionError(f"the connection is lost: {error}") from None

    def receive(self, deadline: float) -> str:
        """The next line that is neither blank nor a comment."""
        while True:
            end = self._buffer.find(b"\n")
            if end < 0 and len(self._buffer) <= MAX_LINE_BYTES:
                self._fill(deadline)
                continue
            line = self._buffer[:end] if end >= 0 else self._buffer[:]
            del self._buffer[: len(line) + 1]
            skipped, self._skipping = self._skipping, end < 0
            if skipped:
                continue
            if len(line) > MAX_LINE_BYTES:
                raise Junk(f"a line is longer than the limit of {MAX_LINE_BYTES:,} bytes")
            if (text := line.decode(errors="replace").strip()) and text[0] not in "#;":
                return text

    def _fill(self, deadline: float) -> None:
        self._socket.settimeout(seconds_until(deadline))
        try:
            data = self._socket.recv(MAX_LINE_BYTES)
        except TimeoutError:
            raise
        except OSError as error:
            raise ConnectionError(f"the connection is lost: {error}") from None
        if not data:
            raise ConnectionError("the connection was closed")
        self._buffer += data

    def close(self) -> None:
        """Closes the socket."""
        self._socket.close()
