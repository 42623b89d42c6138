import hashlib
import subprocess
import sys

import numpy as np
import pytest
import torch

from holdem_agents import load_agent
from holdem_agents.networks.policy import NetworkConfig, NetworkPolicy
from holdem_agents.networks.saved import save_agent
from holdem_agents.shipped import FOLDER, SHIPPED_NAMES, shipped_agent
from holdem_env import Hand, HoldemError, IllegalAction, TableConfig, choose_action
from holdem_env.table.presets import PRESETS, SMALL_GAMES
from holdem_env.tensor_file import read_arrays, write_arrays


@pytest.fixture
def saved(tmp_path):
    table, config = TableConfig(raise_sizes=[0.5, "max"]), NetworkConfig(hidden=[8])
    policy = NetworkPolicy(config.build(table), table, config)
    save_agent(policy, tmp_path / "agent.safetensors")
    return policy, tmp_path / "agent.safetensors"


def test_a_saved_agent_plays_as_before_with_its_own_sizes(saved):
    policy, path = saved
    loaded = load_agent(path.parent, "acpc-no-limit")
    seen = [
        array[None] for array in Hand("acpc-no-limit", 0).observe(1, loaded.raise_sizes).values()
    ]
    assert loaded.raise_sizes == (0.5, "max")
    assert (loaded.probabilities(*seen) == policy.probabilities(*seen)).all()


@pytest.mark.parametrize(
    ("table", "words"), [("limit", "2-player fixed limit"), ("six-max", "6-player no limit")]
)
def test_an_agent_says_when_it_does_not_fit(saved, table, words):
    with pytest.raises(
        HoldemError, match=f"made for 2-player no limit and does not fit this {words}"
    ):
        load_agent(saved[1], table)


@pytest.mark.parametrize(
    "damage",
    [
        lambda d: d[:-9],
        lambda d: d[:-1] + bytes([d[-1] ^ 1]),
        lambda d: b"",
        lambda d: d.replace(b"relu", b"tanh"),
    ],
)
def test_a_damaged_agent_is_named_as_such(saved, damage):
    saved[1].write_bytes(damage(saved[1].read_bytes()))
    with pytest.raises(HoldemError, match=r"agent\.safetensors is damaged"):
        load_agent(saved[1])


def test_a_pickle_is_never_opened(tmp_path):
    torch.save({}, tmp_path / "model.zip")
    with pytest.raises(HoldemError, match="pickle"):
        load_agent(tmp_path / "model.zip")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "upgrade"),
        ({"observation_version": 2}, "upgrade"),
        ({"own_class": "this:s"}, "--network"),
    ],
)
def test_metadata_is_checked_and_chooses_no_code(saved, change, message, capsys):
    weights, about = read_arrays(saved[1], "agent", 2)
    write_arrays(saved[1], "agent", 2, weights, about | change)
    with pytest.raises(HoldemError, match=message):
        load_agent(saved[1])
    assert not capsys.readouterr().out  # importing `this` would print


def test_a_users_code_may_be_an_object_a_class_or_a_factory(tmp_path):
    path = tmp_path / "bots.py"
    path.write_text(
        "\ufeffclass Caller:\r\n    def act(self, view): return 1\r\n"
        "ready = Caller()\r\ndef make(table): return Caller()\r\nnumber = 3",
        "utf-8",
    )
    for name in ("Caller", "ready", "make"):
        assert choose_action(load_agent(f"{path}:{name}"), Hand()) == 1
    for spec, message in (
        (f"{path}:Calller", "did you mean 'Caller'"),
        (f"{path}:number", "needs probabilities"),
        (str(path), "which object"),
        ("nowhere:Bot", "No module"),
        ("equty", "did you mean 'equity'"),
    ):
        with pytest.raises(HoldemError, match=message):
            load_agent(spec)


@pytest.mark.parametrize("answer", [lambda m: np.ones(m.shape) / m.size, lambda m: m])
def test_a_policy_must_give_a_distribution_over_legal_actions(answer):
    class Broken:
        def probabilities(self, observations, action_masks):
            return answer(action_masks)

    with pytest.raises(IllegalAction, match="sum to 1 over the legal actions"):
        choose_action(Broken(), Hand())


