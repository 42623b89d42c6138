from collections import Counter

import numpy as np
import pytest

from holdem_agents import load_agent
from holdem_env import Hand, HoldemError, RaiseTo, Range, TableBatch, TableConfig, choose_action
from holdem_env.cards.holdings import holding_index
from holdem_solver import Spot, agent_range, agent_strategy
from tests.solver.support import TABLE, TO_RIVER


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("c k", "Ks7d2c", "AA,KQx"), "oop: cannot read 'KQx'"),
        (("c k", "Ks7d2c", "AA", ""), "ip: the range '' is empty"),
        (("c k", "KsKdKc", "AA", "KK"), "ip: the board rules out the whole range 'KK'.*Ks Kd Kc"),
        (("c k", "Ks7d2c", "AsAh", "AsKh,AhKh"), r"oop \('AsAh'\) and ip .* the same card"),
        (("c k", "Ks7d"), "needs 3 cards on the board, not 2"),
        (("c k", "Ks7d7d"), "7d is given twice"),
        (("c", ""), "a spot is on the flop, turn or river"),
        (("a c", "Ks7d2c"), "the line ends the hand"),
    ],
)
def test_a_bad_spot_is_refused_by_its_part(arguments, message):
    with pytest.raises(HoldemError, match=message):
        Spot(TABLE, *arguments)


def test_at_a_full_table_two_players_must_be_left():
    assert Spot("six-max", "f f r250 f c f", "Ks7d2c").seats == (0, 4)
    with pytest.raises(HoldemError, match="leaves 3 players"):
        Spot("six-max", "f f r250 f c c", "Ks7d2c")


def test_deals_follow_the_weights_and_card_removal():
    spot = Spot(TABLE, TO_RIVER, "2c2d7h8s3c", "AsAh,KsKh:0.5", "AsQs,JsJh")
    deals = Counter(tuple(hole[0] for hole in spot.deal(seed).hole_cards) for seed in range(600))
    shares = {cards: count / 600 for cards, count in deals.items()}
    expected = {("Ah", "Jh"): 0.5, ("Kh", "Jh"): 0.25, ("Kh", "Qs"): 0.25}
    assert shares == pytest.approx(expected, abs=0.06)


class ByRank:
    """Raises by the pot the more often the higher its best card is, and otherwise calls."""

    raise_sizes = (1.0, "max")

    def probabilities(self, observations, action_masks):
        high = observations[:, :52].nonzero()[1].reshape(-1, 2).max(axis=1) // 4
        raises = high / 13 * action_masks[:, 2]
        return np.stack([0 * raises, 1 - raises, raises, 0 * raises], axis=1)


def test_an_agents_range_is_its_chance_of_playing_the_line():
    button = agent_range(ByRank(), "no-limit", "r6 c / k k", "Ks7d2c9h", seat=1)
    assert button["QdJd"] == pytest.approx(10 / 13 * 3 / 13)
    assert "KsQs" not in button and "2d2h" not in button
    assert agent_range(ByRank(), "no-limit", "r6 c / k k", "Ks7d2c9h")["Qd3d"] == pytest.approx(
        (3 / 13) ** 2
    )
    # It never moves in, so this raise stands for the one that it makes.
    assert agent_range(ByRank(), "no-limit", "r150", seat=1)["AsAd"] == pytest.approx(12 / 13)


def test_a_raise_that_the_agent_lacks_counts_as_its_neighbours():
    class TwoSizes:
        def range_strategy(self, state):
            aces, kings = Range("AA").weights, Range("KK").weights
            return {RaiseTo(4): aces, RaiseTo(10): kings, 1: 1 - aces - kings}

    # Raises by 0.5 and 2 pots share one by the pot evenly, and one by 1.5 pots as 1 to 4.
    assert str(agent_range(TwoSizes(), "no-limit", "r6", seat=1)) == "KK+:0.5"
    later = agent_range(TwoSizes(), "no-limit", "r8", seat=1)
    assert (later["AsAd"], later["KsKd"]) == pytest.approx((0.2, 0.8))


def test_an_agents_strategy_has_its_actions_its_range_and_every_holding():
    play = agent_strategy(ByRank(), "no-limit", "r6 c / k", "Ks7d2c")
    assert (play.line, play.board, play.player) == ("r6 c / k", ("Ks", "7d", "2c"), 1)
    assert play.actions == (1, RaiseTo(12), RaiseTo(194)) and len(play.holdings) == 1176
    assert play.holdings["QdJd"] == pytest.approx((3 / 13, 10 / 13, 0))
    assert play.range == agent_range(ByRank(), "no-limit", "r6 c / k", "Ks7d2c")
    raises = sum(weight * play.holdings[cards][1] for cards, weight in play.range.items())
    assert play.overall[1] == pytest.approx(raises / play.range.combos)
    # It answers in a line that it never plays, and at a full table.
    assert agent_strategy("call", "six-max", "r250 c c c c r900").overall[1] == 1


def test_an_agents_range_is_what_it_holds_in_real_hands():
    table = TableConfig(raise_sizes=ByRank.raise_sizes)
    step = TableBatch(table, 20_000, seed=0).reset()
    chances = ByRank().probabilities(step.observations, step.action_masks)[:, 2]
    raised = step.observations[np.random.default_rng(0).random(20_000) < chances]
    held = holding_index(raised[:, :52].nonzero()[1].reshape(-1, 2))
    weights = agent_range(ByRank(), table, "r6", seat=1).weights
    assert weights[held].mean() == pytest.approx(weights @ weights / weights.sum(), abs=0.005)


def test_a_baselines_range_holds_the_cards_with_which_it_acts_so():
    raising, agent = agent_range("equity", "no-limit", "r6", seat=1), load_agent("equity")
    for cards in Range("77+,AJs+,AKo,72o"):
        raises = choose_action(agent, Hand(hole_cards=[None, cards])) not in (0, 1)
        assert raises == (cards in raising)


def test_an_agent_that_never_gets_there_has_no_range():
    with pytest.raises(
        HoldemError, match="never takes action 3 of the line, the last of 'c k / r2'"
    ):
        Spot.of_agent("call", "no-limit", "c k / r2 c", "Ks7d2c9h")

    class Bot:
        def act(self, view):
            return 1

    with pytest.raises(HoldemError, match="needs a policy or a range player"):
        agent_range(Bot(), "no-limit", "c")
