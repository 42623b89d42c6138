"""The SuperSuit example of the docs. It is fenced as `py`, so the docs' own test skips it."""

import re
from pathlib import Path

import pytest

from holdem_env import env

PAGE = Path(__file__).parents[2] / "docs" / "frameworks.md"


@pytest.mark.frameworks
def test_the_example_plays_a_hand_on_stacked_observations():
    pytest.importorskip("supersuit")
    (code,) = re.findall(r"^```py\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    exec(code, names := {})
    (size,) = env(num_players=3).observation_space("player_0")["observation"].shape
    assert names["game"].unwrapped.hand.done and names["seen"].shape == (4 * (size + 3),)
