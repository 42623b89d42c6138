"""Runs the `holdem` command as a user would."""

import contextlib
import io
import json
import subprocess
import sys
from pathlib import Path
from unittest import mock

from holdem_cli.main import main

HOLDEM = [sys.executable, "-m", "holdem_cli"]
ROOT = Path(__file__).parents[1]


def holdem(*arguments, cwd="."):
    """Runs it in this process, which spares the seconds that a new one takes to start."""
    words, out, err = ["holdem", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch.multiple(sys, argv=words, path=[*sys.path], stdout=out, stderr=err),
        contextlib.chdir(cwd),
    ):
        try:
            status = main()
        except SystemExit as end:
            status = end.code
    return subprocess.CompletedProcess(words, status or 0, out.getvalue(), err.getvalue())


def in_own_process(*arguments, **options):
    return subprocess.run(
        [*HOLDEM, *map(str, arguments)], capture_output=True, text=True, timeout=240, **options
    )


def in_new_python(function, *arguments):
    """For whatever forks. A fork of pytest's process, where Ray and torch have run, can hang."""
    call = f"from {function.__module__} import {function.__name__} as f; f(*{arguments!r})"
    subprocess.run([sys.executable, "-c", call], cwd=ROOT, check=True, timeout=240)


def stop(process, signal):
    """Signals until it ends, as Python drops an interrupt that lands in a callback from C."""
    for _ in range(4):
        process.send_signal(signal)
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(20)
    process.kill()
    raise AssertionError(f"{signal!r} did not end {process.args}")


def report(*arguments, **options):
    done = holdem(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    done = holdem(*arguments, **options)
    assert done.returncode == 2, done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr
