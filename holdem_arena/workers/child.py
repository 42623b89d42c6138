"""Python processes that answer requests over their pipes, and end when their parent does."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import IO, Any

from holdem_arena.workers.process import Process

_MAX_MESSAGE = 2**30
# The pipes move to other descriptors before any import, so no print or input() can touch them.
_START = """import os
pipes = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
from holdem_arena.workers.child import serve
from {module} import {answerer} as answerer
serve(*pipes, answerer())"""


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8, "big") + message)
    pipe.flush()


def _messages(pipe: IO[bytes]) -> Iterator[bytes]:
    while 0 < (size := int.from_bytes(pipe.read(8), "big")) <= _MAX_MESSAGE:
        if len(message := pipe.read(size)) < size:
            return
        yield message


def serve(requests: int, replies: int, answer: Callable[[Any], bytes]) -> None:
    """The child's side: answers each request in turn."""
    inbox: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with open(requests, "rb") as pipe:
            for message in _messages(pipe):
                inbox.put(message)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with open(replies, "wb") as pipe, contextlib.suppress(BrokenPipeError):
        while True:
            _write(pipe, answer(pickle.loads(inbox.get())))


class Child:
    """A process in which `answerer()` makes the function that turns a request into a reply.

    Each reply arrives in `inbox` as (child, bytes), and the end of the process as (child, None).
    """

    def __init__(
        self,
        answerer: Callable[[], Callable[[Any], bytes]],
        inbox: "SimpleQueue[tuple[Child, bytes | None]]",
        *,
        folder: str | None = None,
        quiet: bool = False,
    ) -> None:
        code = _START.format(module=answerer.__module__, answerer=answerer.__name__)
        paths = os.pathsep.join(os.path.abspath(path) for path in sys.path)
        self._process = Process(
            [sys.executable, "-P", "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            cwd=folder,
            # With one thread, a network's sums repeat exactly.
            env=os.environ | {"PYTHONPATH": paths, "OMP_NUM_THREADS": "1"},
        )
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: "SimpleQueue[tuple[Child, bytes | None]]") -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for message in _messages(pipe):
                inbox.put((self, message))
        inbox.put((self, None))

    def send(self, request: Any) -> None:
        """Sends a request, which has to be picklable."""
        assert self._process.stdin
        with contextlib.suppress(OSError):  # the inbox tells of a death
            _write(self._process.stdin, pickle.dumps(request))

    def close(self) -> None:
        """Ends the process and any that it started."""
        assert self._process.stdin
        self._process.end()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
