"""Launcher: starts the processes of one agent, and can keep what they print."""

import contextlib
import os
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any

from holdem_arena.workers.process import Process

MAX_PRINTED = 20_000  # bytes that are kept
_STDERR = 2
_SECONDS_FOR_LAST_WORDS = 1.0


class Launcher:
    """Runs commands in `folder`, with our own rights. What they print goes to our stderr.

    With `keeps_output` it goes to `printed` instead.
    """

    def __init__(self, folder: str | None = None, keeps_output: bool = False) -> None:
        self.folder, self._keeps_output = folder, keeps_output
        self._printed = bytearray()
        self._reader: threading.Thread | None = None

    def start(
        self,
        command: Sequence[str],
        *,
        pipes: bool = False,
        variables: Mapping[str, str] | None = None,
        port: int = 0,
    ) -> Process:
        """Starts a command, with more environment `variables`.

        With `pipes`, its stdin and stdout are ours to talk over. `port` is the one of ours on
        loopback that it will connect to: see the process's `listener`.
        """
        reading, output = os.pipe() if self._keeps_output else (None, _STDERR)
        if reading is not None:
            pipe = open(reading, "rb", buffering=0)  # noqa: SIM115
            self._reader = threading.Thread(target=self._keep, args=(pipe,), daemon=True)
            self._reader.start()
        streams = (subprocess.PIPE, subprocess.PIPE) if pipes else (subprocess.DEVNULL, output)
        options = {"stdin": streams[0], "stdout": streams[1], "stderr": output}
        try:
            return self._run(command, variables or {}, port, options)
        finally:
            if reading is not None:
                os.close(output)

    def _run(
        self, command: Sequence[str], variables: Mapping[str, str], port: int, options: Any
    ) -> Process:
        return Process(command, cwd=self.folder, env={**os.environ, **variables}, **options)

    def _keep(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(2**16):
                self._printed += data[: MAX_PRINTED + 1 - len(self._printed)]

    @property
    def printed(self) -> str:
        """The start of what its processes wrote to stdout and stderr. Read it once they ended."""
        if self._reader:
            self._reader.join(_SECONDS_FOR_LAST_WORDS)
        cut = f"\n[cut at {MAX_PRINTED:,} bytes]" * (len(self._printed) > MAX_PRINTED)
        return self._printed[:MAX_PRINTED].decode(errors="replace") + cut

    @contextlib.contextmanager
    def on_its_clock(self) -> Iterator[None]:
        """Meanwhile we wait for the agent, so it is meant to be busy."""
        yield

    @property
    def breach(self) -> str | None:
        """In words, the limit for passing which its latest process was ended, if it was."""
        return None
