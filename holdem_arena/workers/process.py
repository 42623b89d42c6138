"""Starts a process in such a way that it ends with us, with all that it starts in turn."""

import contextlib
import os
import signal
import socket
import subprocess
import threading
from collections.abc import Sequence
from typing import Any

LOOPBACK = "127.0.0.1"  # where other processes reach us unless told otherwise
_HAS_GROUPS = hasattr(os, "killpg")
# Its input closes when we end, however that happens, and even if no code of ours can run by then.
_WATCH = 'read -r never; kill -s KILL -- "-$0"'


def _watcher(group: int) -> subprocess.Popen[bytes]:
    """A shell that kills the process group once we are gone. Signals to our own group miss it."""
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCH, str(group)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


class Process(subprocess.Popen[bytes]):
    """A command in a session of its own. `options` are those of Popen."""

    listener: socket.socket | None = None  # where it connects to, if it has a loopback of its own

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        super().__init__(command, start_new_session=True, **options)
        self._ended, self._ending, self._watcher = False, threading.Lock(), None
        try:
            self._watcher = _watcher(self.pid) if _HAS_GROUPS else None
        except BaseException:
            self.end()
            raise

    def end(self, seconds_to_leave: float = 0.0) -> None:
        """Kills the process and any that it started, after giving it time to leave by itself."""
        with self._ending:
            if not self._ended:  # or its number may be another's by now
                self._end(seconds_to_leave)

    def _end(self, seconds_to_leave: float) -> None:
        if seconds_to_leave:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.wait(seconds_to_leave)
        if _HAS_GROUPS:
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        if self._watcher:
            with self._watcher:
                self._watcher.kill()
        self.kill()
        self.wait()
        self._ended = True
