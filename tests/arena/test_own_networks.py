"""Each agent at a table may have a network class of its own."""

import json

import pytest

from holdem_agents.networks.policy import NetworkConfig, NetworkPolicy
from holdem_agents.networks.saved import save_agent
from holdem_agents.user_code import import_object
from holdem_arena import play_match
from holdem_arena.acpc import AcpcClient, AcpcDealer
from holdem_cli.table.lineup import start_session
from holdem_env import HoldemError, TableConfig
from tests.arena.support import write
from tests.play.support import run

# The two have weights of one shape, so only the class decides how an agent plays.
NETWORKS = """
    import torch
    class Folder(torch.nn.Linear):
        action = 0
        def forward(self, inputs):
            logits = torch.zeros(len(inputs), self.out_features)
            logits[:, 1], logits[:, self.action] = 100, 200
            return logits
    class Shover(Folder):
        action = -1
"""
FOLDER, SHOVER = "nets.py:Folder", "nets.py:Shover"
AGENT = "own.safetensors"
TABLE = TableConfig()


@pytest.fixture(autouse=True)
def saved_agent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "nets.py", NETWORKS)
    config = NetworkConfig()
    module = config.build(TABLE, import_object(FOLDER))
    save_agent(NetworkPolicy(module, TABLE, config, "Folder"), AGENT)


def first_players_rate(agents, network):
    return play_match(agents, TABLE, 4, network=network, side_lines=False).players[0].raw_bb_per_100


def test_a_match_takes_one_class_for_all_or_one_for_each():
    assert first_players_rate([AGENT, "raise"], FOLDER) == -75
    assert first_players_rate([AGENT, AGENT], import_object(FOLDER)) == 0
    assert first_players_rate([AGENT, AGENT], [FOLDER, import_object(SHOVER)]) == -75
    assert first_players_rate([AGENT, "fold"], (SHOVER, None)) == 75


@pytest.mark.parametrize(
    ("network", "message"),
    [([FOLDER], "lists 1 for 2 agents"), ([None, FOLDER], "your own network 'Folder'")],
)
def test_a_list_that_leaves_an_agent_out_is_refused(network, message):
    with pytest.raises(HoldemError, match=message):
        first_players_rate([AGENT, AGENT], network)


@pytest.mark.parametrize("command", ["match", "dealer"])
@pytest.mark.parametrize(
    ("other", "networks", "rate"),
    [("fold", [SHOVER], 75), (AGENT, [FOLDER, SHOVER], -75), ("fold", [SHOVER, "None"], 75)],
)
def test_the_option_may_repeat(capsys, command, other, networks, rate):
    options = [f"--network={network}" for network in networks]
    table = ["--table", "no-limit", "--hands", 4, "--json"]
    _, out, _ = run(capsys, command, AGENT, other, *table, *options)
    assert json.loads(out)["players"][0]["bb_per_100"] == pytest.approx(rate)


def test_a_dealer_and_a_client_take_a_saved_agent_by_its_path():
    dealer = AcpcDealer([AGENT, AGENT], TABLE, network=[SHOVER, FOLDER])
    dealer.play(2)
    assert [player["chips"] for player in dealer.report()["players"]] == [3, -3]
    state = "MATCHSTATE:1:0::|KsKd"
    assert AcpcClient(AGENT, TABLE, network=SHOVER).respond(state) == f"{state}:r200"


@pytest.mark.parametrize(
    ("hint", "network", "label"),
    [(None, [SHOVER], "all-in 200"), (AGENT, [SHOVER, FOLDER], "fold")],
)
def test_the_hint_has_its_opponents_class_or_the_last_one_listed(hint, network, label):
    session = start_session(TABLE, [AGENT], hint=hint, network=network)
    assert max(session.hint(), key=lambda choice: choice.probability).label == label