@pytest.mark.parametrize("name", SHIPPED_NAMES)
@pytest.mark.parametrize("table", [name for name in PRESETS if name not in SMALL_GAMES])
def test_every_preset_has_a_pretrained_agent(table, name):
    agent, hand = load_agent(name, table), Hand(table, 0)
    assert (agent.table.streets, agent.table.allow_limp) == (
        hand.table.streets,
        hand.table.allow_limp,
    )
    while not hand.done:
        hand.step(choose_action(agent, hand))
    assert max(path.stat().st_size for path in FOLDER.rglob("*")) < 2_000_000


@pytest.mark.parametrize("players", range(2, 12))
@pytest.mark.parametrize("betting", ["no_limit", "pot_limit", "fixed_limit"])
def test_pretrained_plays_any_number_of_seats_with_antes_and_uneven_stacks(betting, players):
    stacks = [10, 1000, *range(50, 500, 50)][:players]
    table = TableConfig(betting=betting, num_players=players, stacks=stacks, ante=1)
    agent, hand = load_agent("pretrained", table), Hand(table, 0)
    while not hand.done:
        hand.step(choose_action(agent, hand))
    assert agent.table.betting == betting
    assert (agent.table.num_players == 2) == (players == 2)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("pretrained-v1", {}),
        ("pretrained", {"streets": 2}),
        ("pretrained", {"allow_limp": False}),
    ],
)
def test_pretrained_says_when_there_is_none(name, keys):
    with pytest.raises(HoldemError, match=f"no {name} agent for this 3-player pot limit") as said:
        load_agent(name, TableConfig(betting="pot_limit", num_players=3, **keys))
    assert ("any number of players" in str(said.value)) == (name == "pretrained")


RELEASE_1_SHA256 = {
    "acpc-no-limit": "1d9eb68bba6a9b7a8d45c3359e630a07a56b5a3238d91335e0b5646ed4c5e6fc",
    "flop-holdem": "40593fbf0853209417bd50a518aad5524513ca98857fb7f5b1c5b8e6ce77870c",
    "limit": "646e4b1045900f39ac560ec5ee58d45a2fb41fcb815557e8151c8d68a40843d5",
    "pot-limit": "01723b73ba01bec024644385eef69853c25eea81b5dae616b1cd96c4449899f0",
    "push-fold": "0c519073a6662e79c2e307a87a2606edae2a5e103b804c33f97dd6daaef9cd93",
    "six-max": "91fec82aed8e90020edef790a342fb6d71e361ab26a653aec23bbf9886eb9a46",
}


@pytest.mark.parametrize("preset", RELEASE_1_SHA256)
def test_pretrained_v1_is_the_first_releases_file_for_ever(preset):
    file = shipped_agent(TableConfig.load(preset), "pretrained-v1")
    assert hashlib.sha256(file.read_bytes()).hexdigest() == RELEASE_1_SHA256[preset]


def test_a_misspelt_shipped_name_gets_the_right_one():
    with pytest.raises(HoldemError, match="did you mean 'pretrained-v1'"):
        load_agent("pretrained_v1")
    with pytest.raises(HoldemError, match="'pretrained-v9' is no shipped agent"):
        shipped_agent(TableConfig(), "pretrained-v9")


def test_choose_action_takes_a_name_or_a_path(saved):
    assert choose_action("equity", Hand(hole_cards=[None, "7s2d"])) == 0
    for seed in range(5):
        by_path, by_agent = (
            choose_action(agent, Hand(seed=0), np.random.default_rng(seed)) for agent in saved[::-1]
        )
        assert by_path == by_agent
    with pytest.raises(HoldemError, match="does not fit"):
        choose_action(saved[1], Hand("limit"))


def test_torch_is_loaded_only_for_a_network():
    code = """
import sys, holdem_env
assert "holdem_agents" not in sys.modules
holdem_env.choose_action("call", holdem_env.Hand())
import holdem_agents
assert set(holdem_agents.__all__) <= set(dir(holdem_agents)) and not hasattr(holdem_agents, "nope")
assert "torch" not in sys.modules
assert holdem_agents.NetworkPolicy.probabilities and "torch" in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
