"""A match with a range player is corrected by full AIVAT, which must not bias it."""

import numpy as np
import pytest

from holdem_agents import SearchAgent
from holdem_arena import play_match
from holdem_arena.players.trusted import TrustedPlayer
from holdem_env import Hand, TableConfig, choose_action
from holdem_solver.ranges.asking import ask
from tests.arena.support import Mixed, Shover, push_fold_value


class ByRange:
    def __init__(self, policy):
        self.policy = policy

    def range_strategy(self, state):
        return ask(self.policy, state)


class ByView:
    def __init__(self, policy):
        self.policy, self.rng = policy, np.random.default_rng(0)

    def act(self, view):
        return choose_action(self.policy, Hand.from_view(view, 0), self.rng)


def test_push_fold_between_two_ranges_comes_to_its_exact_value():
    first, second = Shover(0.5), Shover(2)
    won = play_match([ByRange(first), second], "push-fold", 60).players[0]
    assert won.bb_per_100 == pytest.approx(push_fold_value(first, second), abs=2 * won.ci95)
    assert won.ci95 < won.raw_ci95 / 5


@pytest.mark.parametrize("other", [lambda policy: policy, ByView], ids=["policy", "bot"])
@pytest.mark.parametrize(
    "keys", [{"stacks": 30}, {"stacks": [16, 30], "rake": 0.1, "ante": 1, "streets": 3}]
)
def test_it_agrees_with_a_long_match_of_the_same_policies(other, keys):
    table, first, second = TableConfig(**keys), Mixed(6), Mixed(0.5)
    truths = play_match([first, second], table, 20_000, seed=1).players
    found = play_match([ByRange(first), other(second)], table, 160).players
    for won, truth in zip(found, truths, strict=True):
        assert won.bb_per_100 == pytest.approx(truth.bb_per_100, abs=1.5 * (won.ci95 + truth.ci95))
        assert won.ci95 < won.raw_ci95


def test_it_changes_no_hand_and_a_searchs_values_narrow_the_interval(monkeypatch):
    def played():
        search = SearchAgent("pretrained", "flop-holdem", 30)
        return play_match([search, "pretrained"], "flop-holdem", 60).players[0]

    corrected = played()
    monkeypatch.setattr(TrustedPlayer, "has_range", False)
    plain = played()
    assert corrected.raw_by_deal == plain.raw_by_deal and corrected.ci95 < plain.ci95


def test_a_policy_that_may_remember_is_asked_only_about_its_own_cards():
    class Counting(Mixed):
        remembers, rows = True, 0

        def probabilities(self, observations, masks):
            self.rows = max(self.rows, len(masks))
            return super().probabilities(observations, masks)

    play_match([ByRange(Mixed()), policy := Counting()], "limit", 6)
    assert policy.rows == 1
