"""`algorithm = "distil"` moves a network toward what search plays, and resumes as any run does."""

import numpy as np
import pytest

from holdem_agents import SearchAgent, load_agent
from holdem_env import ConfigError, Hand, RaiseTo, TableConfig
from holdem_env.cards.holdings import HOLDINGS
from holdem_solver import agent_strategy
from holdem_solver.ranges.asking import board_in
from holdem_training import TrainConfig, train
from holdem_training.distil.examples import _numbered, examples_from
from holdem_training.distil.learner import solved
from tests.training.support import weights

SMALL = {"hands": 1, "effort": 10, "samples": 1000, "minibatch": 200, "varied_stacks": 0}
KEYS = {"algorithm": "distil", "table": "limit", "distil": SMALL, "evaluations": 0, "threads": 1}


def test_examples_hold_the_teachers_chances_for_holdings_that_the_board_leaves():
    table = TableConfig.load("pot-limit")
    teacher, rng = load_agent("pretrained-v2", table), np.random.default_rng(0)
    hand = Hand(table.replace(raise_sizes=teacher.raise_sizes), 0)
    found = examples_from(hand, teacher, load_agent("call", table), rng)
    assert set(found.observations[:, 52:208].sum(axis=1)) == {0, 3, 4, 5}
    for observation, mask, holdings, chances in zip(*found, strict=True):
        assert not observation[:52].any()
        assert not observation[52:208].reshape(3, 52).any(axis=0)[HOLDINGS[holdings[0]]].any()
        observation[HOLDINGS[holdings[0]]] = 1
        expected = teacher.probabilities(observation[None], mask[None])[0]
        assert chances[0] == pytest.approx(expected, abs=2e-3)


def test_a_raise_that_the_student_lacks_is_shared_between_its_neighbours():
    hand = Hand(TableConfig(raise_sizes=[0.5, 1.5], small_blind=50, big_blind=100, stacks=9000))
    chances = _numbered(hand, {1: np.array([0.2]), RaiseTo(300): np.array([0.8])}, np.array([0]))
    assert chances[0] == pytest.approx([0, 0.2, 0.8 * 0.375, 0.8 * 0.625])


def test_it_learns_and_resumes_to_the_same_weights(tmp_path):
    losses = []

    def note(state):
        losses.append(state.metrics)

    keys = KEYS | {"init": "pretrained-v2", "decisions": 6000}
    whole = train(out=tmp_path / "whole", callback=note, **keys)
    assert whole.decisions == 6000 and losses[0]["loss"] < losses[0]["loss_on_new"]
    train(out=tmp_path / "halves", callback=lambda state: state.stop(), **keys)
    train(out=tmp_path / "halves", resume=True, threads=1)
    assert weights(tmp_path / "halves") == weights(whole.folder)
    assert agent_strategy(SearchAgent(whole.folder, "limit", 1), "limit").overall[0] < 0.5


@pytest.mark.parametrize("keys", [{}, {"init": "pretrained", "table": "six-max"}])
def test_a_run_that_it_cannot_teach_is_refused_at_the_start(tmp_path, keys):
    with pytest.raises(ConfigError, match=r"needs `init`.* heads-up table"):
        train(out=tmp_path / "run", **KEYS | keys)
    assert not (tmp_path / "run").exists()


def test_a_rare_board_stays_for_every_line_of_its_hand():
    config = TrainConfig(table="limit", distil=SMALL | {"hands": 3, "rare_boards": 1})
    for found in solved(config, load_agent("pretrained-v2", config.table), (0, 0)):
        (board,) = {board_in(each) for each in found.observations if each[52:208].sum() == 5}
        ranks, suits = np.divmod(board, 4)
        straight = np.ptp(ranks) == 4 or sorted(ranks) == [0, 1, 2, 3, 12]
        assert len(set(ranks)) == 2 or len(set(suits)) == 1 or (len(set(ranks)) == 5 and straight)
