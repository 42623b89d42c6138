"""Training at raked tables and in sessions of hands."""

import numpy as np
import pytest

from holdem_agents import load_agent
from holdem_arena import exact_best_response
from holdem_env import ConfigError, TableConfig, observation_layout
from holdem_training import TrainConfig, learned_best_response, train
from holdem_training.run.compare import compare_runs
from holdem_training.run.evaluation import mean_prize
from holdem_training.sb3 import HoldemVecEnv
from holdem_training.self_play.advantages import AdvantageSettings, estimate_advantages
from tests.command import holdem
from tests.training.support import first_shard, learner_for, weights

LEVELS = [{"small_blind": 1, "big_blind": 2, "hands": 3}, {"small_blind": 3, "big_blind": 6}]
SIT_AND_GO = {
    "table": {"num_players": 3, "stacks": 30},
    "episode": {"blind_schedule": LEVELS, "prizes": [65, 35]},
}
RAKED = {"table": {"num_players": 3, "stacks": 30, "rake": 0.2, "rake_cap": 9}}


def shard_at_random(**keys):
    """The actor and the critic are untrained, so the critic's corrections are plain errors."""
    settings = {"shards": 1, "tables": 600, "steps": 20, "exploration": 0, "critic_hidden": []}
    learner = learner_for(TrainConfig(**keys, self_play=settings))
    for name in ("actor", "critic"):
        learner.networks[name][-1].reset_parameters()
    learner.networks["actor"][-1].bias.data[:2] = 2
    return first_shard(learner)


@pytest.mark.parametrize(
    "keys",
    [RAKED, SIT_AND_GO, RAKED | {"episode": {"blind_schedule": LEVELS, "hands": 5}}],
    ids=["raked", "prizes", "chips"],
)
def test_a_value_that_the_critic_takes_as_exact_is_what_plain_play_pays(keys):
    shard = shard_at_random(**keys)
    values, play = shard.values, shard.transitions
    paid = np.take_along_axis(play.rewards, values.seats, 2)
    exact = [(play.actions == action) & values.exact[..., action] for action in (0, 1)]
    assert all(each.sum() > 50 and play.dones[each].all() for each in exact)
    assert values.priors[exact[0]][:, 0] == pytest.approx(paid[exact[0]], abs=2e-3)
    # A call leaves the luck of the cards, and an odd chip.
    errors = values.priors[exact[1]][:, 1] - paid[exact[1]]
    assert (abs(errors.mean(axis=0)) < 4 * errors.std(axis=0) / len(errors) ** 0.5 + 0.02).all()
    assert errors.sum(axis=1) == pytest.approx(0, abs=2e-3)


def test_at_a_raked_table_the_critic_may_expect_a_loss_but_no_more_than_the_cap():
    sums = {}
    for rake in (0, 0.2):
        shard = shard_at_random(table=RAKED["table"] | {"rake": rake})
        values = shard.values
        values.corrections[:] = -100
        estimate_advantages(
            values,
            shard.transitions,
            AdvantageSettings(trace=1.0, trace_falloff=0.0, card_luck=0.0, sampled_share=1.0),
        )
        sums[rake] = (values.corrections.sum(axis=3) * values.scales)[..., 2:]
    assert sums[0] == pytest.approx(0, abs=0.01)
    assert (sums[0.2].min(), np.median(sums[0.2])) == pytest.approx((-4.5, -4.5), abs=0.01)


@pytest.mark.slow
def test_the_learned_response_to_a_raked_agent_nears_the_exact_one():
    table = TableConfig.load("push-fold", rake=0.15)
    exact = exact_best_response("equity", table).mbb_per_hand
    found = learned_best_response("equity", table, decisions=400_000, hands=20_000)
    assert found.curve[0].mbb_per_hand < exact - 60 < found.mbb_per_hand < exact + 2 * found.ci95


def test_a_shard_meets_every_level_and_table_size_of_a_session():
    shard = shard_at_random(network={"inputs": "observation"}, **SIT_AND_GO)
    first, layout = shard.observations[0], observation_layout(3)
    assert np.unique(first[:, layout["level"]]) == pytest.approx([1 / 3, 1])
    assert np.unique(first[:, layout["seated"]].sum(axis=1)).tolist() == [2, 3]
    assert shard.transitions.rewards.sum(axis=2) == pytest.approx(0, abs=1e-3)


