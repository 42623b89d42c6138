"""Python processes that answer requests over their pipes, and end when their parent does."""

import contextlib
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import IO, Any

from holdem_arena.workers.launcher import Launcher

_MAX_REQUEST, _MAX_REPLY = 2**30, 2**23
# The pipes move to other descriptors before any import, so no print or input() can touch them.
# Collecting garbage among the imports would take a fifth of the time to start.
_START = """import gc, os
pipes = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
gc.disable()
from holdem_arena.workers.child import serve
from {module} import {answerer} as answerer
gc.freeze()
gc.enable()
serve(*pipes, answerer())"""


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8, "big") + message)
    pipe.flush()


def _messages(pipe: IO[bytes], most: int) -> Iterator[bytes]:
    while 0 < (size := int.from_bytes(pipe.read(8), "big")) <= most:
        if len(message := pipe.read(size)) < size:
            return
        yield message


def serve(requests: int, replies: int, answer: Callable[[Any], bytes]) -> None:
    """The child's side: answers each request in turn."""
    inbox: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with open(requests, "rb") as pipe:
            for message in _messages(pipe, _MAX_REQUEST):
                inbox.put(message)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with open(replies, "wb") as pipe, contextlib.suppress(BrokenPipeError):
        while True:
            _write(pipe, answer(pickle.loads(inbox.get())))


class Child:
    """A process in which `answerer()` makes the function that turns a request into a reply.

    It may be hostile. So only a thread of its own waits for it, and reads one reply to a request.
    """

    def __init__(self, answerer: Callable[[], Callable[[Any], bytes]], launcher: Launcher) -> None:
        code = _START.format(module=answerer.__module__, answerer=answerer.__name__)
        paths = os.pathsep.join(os.path.abspath(path) for path in sys.path)
        # With one thread, a network's sums repeat exactly.
        variables = {"PYTHONPATH": paths, "OMP_NUM_THREADS": "1"}
        command = [sys.executable, "-Pu", "-c", code]
        self._process = launcher.start(command, pipes=True, variables=variables)
        self._requests, self._replies = SimpleQueue[bytes](), SimpleQueue[bytes]()
        threading.Thread(target=self._relay, daemon=True).start()

    def _relay(self) -> None:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(OSError), self._process.stdin as out, self._process.stdout as pipe:
            replies = _messages(pipe, _MAX_REPLY)
            for request in iter(self._requests.get, b""):
                _write(out, request)
                self._replies.put(next(replies, b""))
        self._replies.put(b"")

    def ask(self, request: Any, seconds: float) -> bytes:
        """The reply, which is empty if the process has ended. Raises queue.Empty if it is late."""
        self._requests.put(pickle.dumps(request))
        return self._replies.get(timeout=seconds)

    def close(self) -> None:
        """Ends the process and any that it started."""
        self._process.end()
        self._requests.put(b"")
