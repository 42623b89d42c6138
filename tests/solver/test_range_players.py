"""A range player is told only what is public, and sits wherever an agent can."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from holdem_agents import load_agent
from holdem_arena import play_match, run_tournament
from holdem_arena.acpc import AcpcBot, AcpcClient, AcpcDealer
from holdem_env import (
    Hand,
    HoldemError,
    HoldemGymEnv,
    PublicState,
    RaiseTo,
    Range,
    TableConfig,
    choose_action,
)
from holdem_env.game.lines import hand_after
from holdem_solver.ranges.tracker import RangeTracker
from tests.env.playing import play

STRONG = Range("55+,A7+,KJ+").weights


class OddSizes:
    """Raises its strong holdings three times in four, by a size that no menu has."""

    def range_strategy(self, state):
        if not state.legal.raise_to:
            return {1: 1}
        least, most = state.legal.raise_to
        return {RaiseTo(min(least + 3, most)): 0.75 * STRONG, 1: 1 - 0.75 * STRONG}


def test_a_state_holds_nothing_that_follows_from_hidden_cards():
    hands = [play(Hand(seed=seed, board="Ks7d2c"), "6 c c") for seed in range(20)]
    assert len({hand.hole_cards[0] for hand in hands}) > 10
    assert len({pickle.dumps(PublicState(hand)) for hand in hands}) == 1
    assert len({PublicState(hand) for hand in hands}) == 1
    assert PublicState(hands[0]) != PublicState(hands[0], "Ks7d2d")
    assert not hasattr(PublicState(hands[0]), "hole_cards")


def test_a_state_knows_the_way_to_it_at_any_stacks_and_button():
    hand = Hand({"num_players": 3}, 1, button=0, stacks=[50, 0, 90], board="Ks7d2c")
    state = PublicState(play(hand, "7 c 9"))
    assert (state.line, state.actor, state.stacks) == ("r7 c / r9", 0, [43, 0, 74])
    path = [(at.actor, len(at.board), action) for at, action in state.path()]
    assert path == [(0, 0, RaiseTo(7)), (2, 0, 1), (2, 3, RaiseTo(9))]
    assert state.possible.sum() == 49 * 48 / 2


def test_it_plays_the_chances_of_the_cards_that_it_holds():
    rng = np.random.default_rng(0)
    for cards, share in (("AsAd", 0.75), ("7s2d", 0)):
        hand = Hand(hole_cards=[None, cards])
        actions = [choose_action(OddSizes(), hand, rng) for _ in range(200)]
        assert set(actions) <= {1, RaiseTo(7)}
        assert actions.count(RaiseTo(7)) / 200 == pytest.approx(share, abs=0.1)


def test_it_is_loaded_from_a_file_and_opposes_a_learner():
    env = HoldemGymEnv("no-limit", opponents=[load_agent(f"{__file__}:OddSizes")])
    env.reset(seed=0)
    stakes = set()
    for _ in range(100):
        _, reward, done, *_ = env.step(1)
        if done:
            stakes.add(abs(reward))
            env.reset()
    assert 1 in stakes and max(stakes) > 3


class Caller:
    remembers = False

    def act(self, view):
        return 1


class Uniform:
    def range_strategy(self, state):
        actions = state.legal_actions()
        return dict.fromkeys(actions, 1 / len(actions))


def test_a_match_takes_the_luck_out_of_its_choices_and_its_cards():
    own, policy = (play_match([each, Caller()], "limit", 60) for each in (Uniform(), "random"))
    assert own.players[0].raw_by_deal == policy.players[0].raw_by_deal
    assert own.players[0].ci95 < own.players[0].raw_ci95 and not own.fresh_deals


def test_a_policy_is_never_shown_a_holding_that_the_board_rules_out():
    class Strict:
        def probabilities(self, observations, masks):
            assert observations[:, :208].reshape(-1, 4, 52).sum(axis=1).max() == 1
            return masks / masks.sum(axis=1, keepdims=True)

    state = PublicState(hand_after(TableConfig(), "c k", "2c2d7h"))
    assert (sum(RangeTracker(Strict()).play(state).values()) > 0.99).tolist() == list(
        state.possible
    )


def test_it_enters_a_tournament_by_its_file(tmp_path):
    (tmp_path / "odd.py").write_text(
        "from holdem_env import RaiseTo\n"
        "class Odd:\n"
        "    def range_strategy(self, state):\n"
        "        return {RaiseTo(state.legal.raise_to[0] + 3): 1}\n"
    )
    entrants = [{"name": "Odd", "agent": f"{tmp_path / 'odd.py'}:Odd"}, "fold"]
    winner = run_tournament({"hands": 10, "entrants": entrants}, workers=1).players[0]
    assert (winner.name, winner.raw_bb_per_100) == ("Odd", 75)


def test_it_plays_over_the_acpc_protocol():
    class Steals:
        def range_strategy(self, state):
            return {RaiseTo(333): 1}

    table = "acpc-no-limit"
    seat, client = AcpcBot(table, port=0), AcpcClient(Steals(), table)
    with ThreadPoolExecutor() as pool, AcpcDealer([seat, "fold"], table, bank=60) as dealer:
        pool.submit(client.play, "127.0.0.1", seat.listen())
        dealer.start()
        dealer.play(hands=4)
    assert sum(client.payoffs) == 300


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (1, "must return a dict"),
        ({1: [0.5, 0.5]}, "must return a dict"),
        ({1: STRONG}, r"sum to 1, but gave 2d2c \[0.0\]"),
        ({0: -1, 1: 2}, "sum to 1"),
        ({1: np.nan}, "sum to 1"),
        ({}, "sum to 1"),
        ({1: 0.5, RaiseTo(3): 0.5}, r"RaiseTo\(amount=3\) is not legal"),
    ],
)
def test_a_bad_answer_is_explained(answer, message):
    class Bad:
        def range_strategy(self, state):
            return answer

    with pytest.raises(HoldemError, match=message):
        choose_action(Bad(), Hand())
