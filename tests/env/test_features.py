import random
from itertools import combinations

import numpy as np
import pytest

from holdem_env import Hand, HoldemError, TableBatch, rank_hands
from holdem_env.cards.symmetry import SUIT_SWAPS
from holdem_env.features.rows import features
from holdem_env.features.slots import Card
from tests.env.playing import play, random_legal, random_table


def some_observations(table):
    batch, rng = TableBatch(table, 300, 0), np.random.default_rng(0)
    step = batch.reset()
    for _ in range(15):
        calls = (rng.random(300) < 0.7) & (step.action_masks[:, 1] == 1)
        step = batch.step(np.where(calls, 1, random_legal(rng, step.action_masks)))
    return step.observations


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("seed", range(6))
def test_features_depend_on_the_row_alone_and_not_on_suit_names(seed, version):
    table = random_table(random.Random(seed), num_players=(2, 2, 2, 3, 6, 11)[seed])
    seen = some_observations(table)
    expected = features(seen, table, version)
    assert np.isfinite(expected).all() and np.abs(expected).max() < 10
    assert (features(seen[::-1], table, version)[::-1] == expected).all()
    for swap in SUIT_SWAPS[1::5]:
        swapped = seen.copy()
        swapped[:, :208] = seen[:, :208].reshape(-1, 4, 52)[..., swap].reshape(-1, 208)
        assert (features(swapped, table, version) == expected).all()


def test_hand_strength_counts_every_other_holding():
    rng = np.random.default_rng(0)
    for trial in range(90):
        # Few suits and ranks make flushes and paired boards common.
        deck = (np.arange(52), np.arange(0, 52, 2), np.arange(32, 52))[trial // 30]
        cards = rng.permutation(deck)[: 5 + trial % 3].tolist()
        hand = play(Hand(hole_cards=[cards[:2], None], board=cards[2:]), "c c " * (1 + trial % 3))
        others = combinations(sorted(set(range(52)) - set(cards)), 2)
        theirs, mine = rank_hands([[*pair, *cards[2:]] for pair in others]), rank_hands([cards])[0]
        behind = np.mean(theirs > mine) + np.mean(theirs == mine) / 2
        assert features(hand.observe(0)["observation"][None])[0, Card.STRENGTH] == pytest.approx(
            2 - 4 * behind, abs=1e-5
        )


def test_observations_from_another_table_are_refused():
    with pytest.raises(HoldemError, match="2-player"):
        features(some_observations("six-max"), "no-limit")


def test_an_unknown_version_is_refused():
    with pytest.raises(HoldemError, match="version must be a whole number from 1 to 2"):
        features(some_observations("no-limit"), "no-limit", 3)
