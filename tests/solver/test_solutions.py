"""Asking a solution, playing it, and its file."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from holdem_arena import play_match, play_spot
from holdem_env import Hand, HoldemError, PublicState, RaiseTo, Range, choose_action
from holdem_env.tensor_file import read_arrays, write_arrays
from holdem_solver import Solution, Spot, agent_range, agent_strategy, solve
from holdem_solver.ranges.asking import ask
from tests.env.playing import play
from tests.solver.support import TABLE, TOY, solved_turn

STORED = Path(__file__).parents[1] / "release" / "fixtures" / "solution-v1" / "turn.solution"


def chances(solution, hand):
    seen = hand.observe(hand.actor, solution.raise_sizes)
    answer = solution.probabilities(seen["observation"][None], seen["action_mask"][None])[0]
    return {action: answer[n] for n, action in hand.legal_actions(solution.raise_sizes).items()}


def test_a_range_narrows_along_the_line():
    solution = solved_turn()
    first, later = solution.strategy(), solution.strategy("k r100% c", "Kd")
    called = solution.strategy("k r1000").holdings["AsQs"][1]
    assert later.range["AsQs"] == pytest.approx(first.holdings["AsQs"][0] * called)
    assert (later.line, later.board[-1]) == ("c k / k k / k r1000 c /", "Kd")
    assert "AsKd" in first.holdings and "AsKd" not in later.holdings


def test_it_has_sound_play_in_a_line_that_it_never_takes():
    # The aces never check, and yet they know what to do about a bet after it.
    solution = solve(TOY, [1], 0.01)
    assert solution.strategy().holdings["AsAh"][0] < 0.01
    assert solution.strategy("k r1000").holdings["AsAh"][0] < 0.001
    assert len(solve(TOY, [1], max_iterations=1).strategy("k r1000 r4000 a").range) > 0


def test_it_plays_what_it_says():
    solution = solved_turn()
    for seed in range(20):
        hand = play(solution.spot.deal(seed), "c c c")
        told = solution.strategy("k k / k", hand.board[-1])
        cards = "".join(hand.hole_cards[1][::-1])
        assert tuple(chances(solution, hand).values()) == pytest.approx(told.holdings[cards])


@pytest.mark.parametrize(
    ("line", "cards", "message"),
    [
        (
            "k r700",
            "",
            "action 2 of the line is not in the solved tree, which there has raises to 1000",
        ),
        ("k k", "", "needs 5 cards on the board, not 4"),
        ("k k", "Ah", "Ah is given twice"),
        ("r1000 f", "", "ends the hand"),
    ],
)
def test_a_line_that_it_lacks_is_refused(line, cards, message):
    with pytest.raises(HoldemError, match=message):
        solved_turn().strategy(line, cards)


def test_it_translates_an_unknown_bet_and_calls_past_its_tree():
    solution = solve(TOY, [0.5, 2], 0.05, max_raises=1)
    small, large = (np.array(solution.strategy(f"r{n}").holdings["KsKh"]) for n in (500, 2000))
    # A bet of the pot is half the pot with the chance (2 - 1)(1 + 0.5) / ((2 - 0.5)(1 + 1)).
    for real, told in [(500, small), (1000, (small + large) / 2), (9500, large)]:
        hand = Hand(TABLE, hole_cards=["AsAh", "KsKh"], board=TOY.board)
        answer = chances(solution, play(hand, f"c c c c c c {real}"))
        assert (answer[0], answer[1]) == pytest.approx(told)
        asked = agent_strategy(solution, TABLE, f"{TOY.line} r{real}", TOY.board)
        assert asked.holdings["KsKh"] == pytest.approx(told)
    assert choose_action(solution, play(TOY.deal(0), "2000 4000")) == 1


@pytest.mark.parametrize(("cards", "action"), [("2s2h", 1), ("8d8h", 1), ("9s9h", 0), ("4s5s", 0)])
def test_outside_its_range_it_calls_with_what_beats_the_bettors_range(cards, action):
    solution = solve(TOY, [1], 0.05, max_raises=1)
    hand = Hand(TABLE, hole_cards=["AsAh", cards], board=TOY.board)
    assert choose_action(solution, play(hand, "c c c c c c 1000")) == action


def test_nowhere_in_its_tree_does_it_fold_the_nuts():
    spot = Spot("no-limit", "r6 c / k k / k k", "KsQsJs4d2c", "22+,AQ,AsTs", "55+,KQ,AsTs")
    solution = solve(spot, [0.5, 2, "max"])
    facing = [n for n in solution._layout.root.walk() if n.player is not None and 0 in n.children]
    nuts = Range("AsTs").weights
    folds = [ask(solution, PublicState(node.hand, spot.board))[0] @ nuts for node in facing]
    assert len(folds) > 20 and max(folds) < 1e-3


def test_as_a_range_player_it_gives_the_strategy_that_it_was_solved_for():
    solution = solved_turn()
    told = solution.strategy("k r1000 c / k", "2s")
    assert agent_strategy(solution, solution.table, told.line, told.board) == told
    assert told.holdings.keys() == set(solution.spot.ranges[1].without("2s"))
    with pytest.raises(HoldemError, match=r"only from its spot.*another line"):
        agent_range(solution, solution.table, "r1000 c / k k", solution.spot.board)


def test_it_gets_its_value_from_any_opponent():
    solution = solve(TOY, [1], 0.05, max_raises=1)
    # Against the right share of bluffs, calling and folding come to the same.
    for opponent in ("call", "fold"):
        played = play_spot([solution, opponent], TOY, 20_000)
        assert played.values[0] == pytest.approx(750, abs=1.5 * played.ci95[0])
        assert played.ci95[0] < 20 and sum(played.values) == pytest.approx(1000)
    assert play_spot(["random", solution], TOY, 5000).values[1] > 250


def test_it_plays_only_from_its_spot():
    solution = solved_turn()
    with pytest.raises(HoldemError, match=r"only from its spot.*another board"):
        play_match([solution, "call"], solution.table, 10)
    elsewhere = Hand(solution.table, board=solution.spot.board)
    with pytest.raises(HoldemError, match=r"only from its spot.*another line"):
        choose_action(solution, play(elsewhere, "1000 c c c"))


def test_a_file_and_a_pickle_keep_everything(tmp_path):
    solution = solved_turn()
    solution.save(tmp_path / "turn.solution")
    assert list(safetensors.numpy.load_file(tmp_path / "turn.solution")) == ["totals"]
    for twin in (Solution.load(tmp_path / "turn.solution"), pickle.loads(pickle.dumps(solution))):
        assert twin.strategy("r1000 c / k", "2s") == solution.strategy("r1000 c / k", "2s")
        for name in ("table", "sizes", "values", "exploitability", "iterations", "seconds"):
            assert getattr(twin, name) == getattr(solution, name)


def test_the_first_version_of_the_file_still_opens():
    solution = Solution.load(STORED)
    for line, cards, holding, expected in json.loads(STORED.with_suffix(".json").read_text()):
        assert solution.strategy(line, cards).holdings[holding] == pytest.approx(expected)
    assert solution.strategy().actions == (1, RaiseTo(1000))


def rewritten(path, totals=np.array, **changes):
    arrays, about = read_arrays(STORED, "solution", 1)
    write_arrays(path, "solution", 1, {"totals": totals(arrays["totals"])}, about | changes)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_bytes(b""), "damaged or is no solution"),
        (lambda path: path.write_bytes(STORED.read_bytes()[:-4]), "damaged or is no solution"),
        (lambda path: path.write_bytes(STORED.read_bytes()[:-1] + b"?"), "checksum"),
        (lambda path: safetensors.numpy.save_file({"a": np.ones(1)}, path), "is no solution;"),
        (lambda path: rewritten(path, version=3), "version 3.*upgrade"),
        (lambda path: rewritten(path, table="no-limit"), "description is wrong"),
        (lambda path: rewritten(path, ranges=["AA", "x"]), "description is wrong.*'x'"),
        (lambda path: rewritten(path, lambda totals: totals[16:]), "does not fit its tree"),
        (lambda path: rewritten(path, lambda totals: totals * np.nan), "does not fit its tree"),
    ],
)
def test_a_bad_file_is_refused(spoil, message, tmp_path):
    spoil(tmp_path / "bad.solution")
    with pytest.raises(HoldemError, match=message):
        Solution.load(tmp_path / "bad.solution")
