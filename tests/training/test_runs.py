import errno
import os
import signal
import tomllib

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from holdem_agents import load_agent
from holdem_arena import exact_best_response
from holdem_env import ConfigError, HoldemError, TableConfig
from holdem_training import TrainConfig, train
from holdem_training.config import shipped_configs
from tests.command import holdem, in_own_process, refusal, report
from tests.training.support import OWN_NETWORK, torch_threads, weights

STOPPING_OPPONENT = """
import pathlib, signal
SIGNAL = pathlib.Path(__file__).with_name("signal")
class Stops:
    calls = 0
    def probabilities(self, observations, masks):
        self.calls += 1
        if self.calls == 50 and SIGNAL.exists():
            signal.raise_signal(int(SIGNAL.read_text()))
        return masks / masks.sum(axis=1, keepdims=True)
"""


@pytest.mark.slow
def test_self_play_nears_the_push_fold_equilibrium(tmp_path):
    config = TrainConfig.load("push-fold", decisions=500_000, evaluations=0)
    # A tenth of the shipped run, in smaller steps so that it makes about as many.
    result = train(config, tmp_path, self_play=config.self_play.replace(minibatch=512))
    assert exact_best_response(result.agent, "push-fold").mbb_per_hand < 20


def test_the_weights_and_win_rates_do_not_depend_on_the_number_of_threads(tiny, tmp_path):
    def trained(threads):
        with torch_threads(threads):
            keys = {"evaluations": 1, "evaluation_hands": 200, "network": {"hidden": [192, 192]}}
            run = train(tiny, tmp_path / str(threads), decisions=1500, threads=threads, **keys)
        return weights(run.folder), [(row["bb_per_100"], row["ci95"]) for row in run.win_rates]

    assert trained(1) == trained(3)


def test_the_shortest_run_leaves_an_agent_and_everything_else(tmp_path):
    table = tmp_path / "three.toml"
    table.write_text('betting = "pot_limit"\nnum_players = 3\nstacks = [50, 80, 3]\nante = 1')
    (tmp_path / "c.toml").write_text("evaluation_hands = 300")
    out = tmp_path / "run"
    result = report(
        "train", tmp_path / "c.toml", "--table", table, "--out", out, "--minutes", 0.001
    )
    assert result["table"].startswith("pot-limit with num_players = 3")
    assert [row["opponent"] for row in result["win_rates"]] == [
        "fold",
        "call",
        "raise",
        "random",
        "equity",
        "tag",
    ]
    assert (
        load_agent(out).table
        == TableConfig.load(table)
        == TrainConfig.load(out / "config.toml").table
    )
    assert tomllib.loads((out / "config.toml").read_text())["self_play"]["clip"] > 0
    assert "torch" in (out / "run.json").read_text()
    assert (out / "learning_curve.png").read_bytes().startswith(b"\x89PNG")
    assert len((out / "evaluations.csv").read_text().splitlines()) == 7
    assert {"train/entropy", "bb_per_100/call"} <= set(
        EventAccumulator(str(out / "tensorboard")).Reload().Tags()["scalars"]
    )


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_weights(tiny, tmp_path, stop):
    out, length, opponent = tmp_path / "broken", 4000, f"{tmp_path}/stops.py:Stops"
    options = ["--out", out, "--decisions", length, "--set", "checkpoint_seconds=0"]
    (tmp_path / "stops.py").write_text(STOPPING_OPPONENT)
    (tmp_path / "signal").write_text(str(int(stop)))
    words = "train", tiny, *options, "--opponent", opponent
    if stop == signal.SIGINT:
        run = holdem(*words)
        assert run.returncode == 130 and f"--resume --out {out}" in run.stderr
    else:
        assert in_own_process(*words).returncode == -stop
    (tmp_path / "signal").unlink()
    stopped = weights(out)
    train(out=out, resume=True)
    train(tiny, tmp_path / "whole", decisions=length, opponents=opponent, threads=1)
    assert stopped != weights(out) == weights(tmp_path / "whole")


@pytest.mark.parametrize("algorithm", ["self_play", "maskable_ppo"])
def test_a_full_disk_loses_nothing(tiny, tmp_path, monkeypatch, algorithm):
    config, out = (
        TrainConfig.load(tiny, algorithm=algorithm, decisions=3000, checkpoint_seconds=0),
        tmp_path / "broken",
    )

    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(HoldemError, match="No space left"):
        train(
            config,
            out,
            progress=lambda done, _: done > 0.5 and patch.setattr(os, "fsync", no_space),
        )
    assert not list(out.rglob("*.tmp"))
    train(config, out, resume=True)
    train(config, tmp_path / "whole")
    assert weights(out) == weights(tmp_path / "whole")


def test_a_run_is_never_replaced_unasked(tiny, tmp_path):
    out = tmp_path / "run"
    train(tiny, out, decisions=1)
    (out / "notes.txt").write_text("mine")
    before = weights(out)
    with pytest.raises(HoldemError, match="already holds a run"):
        train(tiny, out, seed=1)
    with pytest.raises(ConfigError, match="'seed' differs"):
        train(tiny, out, seed=1, resume=True)
    for device in ("cuda:99", "cpu:", "cuda:", "cpu:1", "cuda:-1", "cuda:²", "gpu", "", 0):
        with pytest.raises(ConfigError, match="device"):
            train(tiny, out, overwrite=True, device=device)
    assert weights(out) == before
    train(tiny, out, seed=1, decisions=1, overwrite=True, device=" CPU")
    assert weights(out) != before and (out / "notes.txt").read_text() == "mine"


def test_a_damaged_checkpoint_is_named_with_the_way_on(tiny, tmp_path):
    out = tmp_path / "run"
    train(tiny, out, decisions=2000)
    last = max(out.glob("checkpoints/*"))
    last.write_bytes(last.read_bytes()[:-100])
    assert f"{last} is damaged" in refusal("train", "--out", out, "--resume")
    last.unlink()
    assert train(out=out, resume=True).decisions == 2048


@pytest.mark.parametrize("inputs", ["features", "observation"])
def test_a_users_network_is_named_each_time_it_is_loaded(tiny, tmp_path, inputs):
    (tmp_path / "net.py").write_text(OWN_NETWORK)
    out, name = tmp_path / "run", f"{tmp_path}/net.py:Net"
    config = TrainConfig.load(tiny, decisions=2000).replace(network={"inputs": inputs})
    result = train(config, out, network=name)
    assert type(load_agent(out, network=name).module) is type(result.agent.module)
    for without_it in (lambda: load_agent(out), lambda: train(out=out, resume=True)):
        with pytest.raises(HoldemError, match="--network"):
            without_it()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("minuts = 2", "unknown key 'minuts': did you mean 'minutes'"),
        ("[self_play]\nentropi = 1", "self_play: unknown key 'entropi': did you mean 'entropy'"),
        ('minutes = "ten"', "minutes: should be a valid number"),
        ("[table]\nnum_players = 20", "table: num_players: must be a whole number from 2 to 11"),
        ('table = "nolimit"', "did you mean 'no-limit'"),
        ("version = 99", "version"),
        ("", "is empty"),
        ("# minutes = 2\n", "is empty"),
        ("minutes = ", "not valid TOML"),
    ],
)
def test_a_bad_config_names_the_key(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        train(tmp_path / "bad.toml", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "path", sorted(shipped_configs().glob("*.toml")), ids=lambda path: path.stem
)
def test_a_shipped_config_loads_by_name_and_has_a_length(path):
    config = TrainConfig.load(path.stem)
    assert config == TrainConfig.load(path) and (config.minutes or config.decisions)
