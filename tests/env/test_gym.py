import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from holdem_agents import NetworkPolicy, load_agent
from holdem_env import ConfigError, HoldemVectorEnv, IllegalAction, RaiseTo
from tests.env.playing import random_legal

ID = "holdem_env:Holdem-v0"


@pytest.mark.parametrize("table", ["no-limit", "limit", "six-max", "push-fold"])
def test_gymnasium_accepts_it(table):
    check_env(gymnasium.make(ID, table=table).unwrapped)


def test_a_walk_is_paid_through_a_forced_check():
    game = gymnasium.make(ID, opponents=load_agent("fold"))
    _, info = game.reset(seed=0)
    assert (
        info["action_mask"].tolist() == game.unwrapped.action_masks().tolist() == [0, 1] + [0] * 7
    )
    assert game.step(1)[1:3] == (0.5, True)
    game.reset()
    assert game.step(RaiseTo(7))[1:3] == (1.0, True)  # settled on the opponent's turn


def test_an_illegal_action_checks_or_folds_unless_strict():
    game = gymnasium.make(ID, opponents=load_agent("raise"))
    game.reset(seed=0)
    _, reward, terminated, _, info = game.step(99)
    assert (reward, terminated, info["illegal_action"]) == (-1, True, True)
    game = gymnasium.make(ID, opponents=load_agent("raise"), on_illegal="raise")
    game.reset(seed=0)
    with pytest.raises(IllegalAction, match="call 4"):
        game.step(99)
    assert game.step(0)[1] == -1


def test_each_hand_draws_its_opponent_from_the_pool():
    class Shover:
        def act(self, view):
            return RaiseTo(view.legal.raise_to[1])

    games = gymnasium.make_vec(ID, 400, opponents=[load_agent("fold"), Shover()])
    games.reset(seed=0)
    rewards = games.step(np.zeros(400, int))[1]
    assert set(rewards) == {0.5, -1} and 150 < (rewards > 0).sum() < 250


def rewards_of(games):
    games.reset(seed=0)
    return [games.step(np.ones(games.num_envs, int))[1].tolist() for _ in range(8)]


@pytest.mark.parametrize("names", [["equity"], ["Fold", "raise", "random"], ["pretrained-v1"]])
def test_opponents_by_name_play_as_the_agents_do(names):
    given = names if len(names) > 1 else names[0]
    agents = [load_agent(name, "limit") for name in names]
    expected = rewards_of(gymnasium.make_vec(ID, 32, table="limit", opponents=agents))
    assert rewards_of(gymnasium.make_vec(ID, 32, table="limit", opponents=given)) == expected
    games = gymnasium.make_vec(ID, 32, table="limit")
    assert rewards_of(games) != expected
    games.set_opponents(given)
    assert rewards_of(games) == expected


def test_a_users_file_may_be_named_as_an_opponent(tmp_path):
    (tmp_path / "bot.py").write_text("class Folder:\n    def act(self, view): return 0")
    game = gymnasium.make(ID, opponents=f"{tmp_path / 'bot.py'}:Folder")
    game.reset(seed=0)
    assert game.step(1)[1:3] == (0.5, True)


@pytest.mark.parametrize(
    ("opponents", "words"),
    [(["call", "equty"], "did you mean 'equity'"), ([], "nobody"), (3, "needs probabilities")],
)
def test_bad_opponents_are_refused_and_the_old_ones_stay(opponents, words):
    game = gymnasium.make(ID, opponents="fold").unwrapped
    with pytest.raises(ConfigError, match=words):
        game.set_opponents(opponents)
    game.reset(seed=0)
    assert game.step(1)[1:3] == (0.5, True)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_environment_pays_each_hand_once(mode):
    played, rng, total, episodes = [], np.random.default_rng(0), 0.0, 0
    native = gymnasium.make_vec(ID, 32, table="six-max", autoreset_mode=mode, on_hand=played.append)
    games = RecordEpisodeStatistics(native)
    first, _ = games.reset(seed=0)
    kept = first.copy()
    for _ in range(60):
        seen, rewards, terminated, _, info = games.step(random_legal(rng, native.action_masks()))
        assert games.observation_space.contains(seen) and not info["illegal_action"].any()
        if mode == "SameStep":
            assert [last is not None for last in info["final_obs"]] == terminated.tolist()
        total, episodes = total + rewards.sum(), episodes + terminated.sum()
    assert (first == kept).all()
    assert episodes == len(played) > 300
    assert total == pytest.approx(sum(hand.payoffs[0] for hand in played) / 100)


def test_a_network_opponent_is_asked_on_one_thread_so_that_a_seed_repeats():
    class Counter(torch.nn.Linear):
        def forward(self, inputs):
            seen.add(torch.get_num_threads())
            return super().forward(inputs)

    seen, usual = set(), torch.get_num_threads()
    tables = HoldemVectorEnv(4, opponents=NetworkPolicy(Counter(120, 9), "no-limit"))
    seen.clear()
    torch.set_num_threads(3)
    try:
        tables.reset(seed=0)
        assert (seen, torch.get_num_threads()) == ({1}, 3)
    finally:
        torch.set_num_threads(usual)
