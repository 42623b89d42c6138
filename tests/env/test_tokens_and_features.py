"""`observation="tokens"` and "features", in every interface."""

import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

from holdem_agents import features
from holdem_agents.inputs.tokens import token_inputs
from holdem_env import ConfigError, Hand, RaiseTo, TableBatch, Token, env
from holdem_env.cards.notation import parse_cards
from holdem_env.envs.observations import instead_of
from tests.env.playing import random_table

KINDS = "tokens", "features"
CARDS = Token.HOLE, Token.BOARD, Token.SHOWN


def real(tokens):
    assert (tokens[:, 0] == (tokens[:, 1] != Token.PADDING)).all()
    assert not tokens[tokens[:, 0].sum() :].any()
    return [tuple(row[1:]) for row in tokens.tolist() if row[0]]


def expected(hand, seat, kind):
    vector = hand.observe(seat)["observation"]
    if kind == "features":
        return features(vector[None], hand.table, version=2)[0]
    return instead_of(vector, hand, seat, kind)


def drawn(rng, masks):
    return (rng.random(masks.shape) * masks * [0.4, 2, *[1] * (masks.shape[1] - 2)] + masks).argmax(
        1
    )


def test_a_hand_reads_as_its_events_with_exact_chips():
    game = env("no-limit", observation="tokens", ante=1, stacks=[2**40 + 1, 50])
    game.reset(0, {"hole_cards": ["2cAs", "KdKh"], "board": "3c9d4hJs5s"})
    for action in (RaiseTo(7), 1, 1, RaiseTo(42), 1):
        game.step(action)
    ace, two, *kings = parse_cards("As2cKhKd")
    board = zip((1, 1, 1, 2, 3), parse_cards("9d4h3cJs5s"), strict=True)
    board = [(Token.BOARD, 0, street, card) for street, card in board]
    assert real(game.observe("player_0")["observation"]) == [
        *[(Token.HOLE, 1, 0, ace), (Token.HOLE, 1, 0, two), (Token.BIG_BLIND, 0, 0, 2)],
        *[(Token.STACK, 1, 0, 2**40 + 1), (Token.ANTE, 1, 0, 1), (Token.BLIND, 1, 0, 2)],
        *[(Token.STACK, 2, 0, 50), (Token.ANTE, 2, 0, 1), (Token.BLIND, 2, 0, 1)],
        *[(Token.RAISE, 2, 0, 7), (Token.CALL, 1, 0, 7), *board[:3]],
        *[(Token.CHECK, 1, 1, 0), (Token.RAISE, 2, 1, 42), (Token.CALL, 1, 1, 42), *board[3:]],
        *[(Token.SHOWN, 1, 3, ace), (Token.SHOWN, 1, 3, two)],
        *[(Token.SHOWN, 2, 3, king) for king in kings],
    ]


