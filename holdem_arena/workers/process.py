"""Starts a process in such a way that it can be ended, with all that it starts in turn."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence
from typing import Any


class Process(subprocess.Popen[bytes]):
    """A command in a session of its own. `options` are those of Popen."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        super().__init__(command, start_new_session=True, **options)
        self._ended = False

    def end(self, seconds_to_leave: float = 0.0) -> None:
        """Kills the process and any that it started, after giving it time to leave by itself."""
        if self._ended:  # its number may be another's by now
            return
        if seconds_to_leave:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.wait(seconds_to_leave)
        if hasattr(os, "killpg"):
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self.kill()
        self.wait()
        self._ended = True
