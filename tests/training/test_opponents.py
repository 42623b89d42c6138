"""Fixed opponents and the league, at the tables and in whole runs."""

import numpy as np
import pytest
import torch

from holdem_agents import NetworkPolicy, load_agent
from holdem_arena import play_match
from holdem_env import ConfigError, HoldemError, RaiseTo, TableConfig, observation_layout
from holdem_training import TrainConfig, train
from holdem_training.self_play.league import (
    ACTOR,
    EXPLOITER,
    PAST_SELF,
    League,
    LeagueSettings,
    Seating,
)
from holdem_training.self_play.variety import VarietySettings, varied_stacks
from tests.solver.test_range_players import OddSizes
from tests.training.support import first_shard, learner_for, weights

# Few steps and long ones, for what can be learned at a glance.
HASTY = {"tables": 128, "steps": 8, "minibatch": 256, "learning_rate": (2e-2, 1e-3)}


class OddSize:
    """Raises by 0.9 pots with chance 0.3, and otherwise calls."""

    raise_sizes = (0.9,)

    def probabilities(self, observations, action_masks):
        chances = action_masks * [0, 0.7, 0.3]
        return chances / chances.sum(axis=1, keepdims=True)


class MinRaiser:
    def act(self, view):
        return RaiseTo(view.legal.raise_to[0]) if view.legal.raise_to and not view.street else 1


def played(agent, **settings):
    """A shard in which a learner that calls meets the agent, with all the noise turned up."""
    table = TableConfig(small_blind=50, big_blind=100, big_bet=100, stacks=10**6)
    noise = {"tables": 400, "steps": 6, "size_jitter": 1.0, "varied_stacks": 0, "exploration": 0.5}
    config = TrainConfig(table=table, network={"inputs": "observation"}, self_play=noise | settings)
    learner = learner_for(config, opponents=[(agent, 1.0)])
    learner.networks["actor"][-1].bias.data[1] = 100
    return first_shard(learner)


def test_a_fixed_policy_keeps_its_own_sizes_and_never_explores():
    shard = played(OddSize())
    theirs, play = shard.owners == 0, shard.transitions
    # The critic hears of 0.9 pots as the learner's pot-size raise, which is action 6.
    assert set(play.actions[theirs]) == {1, 6}
    assert np.mean(play.actions[theirs] == 6) == pytest.approx(0.3, abs=0.04)
    free = theirs & (shard.masks[..., 2:].any(axis=-1))
    assert play.chances[free] == pytest.approx(np.where(play.actions[free] == 6, 0.3, 0.7))
    assert len(set(play.actions[~theirs])) == 9
    opened = theirs[0] & (play.actions[0] == 6)
    to_call = shard.observations[1, opened, observation_layout(2)["to_call"]]
    assert opened.sum() > 30 and to_call == pytest.approx(180 / 10_000)


def test_the_learners_own_raises_are_still_jittered():
    shard = played(load_agent("call"))
    opened = (shard.owners[0] == ACTOR) & (shard.transitions.actions[0] == 6)
    assert len(np.unique(shard.observations[1, opened, observation_layout(2)["to_call"]])) > 2


def test_a_bots_answer_is_certain_to_the_critic():
    shard = played(MinRaiser(), tables=20)
    theirs = shard.owners == 0
    assert (
        set(shard.transitions.actions[theirs]) == {1, 2}
        and (shard.transitions.chances[theirs] == 1).all()
    )


def test_a_range_players_chances_are_those_of_its_own_holding():
    shard = played(OddSizes(), tables=60, steps=3)
    theirs, play = shard.owners == 0, shard.transitions
    assert play.policy[theirs].sum(axis=1) == pytest.approx(1)
    assert set(play.chances[theirs]) == {0.25, 0.75, 1} and set(play.actions[theirs]) == {1, 2}


def test_opponents_get_their_shares_and_their_seats():
    stacks, table = np.tile([200, 0, 200, 200], (1000, 1)), TableConfig(num_players=4)
    settings = LeagueSettings(exploiter_share=0.3, pool_share=0.1)
    league = League(settings, [(load_agent("call", table), 0.2)], table, torch.nn.Linear(1, 1))
    seating = Seating(league.lineup, stacks, np.random.default_rng(0))
    owners = seating.owners[:, stacks[0] > 0]
    seats = [(owners == owner).sum(axis=1) for owner in (0, EXPLOITER, PAST_SELF)]
    assert [np.bincount(each).tolist() for each in seats] == [
        [800, 0, 200],
        [700, 300],
        [900, 0, 100],
    ]
    roles = np.full((1000, 2 + 4), np.nan)
    seating.describe(np.tile([2, 3, 0, 1], (1000, 1)), roles)
    assert ((np.array(seats[:2]) > 0) == roles[:, :2].T).all()
    exploited = seats[1] > 0
    assert (
        roles[exploited, 2:] == (np.roll(seating.owners, -2, axis=1)[exploited] == EXPLOITER)
    ).all()
    assert not roles[(seats[0] + seats[1]) == 0].any()


