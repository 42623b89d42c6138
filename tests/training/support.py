import contextlib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock

import pytest
import torch

from holdem_agents import TabularPolicy, load_agent
from holdem_training.learners import LearnerSetup, make_learner
from holdem_training.self_play import loop
from holdem_training.self_play.play import play

TINY = """
table = "no-limit"
decisions = 40000
evaluations = 0
checkpoint_seconds = 0.2
network = { hidden = [16] }
maskable_ppo = { envs = 64, n_steps = 8, batch_size = 256, n_epochs = 1, pool_every = 3 }
[self_play]
tables = 32
steps = 8
minibatch = 128
critic_hidden = [16]
pool_share = 0.3
pool_every = 5
magnet = 0.1
"""
OWN_NETWORK = """
from torch import nn
class Net(nn.Module):
    def __init__(self, inputs, actions):
        super().__init__()
        self.norm, self.out = nn.LayerNorm(inputs), nn.Linear(inputs, actions)
    def forward(self, x):
        return self.out(self.norm(x))
"""


@contextlib.contextmanager
def torch_threads(count):
    usual = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
        assert torch.get_num_threads() == count
    finally:
        torch.set_num_threads(usual)


def learner_for(config, **setup):
    torch.manual_seed(0)
    return make_learner(LearnerSetup(config, ThreadPoolExecutor(1), torch.device("cpu"), **setup))


def first_shard(learner):
    """The trajectory that an iteration plays first, with its `tables` and `exploration`."""

    class Played(Exception):
        pass

    def play_and_stop(*arguments):
        _, _, dealer, _, _, exploration, _ = arguments
        pieces = {"tables": dealer.tables, "exploration": exploration}
        raise Played(SimpleNamespace(**play(*arguments)._asdict(), **pieces))

    with mock.patch.object(loop, "play", play_and_stop), pytest.raises(Played) as stop:
        learner.iterate(0, 0.0)
    return stop.value.args[0]


def weights(folder, **options):
    if isinstance(agent := load_agent(folder, **options), TabularPolicy):
        return agent.weights.tolist()
    return torch.cat([each.flatten() for each in agent.module.parameters()]).tolist()
