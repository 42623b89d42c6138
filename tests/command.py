"""Runs the `holdem` command as a user would."""

import json
import subprocess
import sys

HOLDEM = [sys.executable, "-m", "holdem_cli"]


def holdem(*arguments, **options):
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
