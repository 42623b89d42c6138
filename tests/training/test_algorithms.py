"""The one-file algorithms, a user's own, and the curves of exact exploitability."""

import ast
import importlib
import inspect
import tomllib

import numpy as np
import pytest
import torch

from holdem_agents import TabularPolicy, load_agent
from holdem_arena import exact_best_response
from holdem_env import ConfigError, HoldemError
from holdem_training import Memory, train
from holdem_training.algorithms import ppo
from holdem_training.run.evaluation import read_evaluations
from tests.command import holdem, report
from tests.training.support import weights

SMALL = {
    "cfr": {},
    "ppo": {"hands": 256},
    "nfsp": {"hands": 256, "updates": 4, "minibatch": 128, "transitions": 2000, "reservoir": 5000},
    "deep_cfr": {"traversals": 64, "updates": 8, "minibatch": 128, "reservoir": 5000},
}
QUICK = {"evaluations": 0, "network": {"hidden": [32]}, "threads": 1}
NETWORKS = ["ppo", "nfsp", "deep_cfr"]


def run(algorithm, folder, table="kuhn", **keys):
    keys = QUICK | {"settings": SMALL[algorithm]} | keys
    return train(out=folder, algorithm=algorithm, table=table, **keys)


@pytest.mark.parametrize("name", SMALL)
def test_each_is_a_short_file_on_public_names(name):
    source = inspect.getsource(importlib.import_module(f"holdem_training.algorithms.{name}"))
    assert len(source.splitlines()) < 220
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("holdem_"):
            public = importlib.import_module(node.module).__all__
            assert "." not in node.module and all(each.name in public for each in node.names)


@pytest.mark.parametrize(
    ("algorithm", "decisions", "most"),
    [("cfr", 10_000, 2), ("ppo", 60_000, 120), ("nfsp", 60_000, 120), ("deep_cfr", 25_000, 80)],
)
def test_each_learns_kuhn(tmp_path, algorithm, decisions, most):
    folder = run(algorithm, tmp_path, decisions=decisions).folder
    assert exact_best_response(folder, "kuhn").mbb_per_hand < most  # uniform play: 458


@pytest.mark.parametrize("algorithm", SMALL)
def test_each_resumes_to_the_same_weights(tmp_path, algorithm):
    keys = {"table": "leduc", "decisions": 20_000 if algorithm == "cfr" else 4000}
    whole = run(algorithm, tmp_path / "whole", **keys)
    half = run(algorithm, tmp_path / "halves", callback=lambda state: state.stop(), **keys)
    assert half.decisions < train(out=half.folder, resume=True).decisions == whole.decisions
    assert weights(half.folder) == weights(whole.folder)


@pytest.mark.parametrize("table", ["limit", "six-max"])
@pytest.mark.parametrize("algorithm", NETWORKS)
def test_the_networks_also_take_the_full_game(tmp_path, algorithm, table):
    losses = []
    run(
        algorithm,
        tmp_path,
        table,
        decisions=1,
        callback=lambda s: losses.extend(s.metrics.values()),
    )
    assert len(losses) == 2 and np.isfinite(losses).all()
    assert load_agent(tmp_path).table.num_players == (6 if table == "six-max" else 2)


def test_cfr_samples_the_deals_of_a_larger_game_and_saves_a_table(tmp_path):
    found = run("cfr", tmp_path, "push-fold", decisions=300_000)
    assert isinstance(agent := load_agent(tmp_path), TabularPolicy)
    assert len(agent.keys) == 2 * 1326 and (agent.weights == found.agent.weights).all()
    assert exact_best_response(agent, "push-fold").mbb_per_hand < 200  # uniform play: over 400


