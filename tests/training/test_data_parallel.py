"""Shards learn apart, anywhere, and only weights and momenta travel."""

from types import SimpleNamespace

import cloudpickle
import numpy as np
import pytest
import torch

from holdem_arena.workers.local import LocalWorkers
from holdem_training import TrainConfig, train
from holdem_training.run import trainer
from holdem_training.self_play.data_parallel import LocalUpdate, update_in_parallel
from tests.training.support import learner_for, weights

THREE_APART = {"self_play.shards": 3, "self_play.data_parallel": True}


class Workers:
    """Does each task on a copy, as another machine would, and keeps what travelled."""

    def __init__(self):
        self.bytes, self.results = 0, []

    def sent(self, message):
        self.bytes += len(data := cloudpickle.dumps(message))
        return cloudpickle.loads(data)

    def map(self, function, tasks):
        self.results = [self.sent(self.sent(function)(self.sent(task))) for task in tasks]
        return reversed(list(enumerate(self.results)))


def iterate(config, workers, iterations):
    """The learner's arrays after each iteration."""
    learner = learner_for(config, workers=workers)
    for iteration in range(iterations):
        learner.iterate(iteration, 0.0)
        yield {name: array.copy() for name, array in learner.arrays().items()}


def test_under_a_hundred_bytes_travel_for_a_decision():
    config, workers = TrainConfig(self_play={"data_parallel": True}), Workers()
    rounds = iterate(config, workers, 2)
    next(rounds)
    workers.bytes = 0  # from the second iteration on, momenta go out too
    next(rounds)
    assert 50 < workers.bytes / (2 * 512 * 32) < 100


def test_each_network_moves_by_the_mean_of_its_copies_steps(tiny):
    keys = THREE_APART | {"self_play.exploiter_share": 0.3}
    config, workers = TrainConfig.load(tiny)._overridden(keys), Workers()
    before, after = iterate(config, workers, 2)
    for name in ("actor/2.weight", "critic/0.bias", "exploiter/2.weight"):
        steps = [
            torch.from_numpy(one.changes[name]).view(torch.bfloat16) for one in workers.results
        ]
        assert not torch.equal(steps[0], steps[1])
        mean = torch.stack(steps).float().mean(0).numpy()
        assert np.abs(mean).max() > 1e-3
        assert after[name] - before[name] == pytest.approx(mean, abs=1e-6)


def test_the_log_has_the_mean_of_the_shards_figures():
    logs = {"entropy": 1.0, "critic_loss": 2.0}, {"critic_loss": 4.0}
    workers = SimpleNamespace(map=lambda *_: [LocalUpdate({}, {}, log) for log in logs])
    figures = update_in_parallel(None, {}, {}, workers, None, [])
    assert figures == {"entropy": 1.0, "critic_loss": 3.0}


def test_a_lone_shard_learns_as_it_would_without_travelling(tiny):
    def trained(apart):
        keys = {"shards": 1, "minibatch": 256, "whitening": False, "data_parallel": apart}
        config = TrainConfig.load(tiny)
        rounds = iterate(config.replace(self_play=config.self_play.replace(**keys)), None, 3)
        return [arrays["critic/0.weight"] for arrays in rounds]

    (first, _, alone), (_, _, apart) = trained(False), trained(True)
    assert np.linalg.norm(apart - alone) < 0.05 * np.linalg.norm(alone - first)


def test_processes_give_the_weights_of_one_thread(tiny, tmp_path, monkeypatch):
    sizes = []  # one process stands for them all, as each takes seconds to import torch
    monkeypatch.setattr(trainer, "LocalWorkers", lambda size: sizes.append(size) or LocalWorkers(1))
    keys = {"decisions": 2000, "overrides": THREE_APART, "opponents": ["equity"]}
    train(tiny, tmp_path / "one", threads=1, **keys)
    assert not sizes
    train(tiny, tmp_path / "three", threads=3, **keys)
    assert sizes == [3] and weights(tmp_path / "one") == weights(tmp_path / "three")
