"""The options of `reset`: given cards, button and stacks, or a hand to go on from."""

import pickle

import numpy as np
import pytest

from holdem_env import (
    ConfigError,
    Hand,
    HoldemError,
    HoldemGymEnv,
    HoldemVectorEnv,
    TableBatch,
    TableConfig,
    env,
)
from tests.env.playing import play, random_legal

TABLE = TableConfig(num_players=3)
FLOP = ("2c", "7d", "9h")
STARTS = [
    {"hole_cards": ["AsAd", None, "Kc??"], "board": "2c7d9h"},
    {"button": 0},
    {"stacks": [30, 50, 0]},
    {"stacks": [30, 0, 7], "button": 0, "board": "????Ah"},
]


def checked_down(hand):
    while not hand.done:
        hand.check_or_call()
    return hand.hole_cards, hand.board, hand.button, hand.starting_stacks, hand.payoffs


def on_the_flop():
    return play(Hand(TABLE, 3, board="2c7d9h", stacks=[80, 90, 100]), "6 c f")


@pytest.mark.parametrize("options", STARTS, ids=str)
def test_every_interface_deals_what_a_hand_with_those_keywords_is(options):
    game, batch, gym = env(TABLE), TableBatch(TABLE, 2), HoldemGymEnv(TABLE, opponents="call")
    game.reset(4, options)
    step = batch.reset(4, options)
    gym.reset(seed=4, options=options)
    wanted = Hand(TABLE, 4, **options)
    assert (step.observations[0] == wanted.observe(wanted.actor)["observation"]).all()
    assert game.agents == [f"player_{s}" for s in np.flatnonzero(wanted.starting_stacks)]
    for hand in (game.hand.copy(), batch.hand(0), gym.hand):
        assert checked_down(hand) == checked_down(wanted)


def test_a_given_hand_goes_on_as_it_stands_and_is_left_alone():
    hand, game = on_the_flop(), env(TABLE)
    game.reset(0, {"hand": hand})
    assert game.hand.events() == hand.events() and game.agent_selection == "player_0"
    play(game, "c c c c c c")
    assert hand.street == 1
    assert checked_down(game.hand) == checked_down(hand)
    assert list(game.rewards.values()) == [chips / 2 for chips in hand.payoffs]


def test_a_long_given_hand_keeps_all_its_events():
    hand, game = Hand(TableConfig(stacks=1000), 0), env(stacks=1000)
    for _ in range(150):
        hand.step(2)
    game.reset(options={"hand": hand})
    assert game.hand.events() == hand.events()


def test_a_start_lasts_one_episode_unless_it_is_the_environments_own():
    plain, game, own = env(), env(), env(start={"hole_cards": ["AsAd", None]})
    plain.reset(0)
    game.reset(0, {"hole_cards": ["AsAd", None], "stacks": [9, 9]})
    own.reset(0, {"hole_cards": ["KsKd", None]})
    assert own.hand.hole_cards[0] == ("Ks", "Kd")
    for each in (plain, game, own):
        each.reset()
    assert checked_down(game.hand.copy()) == checked_down(plain.hand.copy())
    assert own.hand.hole_cards[0] == ("As", "Ad") and own.hand.button == plain.hand.button


def test_a_batch_trains_on_one_flop_until_its_next_reset():
    hands, rng = [], np.random.default_rng(0)
    batch = TableBatch(TABLE, 16, 0, on_hand=hands.append, states=True)
    step = batch.reset(options={"hand": on_the_flop(), "hole_cards": ["AsAd", None, None]})
    for _ in range(20):
        step = batch.step(random_legal(rng, step.action_masks))
        shown = [batch.hand(row) for row in range(16)]
        assert np.array_equal(step.states, [hand.state() for hand in shown])
        assert np.array_equal(step.observations, [h.observe(h.actor)["observation"] for h in shown])
    before = on_the_flop().events()
    assert len(hands) > 50 and all(hand.events()[: len(before)] == before for hand in hands)
    assert {hand.hole_cards[0] for hand in hands} == {("As", "Ad")}
    assert len({hand.hole_cards[2] for hand in hands}) > 40
    assert len({hand.board[3] for hand in hands if hand.street > 1}) > 10
    batch.reset()
    assert batch.hand(0).street == 0 and batch.hand(0).starting_stacks == [200] * 3


def test_a_vector_environment_keeps_its_start_when_it_is_pickled():
    games = HoldemVectorEnv(4, opponents="call", autoreset_mode="SameStep")
    first, _ = games.reset(seed=0, options={"hole_cards": ["AsAd", None], "button": 0})
    games = pickle.loads(pickle.dumps(games))
    seen, _, ended, *_ = games.step([0] * 4)
    assert ended.all() and (seen == first).all()


@pytest.mark.parametrize("make", [env, lambda **keys: TableBatch(num_tables=1, **keys)])
def test_in_a_session_only_the_first_hand_is_given(make):
    hands = []
    game = make(hands=2, on_hand=hands.append, start={"stacks": [30, 50], "board": "2c7d9h"})
    game.reset(0)
    for _ in range(16):
        game.step([1] if isinstance(game, TableBatch) else 1)
    assert (hands[0].starting_stacks, hands[0].board[:3]) == ([30, 50], FLOP)
    assert hands[1].starting_stacks == hands[0].stacks and hands[1].board[:3] != FLOP


@pytest.mark.parametrize("make", [env, TableBatch, HoldemGymEnv, HoldemVectorEnv])
def test_a_misspelt_option_is_refused_and_a_foreign_one_gets_a_warning(make):
    with pytest.warns(UserWarning, match="'options' is ignored"):
        make().reset(seed=0, options={"options": 1})
    with pytest.raises(ConfigError, match="'holecards': did you mean 'hole_cards'"):
        make().reset(seed=0, options={"holecards": ["AsAd", None]})


def test_stacks_beyond_the_observation_space_get_a_warning():
    with pytest.warns(UserWarning, match="observation space"):
        env().reset(options={"stacks": [1000, 1000]})


@pytest.mark.parametrize("make", [env, TableBatch, HoldemGymEnv])
@pytest.mark.parametrize(
    ("keys", "options", "message"),
    [
        ({}, {"hole_cards": ["AsAd", "AsKd"]}, "As"),
        ({}, {"hole_cards": "AsAd"}, "must list 2 seats"),
        ({}, {"hole_cards": 5}, "give cards like"),
        ({}, {"button": 2}, "button must be a whole number from 0 to 1"),
        ({}, {"stacks": [5, 0]}, "two seats with chips"),
        ({}, ["AsAd"], "a start is a dict"),
        ({}, {"hand": "AsAd"}, "must be a Hand"),
        ({}, {"hand": play(Hand(), "f")}, "is over"),
        ({}, {"hand": Hand("limit")}, "betting = 'fixed_limit'"),
        ({}, {"hand": Hand(), "board": "2c7d9h"}, "brings its own board"),
        ({"num_players": 3}, {"stacks": [5, 0, 5], "button": 1}, "a seat with chips"),
        ({"num_players": 3, "stacks": [5, 0, 5]}, {"button": 1}, "a seat with chips"),
        ({"all_in_ev": True}, {"board": "2c7d9h"}, "averages over random boards"),
    ],
)
def test_a_start_that_cannot_be_is_refused(make, keys, options, message):
    with pytest.raises(HoldemError, match=message):
        make(**keys).reset(options=options)


def test_the_learner_keeps_its_seat():
    with pytest.raises(HoldemError, match="seat 0"):
        HoldemGymEnv(TABLE).reset(options={"stacks": [0, 5, 5]})
