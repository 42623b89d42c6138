"""Starts an outside program and makes sure that it ends."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence

from holdem_env.errors import HoldemError
from holdem_env.files import PathLike, quoted

_SECONDS_TO_LEAVE = 0.5
_STDERR = 2


class Program:
    """`{host}` and `{port}` in the command are filled in; without `{port}`, both are appended."""

    def __init__(self, command: Sequence[str], host: str, port: int, cwd: PathLike | None) -> None:
        words = [str(word) for word in command]
        if not any("{port}" in word for word in words):
            words += ["{host}", "{port}"]
        words = [word.replace("{host}", host).replace("{port}", str(port)) for word in words]
        try:
            # A session of its own, so that whatever it starts in turn can be ended with it.
            self._process = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, stdout=_STDERR, cwd=cwd, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise HoldemError(f"cannot run {quoted(words[0])}: {cause}") from None

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    def stop(self) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_LEAVE)
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
