"""Pins how well each shipped agent plays. The figures in the docs come from the benchmarks."""

import hashlib
import random

import pytest

from holdem_agents import load_agent
from holdem_agents.shipped import FOLDER, shipped_agent
from holdem_arena import exact_best_response, play_match
from holdem_env import Hand, TableConfig
from holdem_env.table.presets import PRESETS, SMALL_GAMES
from holdem_solver import agent_strategy
from holdem_training.scorecard.blunders import (
    CALL,
    FOLD,
    RIVER,
    board_plays,
    chances_of,
    facing_a_bet,
    facing_a_shove,
)

RING_POT_LIMIT = TableConfig.load("pot-limit", num_players=9)
RING_LIMIT = TableConfig.load("limit", num_players=6)

# What each file wins from `equity`, in bb/100, in a long match.
AGAINST_EQUITY = {
    ("pretrained-v1", "acpc-no-limit"): 141.7,
    ("pretrained-v1", "pot-limit"): 69.4,
    ("pretrained-v1", "limit"): 13.8,
    ("pretrained-v1", "six-max"): 51.7,
    ("pretrained-v1", "push-fold"): 9.2,
    ("pretrained-v1", "flop-holdem"): 5.6,
    ("pretrained-v2", "acpc-no-limit"): 81.3,
    ("pretrained-v2", "six-max"): 53.6,
    ("pretrained", "acpc-no-limit"): 107.8,
    ("pretrained", "pot-limit"): 51.4,
    ("pretrained", "limit"): 11.1,
    ("pretrained", "push-fold"): 9.2,
    ("pretrained", "flop-holdem"): 4.6,
    ("pretrained", "six-max"): 41.2,
    ("pretrained", RING_POT_LIMIT): 42.2,
    ("pretrained", RING_LIMIT): 24.5,
}


def mean_chance(agent, hands, action):
    return chances_of(agent, hands, action).mean()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "at"), AGAINST_EQUITY)
def test_it_wins_what_it_is_known_to_from_equity(name, at):
    table = TableConfig.load(at)
    seats = [name, *["equity"] * (table.num_players - 1)]
    won = play_match(seats, table, hands=6000, seed=1).players[0]
    assert won.bb_per_100 > won.ci95
    assert won.bb_per_100 == pytest.approx(AGAINST_EQUITY[name, at], abs=2 * won.ci95)


def test_every_shipped_file_is_pinned_and_they_are_small_together():
    files = set(FOLDER.rglob("*.safetensors"))
    assert files == {shipped_agent(TableConfig.load(at), name) for name, at in AGAINST_EQUITY}
    assert sum(file.stat().st_size for file in files) < 10_000_000


@pytest.mark.parametrize(
    ("folder", "digest"),
    [("v1", "aa4b9d26fd3cab70"), ("v2", "0fbbe7b6f67af12a"), ("v3", "d6351a6c4fa70cbf")],
)
def test_the_files_are_those_whose_strength_was_measured(folder, digest):
    data = b"".join(file.read_bytes() for file in sorted(FOLDER.glob(f"{folder}/*.safetensors")))
    assert hashlib.sha256(data).hexdigest()[:16] == digest


@pytest.mark.parametrize(("name", "at"), AGAINST_EQUITY)
def test_each_file_loads_and_likes_aces_better_than_seven_deuce(name, at):
    table, folds = TableConfig.load(at), []
    for cards in ("AsAd", "7c2d"):
        hand = Hand(table, 0)
        holes = [cards if seat == hand.actor else None for seat in range(table.num_players)]
        folds.append(mean_chance(load_agent(name, table), [Hand(table, 0, hole_cards=holes)], FOLD))
    assert folds[0] < 0.01 and folds[0] < folds[1]


@pytest.mark.parametrize(("name", "mbb"), [("pretrained", 0.27), ("pretrained-v1", 1.7)])
def test_push_fold_is_all_but_solved(name, mbb):
    assert exact_best_response(name, "push-fold").mbb_per_hand == pytest.approx(mbb, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "hands", "known", "widest"),
    [
        ("acpc-no-limit", 20_000, 26.6, 10),
        ("pot-limit", 20_000, 16.0, 8),
        ("limit", 60_000, 2.8, 1.4),
    ],
)
def test_a_heads_up_agent_beats_the_first_releases(table, hands, known, widest):
    won = play_match(["pretrained-v2", "pretrained-v1"], table, hands, seed=1).players[0]
    assert won.bb_per_100 == pytest.approx(known, abs=2 * won.ci95) and won.ci95 < widest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "players", "known", "widest"),
    [(RING_LIMIT, 3, 127.7, 20), (RING_POT_LIMIT, 11, 686.5, 80)],
)
def test_a_ring_agent_stands_up_to_constant_raising(ring, players, known, widest):
    table = ring.replace(num_players=players, stacks=100 * ring.big_blind)
    won = play_match(["pretrained", *["raise"] * (players - 1)], table, 6000, seed=1).players[0]
    assert won.bb_per_100 == pytest.approx(known, abs=2 * won.ci95) and won.ci95 < widest


@pytest.mark.slow
def test_the_ring_agent_beats_the_first_releases_at_six_max():
    seats = ["pretrained-v2", *["pretrained-v1"] * 5]
    won = play_match(seats, "six-max", 120_000, seed=1).players[0]
    assert won.bb_per_100 == pytest.approx(4.3, abs=2 * won.ci95) and won.ci95 < 2.1


@pytest.mark.slow
def test_the_ring_agent_beats_tight_players_who_only_move_in_or_fold():
    table = TableConfig.load("no-limit", num_players=6, stacks=20)
    won = play_match(["pretrained-v2", *["tag"] * 5], table, 60_000, seed=1).players[0]
    assert won.bb_per_100 == pytest.approx(1.2, abs=2 * won.ci95) and won.ci95 < 0.55


def test_the_ring_agent_neither_folds_a_board_that_plays_nor_opens_all_in_with_ace_king():
    table, rng = TableConfig.load("six-max"), random.Random(1)
    agent = load_agent("pretrained", table)
    ties = [facing_a_bet(board_plays, RIVER, table, rng) for _ in range(300)]
    assert mean_chance(agent, ties, FOLD) < 0.01
    hand = Hand(table, 1, hole_cards=[None] * 5 + ["AsKd"])
    while hand.actor != 5:
        hand.step(FOLD)
    assert mean_chance(agent, [hand], -1) < 0.01


def test_the_ring_agent_calls_a_first_in_shove_with_its_best_hands_alone():
    table, rng = TableConfig.load("six-max"), random.Random(1)
    agent = load_agent("pretrained", table)
    play = agent_strategy(agent, table, "f f f a f").holdings
    assert play["QsQh"][CALL] > 0.9 and max(play["KsQs"][CALL], play["AsJh"][CALL]) < 0.05
    assert (
        0.015 < mean_chance(agent, [facing_a_shove(table, rng) for _ in range(1500)], CALL) < 0.04
    )


@pytest.mark.parametrize(("name", "folder"), [("pretrained-v2", "v2"), ("pretrained-v1", "v1")])
def test_each_name_has_an_agent_of_its_own_generation_for_every_preset(name, folder):
    tables = [TableConfig.load(each) for each in PRESETS if each not in SMALL_GAMES]
    assert {shipped_agent(table, name).parent.name for table in tables} == {folder}
