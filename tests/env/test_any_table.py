"""Every entry point of the engine, at the largest and oddest tables, with any action at all.

`make test-bounds` runs these with each index checked.
"""

import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from holdem_env import Hand, HoldemVectorEnv, TableBatch, equity
from tests.env.playing import random_action, random_table, with_empty_seats

seeds = st.integers(0, 2**32)
MOST_SIZES = ["min", *np.linspace(0.1, 3, 58).tolist(), "max"]


def odd_table(rng):
    keys = {"num_players": rng.choice([2, 3, 11]), "streets": rng.randint(2, 4)}
    table = random_table(rng, **keys, max_raises="none", rake=rng.choice([0, 0.1]))
    if table.betting != "fixed_limit":
        table = table.replace(raise_sizes=MOST_SIZES)
    if table.num_players > 2 and rng.random() < 0.3:
        return with_empty_seats(rng, table)
    return table.replace(stacks="unlimited") if rng.random() < 0.4 else table


def any_actions(rng, count, table):
    """Mostly the least raise, so that a hand outgrows its log. Some are no action."""
    others = [-(2**62), -1, 0, 1, table.num_actions - 1, table.num_actions, 64, 2**62]
    return np.array([2 if rng.random() < 0.9 else rng.choice(others) for _ in range(count)])


@settings(max_examples=30)
@given(seeds)
def test_a_batch_shows_its_hands_whatever_is_played_and_copied(seed):
    rng = random.Random(seed)
    table = odd_table(rng)
    options = {"states": True, "final_observations": True, "all_in_ev": rng.choice([False, 3])}
    batch = TableBatch(table, 5, seed, on_illegal="check_fold", **options)
    batch.reset()
    for turn in range(200):
        step = batch.step(any_actions(rng, 5, table))
        assert (step.rewards.sum(axis=1) <= 1e-5 * abs(step.rewards).sum(axis=1)).all()
        if turn % 50 == 49:
            batch.copy_rows([4, 0], [0, 4], any_actions(rng, 2, table), resample=True)
            batch.load(batch.hand(4), [3])
            for row in range(5):
                seen = (hand := batch.hand(row)).observe(hand.actor)
                assert (step.observations[row] == seen["observation"]).all()
                assert (step.action_masks[row] == seen["action_mask"]).all()
                assert (step.states[row] == hand.state()).all()


@settings(max_examples=20)
@given(seeds)
def test_a_learner_always_has_an_action(seed):
    rng = random.Random(seed)
    table = odd_table(rng).replace(stacks=60)
    game = HoldemVectorEnv(table=table, num_envs=3)
    game.reset(seed=seed)
    for _ in range(20):
        observations, *_ = game.step(any_actions(rng, 3, table))
        assert np.isfinite(observations).all() and game.action_masks().any(axis=1).all()


@settings(max_examples=20)
@given(seeds)
def test_the_pots_and_the_equities_of_a_full_table_add_up(seed):
    rng = random.Random(seed)
    hand = Hand(random_table(rng, num_players=11), seed)
    while not hand.done:
        hand.step(random_action(rng, hand) or 1)
        assert sum(pot.amount for pot in hand.pots) == hand.pot
    assert abs(sum(equity(hand.hole_cards, hand.board[:4])) - 1) < 1e-9