def test_short_handed_tables_cover_every_size_and_keep_empty_seats_empty():
    table = TableConfig(num_players=6, stacks=[200, 200, 0, 200, 200, 200])
    config = VarietySettings(short_handed=0.6, varied_stacks=0.5)
    stacks = varied_stacks(table, 2000, config, np.random.default_rng(0))
    assert not stacks[:, 2].any()
    sizes = np.bincount(np.count_nonzero(stacks, axis=1)) / 2000
    assert sizes == pytest.approx([0, 0, 0.2, 0.2, 0.2, 0.4], abs=0.04)


def test_training_against_an_agent_learns_what_beats_that_agent(tmp_path):
    """`fold` gives up its big blind to any raise, which self-play would never teach."""
    keys = {"table": "push-fold", "decisions": 40_000, "evaluations": 0, "self_play": HASTY}
    agent = train(out=tmp_path, opponents="fold", **keys).agent
    assert play_match([agent, "fold"], "push-fold", 2000).players[0].bb_per_100 > 70  # of 75


def test_a_league_at_tables_of_all_sizes_resumes_to_the_same_weights(tiny, tmp_path):
    league = {"exploiter_share": 0.2, "exploiter_every": 4, "short_handed": 0.5}
    keys = {
        "decisions": 5000,
        "opponents": [{"agent": "equity", "share": 0.1}, OddSize()],
        "overrides": {f"self_play.{key}": value for key, value in league.items()}
        | {"table.num_players": 4},
    }
    broken = tmp_path / "broken"
    train(tiny, broken, callback=lambda state: state.progress > 0.5 and state.stop(), **keys)
    halfway = weights(broken)
    with pytest.raises(HoldemError, match="<OddSize 1> as an object"):
        train(out=broken, resume=True)
    train(tiny, broken, resume=True, **keys)
    train(tiny, tmp_path / "whole", **keys)
    assert halfway != weights(broken) == weights(tmp_path / "whole")


def test_a_leagues_exploiter_learns_to_beat_a_learner_that_stands_still():
    config = TrainConfig(table="push-fold", self_play=HASTY | {"exploiter_share": 1.0})
    learner = learner_for(config)
    learner.optimisers["actor"].descend = lambda loss, rate: None
    for iteration in range(20):
        learner.iterate(iteration, 0.0)
    exploiter = NetworkPolicy(learner.networks["exploiter"], config.table)
    won = play_match([exploiter, learner.agent()], "push-fold", 4000).players[0]
    assert won.bb_per_100 > 25 + won.ci95


def test_a_config_finds_its_opponents_beside_it_and_a_run_evaluates_them(tiny, tmp_path):
    train(tiny, tmp_path / "=old", decisions=1)
    text = tiny.read_text().replace("evaluations = 0", 'opponents = ["=old", "CALL"]')
    tiny.write_text(text)
    result = train(tiny, tmp_path / "run", decisions=1, evaluation_hands=100)
    assert [row["opponent"] for row in result.win_rates][5:] == ["tag", str(tmp_path / "=old")]
    assert train(out=tmp_path / "run", resume=True, decisions=1000).decisions == 1024
    assert load_agent(tmp_path / "run").table == TableConfig()


@pytest.mark.parametrize(
    ("opponents", "message"),
    [
        ([{"agent": "call", "share": 0.8}], "add up to 1.1, which is more than all the tables"),
        ([{"agent": "call", "share": 0.7}, "fold"], "leaves no table for the others"),
        ([{"agent": "call", "shar": 0.1}], "did you mean 'share'"),
        (["cal"], "did you mean 'call'"),
        ([object()], "needs probabilities"),
    ],
)
def test_bad_opponents_are_refused_before_a_folder_is_made(tiny, tmp_path, opponents, message):
    with pytest.raises(HoldemError, match=message):
        train(tiny, tmp_path / "run", opponents=opponents)
    assert not (tmp_path / "run").exists()


def test_a_run_keeps_its_opponents_when_it_is_resumed(tiny, tmp_path):
    train(tiny, tmp_path / "run", decisions=1, opponents="call")
    with pytest.raises(ConfigError, match="'opponents' differs"):
        train(out=tmp_path / "run", resume=True, opponents="fold")
