import random

import numpy as np
import pytest

from holdem_agents import BASELINES, load_agent
from holdem_agents.inputs.sampled_equity import sampled_equity
from holdem_env import Hand, RaiseTo, TableConfig, choose_action, equity
from holdem_env.cards.holdings import holding_index
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.preflop import preflop_equities, preflop_matchups
from holdem_env.cards.symmetry import SUIT_SWAPS
from holdem_env.game.lines import line_of
from holdem_solver import agent_strategy
from tests.env.playing import play, random_action, random_table


def answer(name, hand):
    return choose_action(load_agent(name, hand.table), hand)


@pytest.mark.parametrize("sizes", [None, [0.5, 3], [0.1, 0.9, 1, 1.1]])
def test_raise_bets_the_pot_or_as_near_as_it_may(sizes):
    rng = random.Random(0)
    for _ in range(60):
        hand = Hand(
            random_table(rng, betting=rng.choice(["pot_limit", "no_limit"]), raise_sizes=sizes), 0
        )
        while not hand.done:
            legal = hand.legal
            pot_raise = hand.bets[hand.actor] + 2 * legal.call_amount + hand.pot
            wanted = RaiseTo(int(np.clip(pot_raise, *legal.raise_to))) if legal.raise_to else 1
            assert answer("raise", hand) == wanted
            assert answer("fold", hand) == (0 if legal.can_fold else 1)
            assert answer("call", hand) == 1
            hand.step(random_action(rng, hand))


@pytest.mark.parametrize("name", ["call", "raise", "equity"])
def test_one_that_would_call_moves_in_where_calling_is_barred(name):
    assert answer(name, Hand("push-fold", hole_cards=[None, "Qs7d"])) == RaiseTo(20)


@pytest.mark.parametrize(
    ("cards", "line", "action"),
    [
        ("AsAd", "", RaiseTo(6)),  # 0.852 > 0.65 + 0.125
        ("AsKs", "", 1),  # 0.670 is below that, and above 0.25 + 0.15
        ("7s2d", "", 0),  # 0.346
        ("AsKs", "c", RaiseTo(6)),  # free, so 0.65 is enough
        ("7s2d", "c", 1),
    ],
)
def test_equity_follows_its_thresholds(cards, line, action):
    holes = [cards, None] if line else [None, cards]
    assert answer("equity", play(Hand(hole_cards=holes), line)) == action


def test_equity_raises_its_chance_to_the_number_of_opponents():
    assert answer("equity", Hand(TableConfig(num_players=3), hole_cards=[None, None, "AsKs"])) == 0


def test_sampled_equity_is_near_the_truth_and_blind_to_suit_names():
    cards = np.array(parse_cards("AhTh 9h4h4c"))
    hands = [Hand(hole_cards=[swap[cards[:2]], None], board=swap[cards[2:]]) for swap in SUIT_SWAPS]
    seen = np.array([play(hand, "c c").observe(0)["observation"] for hand in hands])
    (chance,) = set(sampled_equity(seen, 2, 4))
    assert chance == pytest.approx(equity(["AhTh", None], "9h4h4c", seed=0)[0], abs=0.09)


@pytest.mark.parametrize(
    "hands", [("AsAd", "KsKd"), ("7h2c", "Ah7d"), ("Tc9c", "3c2c"), ("QdJh", "QsJd")]
)
def test_the_shipped_preflop_equities_are_exact(hands):
    first, second = (holding_index(np.array(parse_cards(hand))) for hand in hands)
    assert preflop_matchups()[first, second] == pytest.approx(equity(hands)[0], abs=1e-9)
    assert preflop_equities()[168] == pytest.approx(0.85204, abs=1e-5)


@pytest.mark.parametrize(
    ("table", "line", "share"),
    [
        ({"num_players": 9}, "", 0.10),
        ({"num_players": 6}, "", 0.16),
        ({"num_players": 6}, "f f f", 0.41),
        ({"num_players": 9}, "f f f f f f", 0.41),
        ({"num_players": 2}, "", 0.70),
    ],
)
def test_tag_opens_more_hands_the_fewer_sit_behind(table, line, share):
    hand = play(Hand(TableConfig(**table)), line)
    strategy = agent_strategy("tag", hand.table, line_of(hand))
    chances = dict(zip(strategy.actions, strategy.overall, strict=True))
    raising = chances[hand.legal_actions([1.0])[2]]
    assert [chances[0], chances.get(1, 0), raising] == pytest.approx(
        [1 - share, 0, share], abs=0.01
    )


@pytest.mark.parametrize(
    ("cards", "line", "action"),
    [
        ("AsAd", "6", RaiseTo(18)),
        ("Js8s", "6", 1),
        ("7s2d", "6", 0),
        ("QsQd", "200", 1),
        ("AsTd", "200", 0),
        ("KsQd", "6 c", RaiseTo(9)),  # top pair
        ("6h5h", "6 c", RaiseTo(9)),  # a flush draw
        ("6s5d", "6 c", 1),
        ("9s9d", "6 c c 9", RaiseTo(39)),  # a set
        ("Ts9d", "6 c c 6", 1),  # second pair
        ("6s5d", "6 c c 6", 0),
    ],
)
def test_tag_plays_its_hand_from_the_big_blind(cards, line, action):
    hand = play(Hand(hole_cards=[cards, None], board="Kh9h2c"), line)
    assert answer("tag", hand) == action


def test_tag_moves_in_when_it_is_short():
    table = TableConfig(stacks=[200, 24], raise_sizes=[0.5])
    assert answer("tag", Hand(table, hole_cards=[None, "As5d"])) == RaiseTo(24)


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_takes_the_environments_own_mask(name):
    seen = Hand(seed=0).observe(1)
    chances = load_agent(name).probabilities(seen["observation"][None], seen["action_mask"][None])
    assert chances[0] @ seen["action_mask"] == pytest.approx(1)