def test_a_run_for_prizes_reports_them_and_resumes_exactly(tiny, tmp_path):
    keys = {"overrides": {"episode.evaluation_games": 6}, "evaluation_hands": 100} | SIT_AND_GO
    whole = train(tiny, tmp_path / "whole", decisions=2048, evaluations=1, **keys)
    assert all(row["games"] == 6 and 0 <= row["mean_prize"] <= 65 for row in whole.win_rates)
    train(tiny, tmp_path / "parts", decisions=2048, callback=lambda state: state.stop(), **keys)
    train(out=tmp_path / "parts", resume=True)
    assert weights(tmp_path / "parts") == weights(tmp_path / "whole")
    with pytest.raises(ConfigError, match="'episode' differs"):
        train(out=tmp_path / "parts", resume=True, overrides={"episode.prizes": [1]})
    keys["overrides"] |= {"episode.blind_schedule": LEVELS[1:]}
    train(tiny, tmp_path / "other", decisions=1, evaluations=1, **keys)
    assert len(compare_runs([tmp_path / "whole", tmp_path / "other"])) == 2


def test_the_command_prints_the_mean_prize(tiny, tmp_path):
    settings = ["table.stacks=6", "episode.prizes=[7, 7]", "episode.evaluation_games=4"]
    settings += ["episode.hands=3", "evaluations=1", "evaluation_hands=100"]
    options = [word for setting in settings for word in ("--set", setting)]
    done = holdem("train", tiny, "--out", tmp_path / "run", "--decisions", 1, *options)
    assert "at no-limit with stacks = 6." in done.stdout
    prizes = done.stdout.partition("Mean prize")[2]
    assert ["call", "7.0", "±", "0.0", "4"] in [line.split() for line in prizes.splitlines()]


def test_the_mean_prize_is_a_fair_share_between_equals_and_the_first_against_folders():
    config = TrainConfig(**SIT_AND_GO)
    rules = config.episode.rules(config.table)
    call, fold, raises = (load_agent(name, config.table) for name in ("call", "fold", "raise"))
    equal = mean_prize(call, call, rules, 900, 0)
    assert equal["mean_prize"] == pytest.approx(100 / 3, abs=1.5 * equal["prize_ci95"])
    assert equal["prize_ci95"] < 2 and mean_prize(raises, fold, rules, 30, 0)["mean_prize"] > 55


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"episode": {"prizes": [3, 2, 1]}}, "episode: prizes lists 3 for 2 places"),
        ({"episode": {"prizes": [1], "icm": False}}, "learns hand by hand"),
        ({"episode": {"hands": 5}, "algorithm": "maskable_ppo"}, "give HoldemVecEnv"),
        ({"episode": {"freeze_out": True}, "table": "acpc-limit"}, "nobody can bust"),
    ],
)
def test_an_episode_that_cannot_be_trained_is_refused(keys, message):
    with pytest.raises(ConfigError, match=message):
        TrainConfig(**keys)


def test_sb3_is_told_of_each_hand_and_of_a_time_limit():
    games = HoldemVecEnv(num_envs=2, seed=0, opponents="fold", hands=2)
    games.reset()
    _, rewards, dones, infos = games.step(np.array([1, 1]))
    assert rewards.tolist() == [0.5, 0.5] and not dones.any() and "last_hand" in infos[0]
    _, rewards, dones, infos = games.step(np.array([2, 2]))
    assert dones.all() and infos[0]["TimeLimit.truncated"] and "place" not in infos[0]
    assert (infos[0]["terminal_observation"] == infos[0]["last_hand"]).all()
    assert infos[1]["opponents"].tolist() == games.reset_infos[1]["opponents"].tolist() == [-1, 0]


def test_sb3_plays_for_prizes_from_a_given_start():
    games = HoldemVecEnv(num_envs=2, seed=0, opponents="call", prizes=[7, 3])
    games.set_options({"hole_cards": ["AsAd", "7c2d"], "board": "KhQs9d4c3s"})
    games.reset()
    for _ in range(3):
        _, rewards, dones, infos = games.step(np.array([8, 8]))
        assert rewards.tolist() == [7, 7] and dones.all() and infos[0]["place"] == 1
    with pytest.raises(ConfigError, match="one dict for them all"):
        games.set_options([{}, {"button": 0}])