def test_a_copy_of_one_trains_as_the_users_own_and_is_compared_without_being_run(tmp_path):
    source = inspect.getsource(ppo).replace("    clip: float", "    more: int = 1\n    clip: float")
    (file := tmp_path / "mine.py").write_text(source)
    common = "--table", "kuhn", "--decisions", 1500, "--set", "settings.hands=256"
    common += "--set", "evaluations=2", "--set", "evaluation_hands=100"
    own = "--set", f"algorithm={file}:PPO", "--set", "settings.more=2"
    mine = report("train", *common, *own, "--out", tmp_path / "mine")
    runs = [tmp_path / name for name in ("mine", "ppo-0", "ppo-1")]
    ours = [
        report("train", *common, "--set", "algorithm=PPO", "--seed", seed, "--out", out)
        for seed, out in enumerate(runs[1:])
    ]
    exact = exact_best_response(runs[0], "kuhn").mbb_per_hand
    assert mine["exploitability"] == ours[0]["exploitability"] == pytest.approx(exact)
    assert len({row["exploitability"] for row in read_evaluations(runs[0])}) == 2
    stored = tomllib.loads((runs[0] / "config.toml").read_text())
    assert stored["settings"]["more"] == 2 and stored["settings"]["clip"] == 0.2

    file.write_text("raise SystemExit('this must not run')")
    first, second = report("compare", *runs, "--out", tmp_path / "both")["groups"]
    assert (first["label"], second["label"]) == ("mine.py:PPO", "ppo")
    last = second["exploitability"][-1]
    assert last["seeds"] == 2 and last["ci95"] > 0
    assert last["mbb_per_hand"] == pytest.approx(
        np.mean([r["exploitability"] for r in ours]), rel=0.05
    )
    assert (
        "Exact exploitability"
        in holdem("compare", *runs[:2], "--by", "seconds", "--out", tmp_path / "both").stdout
    )


@pytest.mark.parametrize("table", ["leduc", "river"])
def test_the_default_trainer_takes_an_endgame(tmp_path, table):
    keys = {"self_play": {"tables": 64, "steps": 8}, "evaluations": 1, "evaluation_hands": 100}
    found = train(out=tmp_path, table=table, decisions=2000, **keys)
    assert found.exploitability == pytest.approx(exact_best_response(tmp_path, table).mbb_per_hand)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"algorithm": "cfr", "table": "no-limit"}, "over 5,000,000; it suits kuhn"),
        ({"algorithm": "cfr", "table": "flop-holdem"}, "a row for each information state"),
        ({"algorithm": "cfr", "table": "push-fold", "init": "pretrained"}, "no policy_network"),
        ({"algorithm": "nsfp"}, "did you mean 'nfsp'"),
        ({"algorithm": "ppo", "settings": {"magent": 1}}, "settings: .*did you mean 'magnet'"),
        ({"algorithm": "ppo", "settings": {"hands": 0}}, "settings: hands: should be greater"),
        ({"algorithm": "ppo", "overrides": {"ppo.clip": 1}}, "write settings.KEY"),
        ({"algorithm": "ppo", "opponents": "call"}, "opponents need"),
        ({"algorithm": "ppo", "episode": {"hands": 5}}, "needs algorithm"),
        ({"settings": {"clip": 1}}, r"under \[self_play\]"),
        ({"algorithm": "collections:Counter"}, "subclass of holdem_training.Algorithm"),
    ],
)
def test_what_an_algorithm_cannot_take_is_refused_at_the_start(tmp_path, keys, message):
    with pytest.raises((ConfigError, HoldemError), match=message):
        train(out=tmp_path / "run", **keys)
    assert not (tmp_path / "run").exists()


def test_a_reservoir_is_an_even_sample_of_all_that_it_was_given():
    torch.manual_seed(0)
    memory = Memory(2000, reservoir=True)
    for part in torch.arange(20_000).chunk(7):
        memory.add(numbers=part)
    kept = memory.state_dict()["column.numbers"]
    assert len(set(kept.tolist())) == 2000
    assert np.histogram(kept, 4, (0, 20_000))[0] == pytest.approx([500] * 4, abs=70)


def test_a_whitened_network_starts_as_the_agent_that_it_is_given(tmp_path):
    first = run("ppo", tmp_path / "first", "leduc", decisions=8000)
    still = {"hands": 256, "learning_rate": 1e-12}
    second = run(
        "ppo", tmp_path / "second", "leduc", decisions=1, init=first.folder, settings=still
    )
    found = [exact_best_response(each.folder, "leduc").mbb_per_hand for each in (first, second)]
    assert found[0] == pytest.approx(found[1], rel=1e-3) and found[0] < 2000  # uniform play: 2,374
