"""The `maskable_ppo` algorithm: its opponents, its start and its advantages in pots."""

import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Discrete

from holdem_agents import load_agent
from holdem_env import ConfigError, TableBatch, TableConfig, equity
from holdem_training import TrainConfig
from holdem_training.sb3.pot_units import STAKES, PotBuffer
from holdem_training.sb3.training_tables import TrainingTables, table_counts
from tests.env.playing import random_legal
from tests.training.support import learner_for

TABLE = TableConfig()
SMALL = {"envs": 64, "n_steps": 8, "batch_size": 256}
IN_POTS = {"pot_units": True, "optimizer": "muon"}


class Counting:
    """Calls, and counts the decisions that it is asked for."""

    raise_sizes = ("max",)

    def __init__(self):
        self.batches = []

    def probabilities(self, observations, action_masks):
        self.batches.append(len(observations))
        return np.eye(3)[np.ones(len(observations), int)]


def learner(settings, table=TABLE, network=None, **keywords):
    config = TrainConfig(
        algorithm="maskable_ppo", table=table, network=network or {}, maskable_ppo=SMALL | settings
    )
    return learner_for(config, **keywords)


def opening(agent):
    step = TableBatch(agent.table, 200, seed=0).reset()
    return agent.probabilities(step.observations, step.action_masks)


@pytest.mark.parametrize(
    ("shares", "counts"),
    [
        ([], [100]),
        ([0.25, 0.1], [65, 25, 10]),
        ([1 / 3] * 3, [0, 34, 33, 33]),
        ([0.1] * 10, [0] + [10] * 10),
        ([0.001, 0], [99, 1, 0]),
    ],
)
def test_shares_become_whole_tables(shares, counts):
    assert table_counts(shares, 100) == counts


def test_too_few_tables_for_the_opponents_are_refused():
    with pytest.raises(ConfigError, match="envs"):
        table_counts([0.1] * 4, 4)


@pytest.mark.parametrize("settings", [{}, IN_POTS])
@pytest.mark.parametrize("shares", [(0.5, 0.125), (0.75, 0.25)])
def test_each_opponent_sits_at_its_share_of_the_tables(settings, shares):
    opponents = [(Counting(), share) for share in shares]
    assert learner(settings, opponents=opponents).iterate(0, 0)[0] == 64 * 8
    for opponent, share in opponents:
        # It opens the first hand at each of its tables, and is never asked at more.
        assert opponent.batches[0] == max(opponent.batches) == 64 * share


def test_it_learns_what_beats_its_opponent():
    """Against one who always folds, a fold loses and a raise wins."""
    trainee = learner(IN_POTS | {"ent_coef": 0.01}, opponents=[(load_agent("fold"), 1.0)])
    assert opening(trainee.agent())[:, 0].mean() > 0.25
    for iteration in range(30):
        trainee.iterate(iteration, 0)
    assert opening(trainee.agent())[:, 0].mean() < 0.05


@pytest.mark.parametrize("settings", [{}, IN_POTS])
def test_it_begins_as_the_starting_agent_and_leaves_that_alone(settings):
    start = load_agent("pretrained-v1")
    before = opening(start)
    trainee = learner(settings | {"learning_rate": 1e-4}, start.table, start.config, start=start)
    assert (opening(trainee.agent()) == before).all()
    arrays = trainee.arrays()
    assert (arrays["pool/0.0.weight"] == arrays["average/0.weight"]).all()
    trainee.iterate(0, 0)
    assert 0 < np.abs(opening(trainee.agent()) - before).mean() < 0.01
    assert (opening(start) == before).all()


@pytest.mark.parametrize("table", ["limit", "six-max", "push-fold", "flop-holdem"])
def test_a_restored_learner_goes_on_exactly(table):
    first, second = (
        learner(IN_POTS, table, opponents=[(load_agent("raise", table), 0.25)]) for _ in range(2)
    )
    first.iterate(0, 0)
    second.restore({name: array.copy() for name, array in first.arrays().items()})
    assert first.iterate(1, 0.5) == second.iterate(1, 0.5)
    for name, array in first.arrays().items():
        assert np.isfinite(array).all() and (array == second.arrays()[name]).all()


def test_the_stakes_are_those_of_the_hands_in_play():
    tables, rng, errors = TrainingTables(TABLE, 16, [], True), np.random.default_rng(0), []
    tables.reset()
    for _ in range(6):
        for row, stakes in enumerate(tables.stakes[-1]):
            hand = tables._groups[0].tables.hand(row)
            if hand.done:
                assert stakes["check_down"] == hand.payoffs[0] / 2
                continue
            view = hand.view(0)
            call, paid = max(view.bets) - view.bets[0], 200 - view.stacks[0]
            assert (stakes["pot"], stakes["called_pot"]) == (paid, (view.pot + call) / 2)
            if hand.board:
                share = equity(["".join(cards) for cards in hand.hole_cards], "".join(hand.board))
                errors.append(stakes["check_down"] / paid + 0.5 - share[0])
        tables.step(np.where(rng.random(16) < 0.7, 1, random_legal(rng, tables.action_masks())))
    assert len(errors) > 20 and np.abs(errors).mean() < 0.06 and abs(np.mean(errors)) < 0.03


def test_advantages_are_in_pots_and_measured_from_the_check_down():
    """One hand of two decisions that wins 12 big blinds, with a value net that answers 0."""
    stakes = [np.array([each], STAKES) for each in [(4, 4, 1), (8, 32, 4), (1, 1, 99)]]
    buffer = PotBuffer(2, Box(0, 1, (1,)), Discrete(2), "cpu", 0.5, 1.0, stakes=stakes)
    for reward, first in ((0, True), (12, False)):
        zero = np.zeros(1)
        buffer.add(zero, zero, np.array([reward]), np.array([first]), *torch.zeros(2, 1))
    buffer.compute_returns_and_advantage(torch.zeros(1), np.array([True]))
    gains = np.array([(4 - 1) + 0.5 * (12 - 4), 12 - 4])
    assert buffer.advantages.ravel() == pytest.approx(gains / [4, 16])
    assert buffer.returns.ravel() == pytest.approx(gains / [6 * 2, 6 * 4])
