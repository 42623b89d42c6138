"""A short run of each framework's example, in a process of its own."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
# Only RLlib's own dependencies tell it from a plain install of Ray.
NEEDS = {"rllib": ["ray", "tree", "ormsgpack"], "torchrl": ["torchrl"], "tianshou": ["tianshou"]}


@pytest.mark.frameworks
@pytest.mark.parametrize("framework", NEEDS)
def test_a_short_run_beats_random_by_more_than_calling_does(framework, tmp_path):
    if not all(map(importlib.util.find_spec, NEEDS[framework])):
        pytest.skip(f"{framework} is not installed")
    command = [sys.executable, EXAMPLES / f"{framework}_selfplay.py", "--steps", "3000"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=900)
    assert run.returncode == 0, run.stderr
    winnings, half_interval = map(float, re.search(r"(\S+) ± (\S+) bb/100", run.stdout).groups())
    # An untrained network that always calls already wins about 9 bb/100.
    assert winnings - half_interval > 30
