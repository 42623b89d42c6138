"""`actions="continuous"`: three numbers, of which every choice is legal."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

from holdem_env import ConfigError, HoldemGymEnv, HoldemVectorEnv, IllegalAction, TableBatch, env


@pytest.mark.parametrize(
    ("table", "action", "last"),
    [
        ("no-limit", [-1, -1, 0], "seat 1 folds"),
        ("no-limit", [0.1, -1, 0], "seat 1 calls 1"),
        ("no-limit", [-1, 0.1, -1], "seat 1 raises to 4"),
        ("no-limit", [1, 1, 0], "seat 1 raises to 6"),
        ("no-limit", [1, 1, 0.5], "seat 1 raises to 14"),
        ("no-limit", [1, 1, 7], "seat 1 raises to 200"),
        ("pot-limit", [1, 1, 1], "seat 1 raises to 6"),
        ("push-fold", [1, -1, 0], "seat 1 raises to 20"),
        ("kuhn", [-1, -1, 0], "seat 0 checks"),
        ({"max_raises": 0}, [-1, 1, 0], "seat 1 calls 1"),
    ],
)
def test_an_action_means_the_same_in_the_environment_and_the_batch(table, action, last):
    finished = []
    game, batch = (
        env(table, actions="continuous"),
        TableBatch(table, 1, 0, actions="continuous", on_hand=finished.append),
    )
    game.reset(seed=0), batch.reset()
    game.step(np.array(action)), batch.step([action])
    for hand in (game.hand, *(finished or [batch.hand(0)])):
        decided = [
            each for each in hand.events() if each.kind in ("fold", "check", "call", "raise")
        ]
        assert str(decided[-1]) == last


def test_every_legal_amount_can_be_bet():
    batch = TableBatch("no-limit", 197, 0, actions="continuous")
    batch.reset()
    pots = (np.arange(4, 201) - 2) / 4
    batch.step(np.c_[np.ones((197, 2)), (pots - 1) / (pots + 1)].astype(np.float32))
    assert [batch.hand(row).bets[1] for row in range(197)] == list(range(4, 201))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_passes_the_libraries_own_checks_and_random_play_is_never_illegal():
    api_test(env("six-max", actions="continuous"), 100)
    check_env(HoldemGymEnv("leduc", actions="continuous"), skip_render_check=True)
    tables = HoldemVectorEnv(64, "pot-limit", actions="continuous")
    tables.reset(seed=0), tables.action_space.seed(0)
    assert not any(
        tables.step(tables.action_space.sample())[4]["illegal_action"].any() for _ in range(30)
    )


def test_what_is_no_such_action_is_refused():
    (game := env(actions="continuous")).reset(seed=0)
    for action in (1, [1, 1], "call", [1, np.nan, 0]):
        with pytest.raises(IllegalAction):
            game.step(action)
    with pytest.raises(ConfigError, match='"discrete" or "continuous"'):
        env(actions="box")
