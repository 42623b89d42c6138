"""Workers that add up their gradients learn as one learner does, wherever they run."""

import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
import torch

from holdem_training import TrainConfig, train
from holdem_training.learners import LearnerSetup
from holdem_training.run import processes
from holdem_training.run.runner import Run
from holdem_training.self_play import loop
from holdem_training.self_play.data_parallel import Team
from holdem_training.self_play.trajectory import Batch
from holdem_training.self_play.update import Update
from tests.command import in_new_python
from tests.training.support import learner_for, weights

TWO_APART = {"self_play.data_parallel": True}
THREE_APART = TWO_APART | {"self_play.shards": 3}


@pytest.mark.parametrize("whitening", [True, False])
def test_a_step_of_two_workers_is_that_of_one_learner_on_all_their_rows(
    tiny, monkeypatch, whitening
):
    keys = {"minibatch": 10**6, "mixed_precision": False, "whitening": whitening}
    config = TrainConfig.load(tiny)
    config = config.replace(self_play=config.self_play.replace(**keys, exploiter_share=0.3))

    def as_one(self, batches, size, rng):
        return [Batch(*map(np.concatenate, zip(*batches, strict=True)))]

    monkeypatch.setattr(Update, "_minibatches", as_one)
    monkeypatch.setattr(loop, "_FASTEST", 1)
    alone = learner_for(config)
    team = Team(LearnerSetup(config, ThreadPoolExecutor(1), torch.device("cpu")))
    team.restore(before := {name: each.copy() for name, each in alone.arrays().items()})
    for iteration in range(2):
        assert alone.iterate(iteration, 0.0)[0] == team.iterate(iteration, 0.0)[0]
    team.close()
    for name in ("actor/0.weight", "actor/2.weight", "critic/0.weight", "exploiter/2.weight"):
        step = np.linalg.norm(alone.arrays()[name] - before[name])
        assert np.linalg.norm(alone.arrays()[name] - team.arrays()[name]) < 0.05 * step


def test_processes_give_the_weights_of_one_core_though_one_is_killed(tiny, tmp_path, monkeypatch):
    keys, killed = {"decisions": 3000, "overrides": THREE_APART, "opponents": ["equity"]}, []

    def kill_once(state):
        mine = psutil.Process().children()
        if state.progress > 0.4 and not killed:
            killed.append(
                next(c for c in mine if c not in others and "popen_loky" in str(c.cmdline()))
            )
            killed[0].kill()

    train(tiny, tmp_path / "one", threads=1, **keys)
    monkeypatch.setattr(processes, "_SHORT_RUN", 0)
    others = psutil.Process().children()
    train(tiny, tmp_path / "three", threads=3, callback=kill_once, **keys)
    assert killed and weights(tmp_path / "one") == weights(tmp_path / "three")


def test_another_workers_error_is_the_runs_and_leaves_no_thread(tiny, tmp_path, monkeypatch):
    usual, threads = loop.SelfPlay.iterate, threading.active_count()

    def iterate(self, iteration, progress, group):
        if group.rank and iteration:
            raise ZeroDivisionError
        return usual(self, iteration, progress, group)

    monkeypatch.setattr(loop.SelfPlay, "iterate", iterate)
    with pytest.raises(ZeroDivisionError):
        train(tiny, tmp_path / "run", decisions=3000, overrides=TWO_APART)
    assert threading.active_count() <= threads


def test_the_workers_listen_on_loopback_alone(tiny, tmp_path, monkeypatch):
    def note(state):
        me = psutil.Process()
        sockets = [each for p in (me, *me.children()) for each in p.net_connections()]
        addresses.update(each.laddr.ip for each in sockets if each.laddr.port not in ports)

    addresses, ports = set(), {each.laddr.port for each in psutil.Process().net_connections()}
    monkeypatch.setattr(processes, "_SHORT_RUN", 0)
    train(tiny, tmp_path / "run", threads=2, decisions=1, callback=note, overrides=TWO_APART)
    assert {each.removeprefix("::ffff:") for each in addresses} == {"127.0.0.1"}


def chosen(folder):
    return TrainConfig.load(folder / "config.toml").self_play.data_parallel


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, True),
        ({"table": "limit", "decisions": 5_000_000, "threads": 1}, True),
        ({"overrides": {"self_play.data_parallel": False}}, False),
        ({"overrides": {"self_play.shards": 3}}, False),
        ({"overrides": {"self_play.steps": 8}}, False),
        ({"minutes": 0.9}, False),
        ({"table": "six-max"}, False),
        ({"init": "pretrained-v2"}, False),
        ({"network": torch.nn.Linear}, False),
        ({"opponents": ["equity"]}, False),
        ({"config": "demo"}, False),
        ({"config": "limit"}, False),
    ],
)
def test_it_is_the_default_where_it_is_faster(tmp_path, monkeypatch, keys, expected):
    def learners(run, *_):
        seen.append(isinstance(run._learner, Team))

    seen, expected = [], expected and sys.platform == "linux"
    monkeypatch.setattr(Run, "to_the_end", learners)
    train(out=tmp_path, evaluations=0, **keys)
    assert seen == [expected] and chosen(tmp_path) is expected


@pytest.mark.parametrize(("first", "then"), [(1, 10**7), (10**7, 1)])
def test_a_run_keeps_its_learners_whatever_its_length_becomes(tmp_path, first, then):
    keys = {"evaluations": 0, "threads": 1, "callback": lambda state: state.stop()}
    train(out=tmp_path, decisions=first, **keys)
    before = chosen(tmp_path)
    unsaid = TrainConfig(self_play={"data_parallel": None})
    train(unsaid, tmp_path, resume=True, decisions=then, **keys)
    assert chosen(tmp_path) is before is (first > then and sys.platform == "linux")


def one_iteration(out):
    run = train(out=out, evaluations=0, threads=2, callback=lambda state: state.stop())
    return run.decisions


def sweep(out):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(one_iteration, [out]) == [2 * 512 * 32]


def test_a_default_run_works_inside_a_pool(tmp_path):
    in_new_python(sweep, str(tmp_path / "pool"))
    one_iteration(tmp_path / "here")
    assert weights(tmp_path / "pool") == weights(tmp_path / "here")
