"""Sandbox: the launcher of an entrant that is not trusted."""

import contextlib
import json
import os
import platform
import shutil
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from holdem_arena.sandbox.bubblewrap import SCRATCH, arguments
from holdem_arena.sandbox.calls import MACHINES, call_filter
from holdem_arena.sandbox.rights import MEGABYTE, Rights
from holdem_arena.sandbox.usage import Usage, usage_of
from holdem_arena.workers.launcher import Launcher
from holdem_arena.workers.process import Process
from holdem_env import HoldemError

MAX_SCRATCH_FILES = 10_000
_SECONDS_BETWEEN_LOOKS = 0.05
_HARMLESS_VARIABLES = "PATH", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "NUMBA_BOUNDSCHECK"
_INSIDE = Path(__file__).with_name("inside.py")


class Sandbox(Launcher):
    """Runs each command in a new sandbox, and ends it if it passes a limit."""

    def __init__(self, folder: str, rights: Rights) -> None:
        super().__init__(folder, keeps_output=True)
        self._rights, self._workplace, self._breach = rights, os.path.abspath(folder), list[str]()
        self._clock: tuple[float, float | None] = 0.0, None  # seconds so far, and running since

    def _run(
        self, command: Sequence[str], variables: Mapping[str, str], port: int, options: Any
    ) -> Process:
        rights, limits = self._rights, self._rights.limits
        # The entrant can read bubblewrap's own environment too, so that is the one to leave bare.
        names = (*_HARMLESS_VARIABLES, *rights.variables)
        passed = {name: os.environ[name] for name in names if name in os.environ}
        options["env"] = {"HOME": SCRATCH, "OMP_NUM_THREADS": "1", **passed, **variables}
        ours, theirs = socket.socketpair()
        with ours, theirs, tempfile.TemporaryFile() as calls, tempfile.TemporaryFile() as info:
            calls.write(call_filter())
            calls.seek(0)
            files = calls.fileno(), info.fileno(), theirs.fileno()
            words = [shutil.which("bwrap"), *arguments(rights, self._workplace)]
            words += ["--seccomp", str(files[0]), "--info-fd", str(files[1])]
            numbers = limits.memory * MEGABYTE, limits.processes, port * (not rights.internet)
            inside = sys.executable, "-IS", _INSIDE, *numbers, files[2], *command
            process = Process(list(map(str, (*words, *inside))), pass_fds=files, **options)
            theirs.close()
            try:
                started, listeners, _, _ = socket.recv_fds(ours, 1, 1)
                if not started:
                    raise HoldemError(f"the sandbox did not start: {self.printed[-300:].strip()}")
                process.listener = socket.socket(fileno=listeners[0]) if listeners else None
                info.seek(0)
                first = json.load(info)["child-pid"]
            except BaseException:
                process.end()
                raise
        self._breach = []
        watched = process, first, self._breach
        threading.Thread(target=self._watch, args=watched, daemon=True).start()
        return process

    def _seconds_on_its_clock(self) -> float:
        seconds, since = self._clock
        return seconds if since is None else seconds + time.monotonic() - since

    @contextlib.contextmanager
    def on_its_clock(self) -> Iterator[None]:
        """Meanwhile it may keep one core busy."""
        self._clock = self._seconds_on_its_clock(), time.monotonic()
        try:
            yield
        finally:
            self._clock = self._seconds_on_its_clock(), None

    def _passed(self, usage: Usage, seconds_ahead: float) -> str | None:
        limits = self._rights.limits
        passed = {
            f"{limits.memory:,} MB of memory": usage.memory > limits.memory * MEGABYTE,
            f"{limits.processes:,} processes and threads": usage.threads > limits.processes,
            f"{MAX_SCRATCH_FILES:,} scratch files": usage.files > MAX_SCRATCH_FILES,
            "one core, in its own turns": seconds_ahead > limits.spare_seconds,
        }
        return next(filter(passed.get, passed), None)

    def _watch(self, process: Process, first: int, breach: list[str]) -> None:
        ahead, balance = 0.0, -self._seconds_on_its_clock()
        while process.poll() is None:
            if usage := usage_of(first):
                balance, before = usage.seconds - self._seconds_on_its_clock(), balance
                ahead = max(0.0, ahead + balance - before)  # time that it left unused is gone
                if limit := self._passed(usage, ahead):
                    breach.append(f"it passed its limit of {limit}")
                    process.end()
            time.sleep(_SECONDS_BETWEEN_LOOKS)

    @property
    def breach(self) -> str | None:
        """In words, the limit for passing which its latest process was ended, if it was."""
        return self._breach[0] if self._breach else None


def _obstacle() -> str | None:
    if sys.platform != "linux" or platform.machine() not in MACHINES:
        return f"it needs Linux on {' or '.join(MACHINES)}, as in a virtual machine or WSL 2"
    remedy = "install bubblewrap 0.8 or later, from your system's packages or conda-forge"
    if not shutil.which("bwrap"):
        return remedy
    try:
        Sandbox(SCRATCH, Rights()).start([sys.executable, "-IS", "-c", ""]).end()
    except HoldemError as error:
        return f"{error}. So {remedy}, and let it make user namespaces"
    return None


@cache
def require_sandbox() -> None:
    """Raises HoldemError, with the remedies, unless this machine can run a Sandbox."""
    if obstacle := _obstacle():
        raise HoldemError(
            f"entrants that are code run in a sandbox, and there is none here: {obstacle}. "
            "Or, if they may have all your rights, put trusted = true in the config"
        )
