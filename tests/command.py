"""Runs the `holdem` command as a user would."""

import contextlib
import io
import json
import subprocess
import sys
from unittest import mock

from holdem_cli.main import main

HOLDEM = [sys.executable, "-m", "holdem_cli"]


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
        [*HOLDEM, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )


def report(*arguments, **options):
    done = holdem(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    done = holdem(*arguments, **options)
    assert done.returncode == 2, done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr
