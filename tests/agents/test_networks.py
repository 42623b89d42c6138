"""A user's own torch module as an agent, and as a saved one."""

from collections import OrderedDict
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from holdem_agents import load_agent
from holdem_agents.networks.normalise import Normalise
from holdem_agents.networks.policy import NetworkConfig, NetworkPolicy, perceptron
from holdem_agents.networks.saved import AGENT_VERSION, save_agent
from holdem_env import ConfigError, Hand, HoldemError, TableBatch, TableConfig, choose_action
from holdem_env.features.rows import features
from holdem_env.layout import observation_size
from holdem_env.tensor_file import read_arrays, write_arrays
from tests.env.playing import random_legal

FEATURES, OBSERVATION, ACTIONS = 120, observation_size(2), 9


class Net(nn.Module):
    def __init__(self, inputs, actions):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(inputs, 8), nn.BatchNorm1d(8), nn.Dropout(0.5))
        self.head = nn.Linear(8, actions)

    def forward(self, inputs):
        return self.head(self.body(inputs))


class Doubled(nn.Sequential):
    def forward(self, inputs):
        return 2 * super().forward(inputs)


class CardsOnly(nn.Linear):
    def forward(self, inputs):
        return super().forward(inputs[:, :52])


class WithValue(nn.Linear):
    def forward(self, inputs):
        return super().forward(inputs), inputs.sum(1)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "agent.safetensors"


def decisions(table="no-limit"):
    batch, rng = TableBatch(table, 64, seed=0), np.random.default_rng(0)
    step = batch.reset()
    for _ in range(3):
        step = batch.step(random_legal(rng, step.action_masks))
    return step.observations, step.action_masks


@pytest.mark.parametrize("name", ["no-limit", "limit", "six-max"])
@pytest.mark.parametrize("inputs", ["features", "features_v2", "observation"])
def test_a_module_and_a_tables_name_are_enough(name, inputs, path):
    seen, masks = decisions(name)
    given = seen if inputs == "observation" else features(seen, name, 1 + ("v2" in inputs))
    module = perceptron(given.shape[1], (16, 8), masks.shape[1], "tanh")
    agent = NetworkPolicy(module, name)
    assert agent.config.model_dump() == {"inputs": inputs, "hidden": (16, 8), "activation": "tanh"}
    assert (agent.table, agent.suit_symmetric) == (TableConfig.load(name), inputs != "observation")
    weights = module(torch.from_numpy(given)).exp().detach().numpy() * masks
    expected = weights / weights.sum(axis=1, keepdims=True)
    assert agent.probabilities(seen, masks) == pytest.approx(expected, abs=1e-6)
    save_agent(agent, path)
    assert (load_agent(path).probabilities(seen, masks) == agent.probabilities(seen, masks)).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda: nn.Sequential(nn.Linear(FEATURES, ACTIONS)),
        lambda: nn.Sequential(
            OrderedDict(a=nn.Linear(FEATURES, 4), b=nn.ReLU(), c=nn.Linear(4, ACTIONS))
        ),
        lambda: nn.Sequential(
            nn.Linear(FEATURES, 4), one := nn.Tanh(), nn.Linear(4, 4), one, nn.Linear(4, ACTIONS)
        ),
        lambda: perceptron(FEATURES, (4,), ACTIONS).double(),
    ],
    ids=["no hidden layer", "named layers", "one activation twice", "float64"],
)
def test_a_plain_perceptron_loads_with_no_class_named(make, path):
    agent, seen = NetworkPolicy(make(), "no-limit"), decisions()
    save_agent(agent, path)
    assert load_agent(path).probabilities(*seen) == pytest.approx(
        agent.probabilities(*seen), abs=1e-6
    )


@pytest.mark.parametrize(
    "make",
    [
        Net,
        nn.Linear,
        lambda i, a: Doubled(nn.Linear(i, a)),
        lambda i, a: nn.Sequential(nn.Linear(i, a, bias=False)),
        lambda i, a: nn.Sequential(nn.Linear(i, a), nn.Tanh()),
        lambda i, a: nn.Sequential(nn.Linear(i, 4), nn.GELU(), nn.Linear(4, a)),
        lambda i, a: nn.Sequential(*perceptron(i, (4,), 4), nn.Tanh(), nn.Linear(4, a)),
        lambda i, a: perceptron(i, (4,) * 9, a),
    ],
)
@pytest.mark.parametrize("config", [None, NetworkConfig()])
def test_any_other_module_loads_when_its_class_is_named(make, config, path):
    module, seen = make(FEATURES, ACTIONS), decisions()
    agent = NetworkPolicy(module, "no-limit", config)
    save_agent(agent, path)
    with pytest.raises(HoldemError, match=f"your own network '{type(module).__name__}'"):
        load_agent(path)
    assert (load_agent(path, network=make).probabilities(*seen) == agent.probabilities(*seen)).all()


@pytest.mark.parametrize(
    ("module", "words"),
    [
        (nn.Linear(100, ACTIONS), f"features, 120 numbers.*observation, {OBSERVATION} numbers"),
        (nn.Linear(FEATURES, 3), r"must give 9 logits a row.*gave the shape \(2, 3\)"),
        (WithValue(FEATURES, ACTIONS), "gave a tuple instead of a tensor"),
        (CardsOnly(52, ACTIONS), 'inputs="observation"'),
        (Net, "an instance of torch.nn.Module"),
    ],
)
def test_a_module_that_does_not_fit_is_refused(module, words):
    with pytest.raises(HoldemError, match=words):
        NetworkPolicy(module, "no-limit")


def test_inputs_settles_what_the_module_leaves_open():
    module = CardsOnly(52, ACTIONS)
    assert NetworkPolicy(module, "no-limit", inputs="observation").config.inputs == "observation"
    with pytest.raises(ConfigError, match="'observation' or 'tokens'"):
        NetworkPolicy(module, "no-limit", inputs="cards")


def test_a_module_that_is_trained_on_still_gives_one_answer():
    module, seen = Net(FEATURES, ACTIONS), decisions()
    agent = NetworkPolicy(module, "no-limit")
    before = agent.probabilities(*seen)
    module.train()
    assert (agent.probabilities(*seen) == before).all()


def test_logits_of_minus_infinity_never_give_an_illegal_action():
    module, (seen, masks) = nn.Linear(FEATURES, ACTIONS), decisions()
    module.bias.data[1:] = -torch.inf  # it would only ever fold
    chances = NetworkPolicy(module, "no-limit").probabilities(seen, masks)
    assert not masks[:, 0].all()
    assert (chances * masks).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("agent", "remedy"),
    [
        (load_agent("call"), "not a Call;.*file.py:name"),
        (nn.Linear(FEATURES, ACTIONS), r"NetworkPolicy\(module, table\)"),
    ],
)
def test_only_a_network_can_be_saved(agent, remedy, path):
    with pytest.raises(HoldemError, match=remedy):
        save_agent(agent, path)
    assert not path.exists()


def test_a_note_that_is_no_json_is_refused(path):
    with pytest.raises(HoldemError, match="must fit in JSON"):
        save_agent(load_agent("pretrained-v1"), path, {"loss": torch.zeros(())})


def test_one_agent_always_saves_to_the_same_bytes(path):
    agent, seen = NetworkPolicy(Net(FEATURES, ACTIONS), "no-limit"), set()
    for _ in range(10):
        save_agent(agent, path)
        seen.add(path.read_bytes())
        agent = load_agent(path, network=Net)
    assert len(seen) == 1


def test_weights_in_bfloat16_are_kept_exactly_and_load_from_release_1(path):
    agent = load_agent(Path(__file__).parent / "fixtures" / "bfloat16.safetensors")
    agent.module.bfloat16()
    save_agent(agent, path)
    assert load_agent(path).module[0].bias.tolist() == [0.5, -1.25, 3.0]


@pytest.mark.parametrize(("greedy", "normalised"), [(False, False), (True, False), (False, True)])
def test_a_saved_agent_stays_greedy_or_normalised(greedy, normalised, path):
    module, seen = perceptron(FEATURES, (8,), ACTIONS), decisions()
    if normalised:
        module.insert(0, Normalise(FEATURES))
        module[0].mean += 0.3
    agent = NetworkPolicy(module, "no-limit", greedy=greedy)
    save_agent(agent, path)
    assert (load_agent(path).probabilities(*seen) == agent.probabilities(*seen)).all()
    assert (agent.probabilities(*seen).max(axis=1) == 1).all() == greedy


@pytest.mark.parametrize(
    "change", [{"version": AGENT_VERSION + 1}, {"needs": ["greedy", "search"]}]
)
def test_an_agent_of_a_later_release_is_refused(change, path):
    save_agent(NetworkPolicy(perceptron(FEATURES, (), ACTIONS), "no-limit", greedy=True), path)
    weights, about = read_arrays(path, "agent", AGENT_VERSION)
    write_arrays(path, "agent", AGENT_VERSION, weights, about | change)
    with pytest.raises(HoldemError, match="upgrade holdem-env"):
        load_agent(path)


def test_only_a_network_on_features_v2_can_play_any_number_of_seats(tmp_path):
    with pytest.raises(HoldemError, match="any_seats takes a module on features_v2"):
        NetworkPolicy(nn.Linear(120, 9), "no-limit", any_seats=True)
    save_agent(
        NetworkPolicy(nn.Sequential(nn.Linear(193, 9)), "no-limit", any_seats=True), tmp_path / "a"
    )
    hand = Hand("six-max", 0)
    hand.step(choose_action(load_agent(tmp_path / "a", "six-max"), hand))
    assert hand.actor == 3


@pytest.mark.parametrize("greedy", [False, True])
def test_nan_is_never_taken_for_an_action(greedy):
    module = perceptron(FEATURES, (), ACTIONS)
    nn.init.constant_(module[0].bias, float("nan"))
    with pytest.raises(HoldemError, match="the network gave NaN"):
        NetworkPolicy(module, "no-limit", greedy=greedy).probabilities(*decisions())
