"""Runs that start from a saved agent, or from the play in hand histories."""

import numpy as np
import pytest

from holdem_agents import load_agent
from holdem_arena import play_match
from holdem_env import ConfigError, Hand, HoldemError, TableBatch, TableConfig
from holdem_training import TrainConfig, train
from holdem_training.start import FINE_TUNING, with_raise_sizes
from tests.command import holdem
from tests.training.support import OWN_NETWORK, weights


def play_of(agent):
    step = TableBatch(agent.table, 200, seed=0).reset()
    return agent.probabilities(step.observations, step.action_masks)


def test_a_run_begins_as_its_init_with_that_agents_sizes_and_layers(tmp_path):
    start = load_agent("pretrained-v1", "pot-limit")
    result = train(
        out=tmp_path, table="pot-limit", init="pretrained-v1", decisions=0, evaluations=0
    )
    assert (play_of(result.agent) == play_of(start)).all()
    assert TrainConfig.load(tmp_path / "config.toml").network.hidden == (128, 128)


def test_fine_tuning_has_its_own_defaults_and_stays_near_its_start(tmp_path):
    start = load_agent("pretrained-v1", "no-limit")
    keys = {"decisions": 1, "evaluations": 0, "overrides": {"self_play.entropy": 0.04}}
    tuned = train(out=tmp_path, init=start, **keys).agent
    stored = TrainConfig.load(tmp_path / "config.toml")
    assert stored.table == start.table and stored.self_play.entropy == (0.04, 0.04)
    assert stored.self_play.learning_rate == FINE_TUNING["self_play"]["learning_rate"]
    assert 0 < np.abs(play_of(tuned) - play_of(start)).sum(axis=1).mean() < 0.1


@pytest.mark.parametrize("name", ["sb3", "push-fold"])
def test_a_shipped_configs_schedules_give_way_to_those_for_fine_tuning(name, tmp_path):
    train(name, tmp_path, init="pretrained-v1", decisions=0, evaluations=0)
    shipped, stored = TrainConfig.load(name), TrainConfig.load(tmp_path / "config.toml")
    expected = getattr(shipped, shipped.algorithm).model_dump() | FINE_TUNING[shipped.algorithm]
    expected |= {"data_parallel": False} if name == "push-fold" else {}
    assert getattr(stored, stored.algorithm).model_dump() == expected


def test_a_run_resumes_after_its_init_is_gone(tiny, tmp_path):
    train(tiny, tmp_path / "first", decisions=1)
    train(tiny, tmp_path / "second", init=tmp_path / "first", decisions=1)
    (tmp_path / "first" / "agent.safetensors").unlink()
    assert train(out=tmp_path / "second", resume=True, decisions=1000).decisions == 1024


def test_new_raise_sizes_begin_rare_and_leave_the_odds_of_the_old_ones():
    old = load_agent("pretrained-v1", "acpc-no-limit")  # 0.5, 1, 2 and "max"
    new = with_raise_sizes(old, old.table.replace(raise_sizes=[0.5, 1, 1.2, 2, "max"]))
    before, after = play_of(old), play_of(new)
    assert after[:, 4] == pytest.approx(after[:, 3] * np.exp(-2), rel=1e-3)
    kept = np.delete(after, 4, axis=1)
    assert kept / kept.sum(axis=1, keepdims=True) == pytest.approx(before, abs=1e-5)


def test_a_users_network_can_be_fine_tuned_when_it_is_named(tiny, tmp_path):
    (tmp_path / "net.py").write_text(OWN_NETWORK)
    name, first, second = f"{tmp_path}/net.py:Net", tmp_path / "first", tmp_path / "second"
    train(tiny, first, network=name, decisions=1)
    with pytest.raises(HoldemError, match="--network"):
        train(tiny, second, init=first)
    train(tiny, second, init=first, network=name, decisions=0)
    assert weights(second, network=name) == weights(first, network=name)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"init": "equity"}, "no network to start from"),
        ({"init": "pretrained-v1", "network": {"hidden": [8]}}, "leave .network. out"),
        (
            {"init": "pretrained-v1", "network": {"hidden": [8]}, "algorithm": "maskable_ppo"},
            "leave .network. out",
        ),
        ({"init": load_agent("pretrained-v1", "limit"), "table": "no-limit"}, "does not fit"),
        ({"imitate": "absent.phhs"}, "cannot read absent.phhs"),
    ],
)
def test_a_start_that_does_not_fit_is_refused_before_a_folder_is_made(tmp_path, keys, message):
    with pytest.raises(HoldemError, match=message):
        train(out=tmp_path / "run", **keys)
    assert not (tmp_path / "run").exists()


@pytest.fixture(scope="module")
def histories(tmp_path_factory):
    """`equity` against `raise`, at a table that is not the default."""
    path = tmp_path_factory.mktemp("hands") / "hands.phhs"
    play_match(["equity", "raise"], "flop-holdem", 1200, record=path, side_lines=False)
    return path


def test_imitation_alone_clones_the_named_player(histories, tmp_path):
    keys = {"table": "flop-holdem", "decisions": 0, "evaluations": 0}
    clone = train(out=tmp_path, imitate=histories, imitation={"players": ["equity"]}, **keys).agent
    chosen = play_of(load_agent("equity", "flop-holdem")).argmax(axis=1)
    assert len(set(chosen)) > 1 and np.mean(play_of(clone).argmax(axis=1) == chosen) > 0.9


def test_the_command_takes_the_table_from_the_hands_and_warns_of_missing_folds(histories, tmp_path):
    options = ["--set", "imitation.players=['raise']", "--set", "evaluations=0", "--decisions", 1]
    done = holdem("train", "--imitate", histories, "--out", tmp_path, *options)
    assert done.returncode == 0, done.stderr
    assert "Warning: only 0.0% of the decisions that face a bet are folds" in done.stderr
    assert "Imitated" in done.stderr
    clone = load_agent(tmp_path)
    assert (clone.table.betting, clone.table.streets) == ("fixed_limit", 2)
    seen = Hand(clone.table, 0).observe(1)
    assert clone.probabilities(seen["observation"][None], seen["action_mask"][None])[0, 2] > 0.9


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"table": "no-limit"}, "holds fixed limit hands, and the table is no limit"),
        ({"table": TableConfig(betting="limit", num_players=3)}, "no finished, matched hand of 3"),
        ({"imitation": {"players": ["nobody"]}}, "no decision by nobody"),
    ],
)
def test_hands_that_do_not_suit_the_run_are_refused(histories, tmp_path, keys, message):
    with pytest.raises(HoldemError, match=message):
        train(out=tmp_path / "run", imitate=histories, **keys)


def test_a_misspelt_imitation_key_is_named():
    with pytest.raises(ConfigError, match="did you mean 'epochs'"):
        TrainConfig(imitation={"epoch": 1})
