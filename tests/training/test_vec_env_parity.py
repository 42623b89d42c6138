"""HoldemVecEnv answers each call as Stable-Baselines3's DummyVecEnv of HoldemGymEnvs does."""

import numpy as np
import pytest
from stable_baselines3.common.vec_env import DummyVecEnv

from holdem_env import ConfigError, HoldemError, HoldemGymEnv
from holdem_training.sb3 import HoldemVecEnv
from tests.env.adapters import GAMES, Flaky, any_actions, plain

COUNT = 4


def twins(**options):
    """Each table has a seed of its own, as one seed is spread over the tables in another way."""
    pair = (
        HoldemVecEnv(num_envs=COUNT, **options),
        DummyVecEnv([lambda: HoldemGymEnv(**options)] * COUNT),
    )
    for games in pair:
        for row in range(COUNT):
            games.env_method("reset", seed=row, indices=row)
    return pair


@pytest.mark.parametrize("game", GAMES)
def test_every_call_gives_what_dummy_vec_env_gives(game):
    (ours, theirs), rng, episodes = twins(**GAMES[game]), np.random.default_rng(0), 0

    def agree(method, *arguments, **keywords):
        mine, expected = (getattr(each, method)(*arguments, **keywords) for each in (ours, theirs))
        assert plain([mine, ours.reset_infos]) == plain([expected, theirs.reset_infos])
        return mine

    for games in (ours, theirs):
        games.reset()
    stacks = {"stacks": [150] * ours.table.num_players}
    resets = {
        10: {"indices": [3, 1]},
        20: {"indices": -1, "seed": 2**100},
        30: {"indices": range(2), "options": stacks},
        40: {"seed": 6},
    }
    for turn in range(60):
        if turn in resets:
            agree("env_method", "reset", **resets[turn])
        agree("env_method", "action_masks", indices=[2, 0])
        episodes += agree("step", any_actions(rng, agree("env_method", "action_masks")))[2].sum()
    agree("reset")
    assert episodes > 10
    hands = [[hand.events() for hand in each.get_attr("hand", [1, 2])] for each in (ours, theirs)]
    assert hands[0] == hands[1]


@pytest.mark.parametrize("render_mode", ["ansi", "human", "rgb_array"])
def test_the_same_frames_are_drawn(render_mode, capsys):
    shown = []
    for games in twins(render_mode=render_mode):
        capsys.readouterr()
        for _ in range(5):
            games.step(np.ones(COUNT, int))
        whole, (last,) = games.render(), games.env_method("render", indices=[3])
        printed = sorted(capsys.readouterr().out.split("\n\n"))
        shown.append([np.asarray(each).tobytes() for each in (whole, last)] + [printed])
        assert games.metadata == HoldemGymEnv.metadata
    assert shown[0] == shown[1]
    assert len(printed) > 6 * COUNT if render_mode == "human" else len(last) > 100


def test_an_attribute_is_set_at_the_tables_that_are_named():
    for games in twins():
        games.set_attr("tag", "one", indices=1)
        assert games.get_attr("tag", 1) == ["one"] and not games.has_attr("tag")
        games.set_attr("tag", "all")
        games.set_attr("tag", "some", indices=[0, -1])
        assert games.get_attr("tag") == ["some", "all", "all", "some"]
        with pytest.raises(IndexError):
            games.env_method("reset", indices=COUNT)


def test_what_the_tables_share_cannot_be_changed_at_only_some():
    games = HoldemVecEnv(num_envs=2, seed=0, opponents="raise")
    with pytest.raises(ConfigError, match="leave out indices"):
        games.env_method("set_opponents", "fold", indices=[0])
    games.env_method("set_opponents", "fold")
    games.reset()
    assert games.step(np.ones(2, int))[1].tolist() == [0.5, 0.5]


def test_the_learner_never_acts_for_an_opponent_that_failed():
    games = HoldemVecEnv(num_envs=2, seed=0, opponents=(opponent := Flaky()))
    games.reset()
    games.step(np.ones(2, int))
    opponent.fault = RuntimeError
    with pytest.raises(RuntimeError):
        games.step(np.ones(2, int))
    with pytest.raises(HoldemError, match=r"unfinished; call reset\(\)"):
        games.step(np.ones(2, int))
    games.reset()
    assert not games.step(np.ones(2, int))[2].any()


@pytest.mark.parametrize(
    "options",
    [{}, {"table": "six-max", "all_in_ev": True}, {"num_players": 3, "stacks": [1, 2, 2]}],
    ids=["heads-up", "six", "no choice"],
)
def test_the_step_in_one_kernel_is_the_step_in_parts(options):
    """An `on_hand` needs Python between the parts, and changes nothing else."""
    whole = HoldemVecEnv(num_envs=16, seed=3, **options)
    parts = HoldemVecEnv(num_envs=16, seed=3, on_hand=lambda hand: None, **options)
    assert plain(whole.reset()) == plain(parts.reset())
    assert whole._learner.plain and not parts._learner.plain
    rng, episodes = np.random.default_rng(0), 0
    for turn in range(40):
        if turn == 30:
            for games in (whole, parts):
                games.set_opponents(["call", "raise"])
        actions = rng.integers(whole.table.num_actions, size=16)
        mine, expected = whole.step(actions), parts.step(actions)
        assert plain([mine, whole.reset_infos]) == plain([expected, parts.reset_infos])
        episodes += mine[2].sum()
    assert episodes > 100