@pytest.mark.parametrize("seed", range(12))
def test_a_seats_tokens_only_grow_and_hold_just_the_cards_that_it_sees(seed):
    game = env(random_table(random.Random(seed)).replace(ante=0), observation="tokens")
    rng = np.random.default_rng(seed)
    for number in range(8):
        game.reset(number)
        before = {agent: [] for agent in game.agents}
        while len(game.agents) == len(before):
            for agent, earlier in before.items():
                seen = game.observe(agent)
                assert game.observation_space(agent).contains(seen)
                before[agent] = now = real(seen["observation"])
                assert now[: len(earlier)] == earlier or Token.TOTAL in [t[0] for t in now]
                view = game.hand.view(int(agent[7:]))
                shown = [card for cards in view.shown for card in cards or ()]
                visible = parse_cards([*{*view.hole_cards, *view.board, *shown}])
                assert {t[3] for t in now if t[0] in CARDS} == set(visible)
            seen, _, over, _, _ = game.last()
            game.step(None if over else int(drawn(rng, seen["action_mask"][None])[0]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "options",
    [
        {"num_players": 5, "ante": 1, "stacks": [40, 0, 90, 200, 15]},
        {"raise_sizes": ["min"], "stacks": 5000},  # more actions than there is room for
        {"start": {"board": "2c3c4c"}},
        {
            "stacks": 30,
            "blind_schedule": [{"small_blind": 1, "big_blind": n, "hands": 2} for n in (2, 6)],
        },
    ],
)
def test_the_batch_keeps_up_with_its_hands(kind, options):
    batch = TableBatch("no-limit", 12, 0, observation=kind, final_observations=True, **options)
    step, rng, ended = batch.reset(), np.random.default_rng(0), 0
    for number in range(60):
        actions = drawn(rng, step.action_masks)
        if "raise_sizes" in options and number < 45:
            step = batch.step(np.full(12, 2))
        elif number % 7 == 3:
            step = batch.step(actions[2:9], rows=range(2, 9))
        elif number == 50 and "blind_schedule" not in options:
            step = batch.copy_rows([0, 1], [1, 5], resample=True)
        else:
            batch = pickle.loads(pickle.dumps(batch)) if number == 55 else batch
            step = batch.step(actions)
        for row in range(12):
            assert np.array_equal(
                step.observations[row], expected(batch.hand(row), step.actors[row], kind)
            )
        assert step.final_observations[step.dones, 0].any(axis=1).any() == step.dones.any()
        ended += step.dones.sum()
    assert ended > 5


def test_what_a_batch_keeps_of_the_cards_never_outlasts_them():
    batch = TableBatch("no-limit", 1, observation="features")
    for holes, board in (
        (["AsAd", "7c2d"], "KsKd7h3c9s"),
        (["4s5d", "7c2d"], "KsKd7h3c9s"),
        (["4s5d", "7c2d"], "KsKd7h9s3c"),
        (["4s5d", "7c2d"], "Ks6d7h9s3c"),
        (["7c2d", "4s5d"], "Ks6d7h9s3c"),
    ):
        hand = Hand("no-limit", hole_cards=holes, board=board)
        while len(hand.board) < 5:
            hand.step(1)
        for _ in range(2):
            assert np.array_equal(
                batch.load(hand).observations[0], expected(hand, hand.actor, "features")
            )
            hand.step(1)


@pytest.mark.parametrize("options", [{"num_players": 4, "ante": 1}, {"raise_sizes": ["min"]}])
def test_a_network_gets_the_same_tokens_in_big_blinds(options):
    both = [TableBatch("no-limit", 32, 0, observation=k, **options) for k in ("vector", "tokens")]
    (vectors, tokens), rng = (each.reset() for each in both), np.random.default_rng(0)
    for number in range(40):
        wanted = tokens.observations.astype(float)
        wanted[..., 4] /= np.where(np.isin(wanted[..., 1], CARDS), 1, 2)
        given = token_inputs(vectors.observations, both[0].table.num_players)
        assert given == pytest.approx(wanted.reshape(32, -1), rel=1e-5)
        actions = (
            [2] * 32
            if "raise_sizes" in options and number < 30
            else drawn(rng, tokens.action_masks)
        )
        for each in both:
            each.step(actions)
    with pytest.raises(ValueError, match="read-only"):
        tokens.observations[0] = 0


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_the_other_interfaces_pass_their_own_checks_and_show_the_hand(kind):
    from holdem_training.sb3 import HoldemVecEnv

    api_test(env("six-max", observation=kind, hands=3), 60)
    game = gymnasium.make("holdem_env:Holdem-v0", observation=kind).unwrapped
    check_env(game, skip_render_check=True)
    assert np.array_equal(game.reset(seed=1)[0], expected(game.hand, 0, kind))
    many = gymnasium.make_vec("holdem_env:Holdem-v0", 3, observation=kind, hands=2)
    assert many.observation_space.contains(many.reset(seed=0)[0])
    (tables := HoldemVecEnv("no-limit", 8, seed=0, observation=kind)).reset()
    seen, _, dones, infos = tables.step(np.zeros(8, int))
    assert np.array_equal(seen[3], expected(tables.get_attr("hand", 3)[0], 0, kind))
    assert tables.observation_space.contains(infos[dones.argmax()]["terminal_observation"])
    with pytest.raises(ConfigError, match="make_vec"):
        TableBatch(observation="text")
