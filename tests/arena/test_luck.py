"""The corrected result is unbiased, its intervals cover, and it is the narrower one."""

import numpy as np
import pytest

from holdem_arena.duplicate import play_deals
from holdem_arena.match import play_match
from holdem_arena.players.seating import seat_agent
from holdem_arena.variance.estimates import Moments, blend, mean_and_half, student_t, wilson
from holdem_env import TableBatch, TableConfig
from holdem_env.game.agents import sample
from tests.arena.support import Mixed, Shover, push_fold_value


def deals(agents, table, count, **options):
    table = TableConfig.load(table)
    players = [seat_agent(agent, table, None) for agent in agents]
    return play_deals(players, table, 1, range(count), **options)


@pytest.mark.parametrize(
    ("matches", "slack"), [(50, 0.09), pytest.param(300, 0.03, marks=pytest.mark.slow)]
)
def test_intervals_cover_the_exact_value_of_a_push_fold_match(matches, slack):
    agents = [Shover(0.5), Shover(3)]
    truth = push_fold_value(*agents)
    results = [play_match(agents, "push-fold", 500, seed).players[0] for seed in range(matches)]
    errors = np.array([result.bb_per_100 - truth for result in results])
    covered = np.mean(np.abs(errors) <= [result.ci95 for result in results])
    assert covered == pytest.approx(0.95, abs=slack)
    bias, half = mean_and_half(errors)
    assert abs(bias) < 1.5 * half < abs(truth) / 4 * (300 / matches) ** 0.5


@pytest.mark.parametrize("side_lines", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        {},
        {"betting": "fixed_limit", "streets": 2, "stacks": "unlimited"},
        {"betting": "pot_limit", "num_players": 3, "stacks": [15, 61, 120], "ante": [0, 3, 0]},
    ],
)
def test_the_correction_has_a_mean_of_zero(table, side_lines):
    players = table.get("num_players", 2)
    agents = [Mixed(3, players), "random", "call"][:players]
    played = deals(agents, table, 6000, side_lines=side_lines)
    for luck in (played.raw - played.corrected).T:
        mean, half = mean_and_half(luck)
        assert abs(mean) < 1.7 * half
    assert np.abs(played.corrected.sum(axis=1)).max() < 1e-6
    assert played.corrected.var() < played.raw.var()


def test_the_result_agrees_with_plain_play_in_a_batch():
    agents, rng = [Mixed(3), Mixed(0.2)], np.random.default_rng(0)
    batch = TableBatch("limit", 4000, seed=0)
    step, finished, won = batch.reset(), np.zeros(4000), np.zeros(4000)
    # Every table counts its first 8 hands, however long they take.
    while finished.min() < 8:
        first, second = (a.probabilities(step.observations, step.action_masks) for a in agents)
        chances = np.where(step.actors[:, None] == 0, first, second)
        step = batch.step(sample(chances, rng.random(4000)))
        won += step.rewards[:, 0] * (finished < 8)
        finished += step.dones
    plain, half = mean_and_half(100 * won / 8)
    player = play_match(agents, "limit", 16_000).players[0]
    assert abs(player.bb_per_100 - plain) < 1.5 * np.hypot(half, player.ci95) < abs(plain) / 2


def test_mixed_strategies_need_a_quarter_of_the_hands_that_duplicate_alone_needs():
    player = play_match([Mixed(1), Mixed(0.5)], "no-limit", 8000).players[0]
    assert player.ci95 < player.raw_ci95 / 2


def test_an_all_in_is_paid_its_expected_value_even_between_bots():
    class Shoves:
        remembers = False

        def act(self, view):
            return 0 if view.hole_cards[0][0] in "2345678" else 2 if view.legal.raise_to else 1

    played = deals([Shoves(), "call"], "push-fold", 300)
    assert set(np.abs(played.raw[:, 0])) >= {0, 10 / 2 + 0.25}
    assert played.corrected.var() < played.raw.var() / 3


def test_blending_drops_a_correction_that_is_only_noise_and_keeps_a_good_one():
    signal, noise = np.random.default_rng(0).normal(size=(2, 4000, 1))
    assert blend(signal, signal + 9 * noise) == pytest.approx(signal, abs=0.5)
    assert blend(signal + 9 * noise, signal) == pytest.approx(signal, abs=0.5)


def test_a_deal_has_no_say_in_how_much_of_its_own_correction_is_used():
    raw, corrected = np.random.default_rng(0).normal(size=(2, 200, 1))
    shares = []
    for outlier in (1.0, 1000.0):
        raw[0] = outlier
        shares.append(((raw - blend(raw, corrected)) / (raw - corrected))[0, 0])
    assert 0 < shares[0] == pytest.approx(shares[1])


def test_moments_of_parts_add_up_to_those_of_the_whole():
    rows = np.random.default_rng(0).normal(5, 2, size=(50, 3))
    weights = np.array([1, -2, 0.5])
    mean, half = (Moments.of(rows[:7]) + Moments.of(rows[7:])).estimate(weights)
    assert mean == pytest.approx((rows @ weights).mean())
    assert half == pytest.approx(2.0096 * (rows @ weights).std(ddof=1) / 50**0.5, rel=1e-4)


def test_quantiles_match_the_published_tables():
    found = [student_t(samples) for samples in (2, 7, 11, 31, 10**6)]
    assert found == pytest.approx([12.706, 2.447, 2.228, 2.042, 1.960], abs=6e-4)
    assert wilson(0.0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_on_a_raked_table_the_corrected_result_is_that_of_plain_play():
    table = TableConfig(stacks=20, rake=0.2, rake_cap=6)
    for player in play_match(["raise", "random"], table, 20_000).players:
        assert player.bb_per_100 == pytest.approx(player.raw_bb_per_100, abs=1.5 * player.raw_ci95)
        assert player.raw_ci95 < 15
    # Every pot is 4 chips, of which the house takes 1.
    for player in play_match(["call", "call"], TableConfig(rake=0.25), 2000).players:
        assert player.bb_per_100 == pytest.approx(-25, abs=1.5 * player.ci95 + 1e-6)
