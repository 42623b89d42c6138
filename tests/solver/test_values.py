"""The solver against published values, a game solved on paper, and a walk that shares no CFR."""

import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from holdem_arena import grade_agent, play_spot
from holdem_env import Hand, HoldemError, RaiseTo, Range, TableConfig, equity
from holdem_env.game.lines import line_of
from holdem_solver import Spot, solve
from holdem_solver.cfr.solver import Solver, bytes_needed
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.sizes import Bets
from tests.env.playing import random_action, random_table
from tests.solver.support import IP, OOP, TABLE, TO_RIVER, TO_TURN, TOY, solved_turn

# From b-inary/postflop-solver: the first player's chips.
PUBLISHED = [
    (TO_RIVER, "KsTh7s4d2s", ("any", "any"), [1, "max"], 464.68, 0.5),
    (TO_RIVER, "KsTh7s4d2s", ("any", "any"), [0.5, 1, "max"], 468.98, 0.5),
    (TO_RIVER, "AhJc6s6dTd", (OOP, IP), [0.5, 1, "max"], 707.78, 0.5),
    pytest.param(
        TO_TURN, "KsTh7s4d", ("any", "any"), [1, "max"], 456.26, 2, marks=pytest.mark.slow
    ),
]


@pytest.mark.parametrize(("line", "board", "ranges", "sizes", "value", "within"), PUBLISHED)
def test_it_finds_the_published_values(line, board, ranges, sizes, value, within):
    solution = solve(Spot(TABLE, line, board, *ranges), sizes, 0.1)
    assert solution.values == pytest.approx((value, 1000 - value), abs=within)
    assert solution.exploitability <= 0.1 and solution.iterations < 500


@pytest.mark.parametrize("bet", [0.5, 1, 2])
def test_the_nuts_or_nothing_against_a_bluff_catcher(bet):
    # On paper: the bluffs make a call break even, and the calls make a bluff break even.
    bluffs, calls = bet / (1 + bet), 1 / (1 + bet)
    solution = solve(TOY, [bet], 0.01, max_raises=1)
    assert solution.values[0] == pytest.approx(1000 * (1 + bluffs) / 2, abs=0.2)
    first, answer = solution.strategy(), solution.strategy(f"r{bet:.0%}")
    assert first.actions == (1, RaiseTo(int(1000 * bet)))
    assert first.holdings["AsAh"] == pytest.approx((0, 1), abs=0.005)
    assert first.holdings["QsQh"] == pytest.approx((1 - bluffs, bluffs), abs=0.005)
    assert (answer.player, answer.overall) == (1, pytest.approx((1 - calls, calls), abs=0.005))


@pytest.mark.parametrize("board", ["Ks7s2s", "KsKh2d", "Ks7d2c"])
def test_without_bets_each_gets_their_equity_less_the_rake(board):
    solution = solve(Spot(TABLE.replace(rake=0.1), "c k", board, "KK+,AKs:0.5", "77,A2s"), [])
    shares = np.array(equity(solution.spot.ranges, board))
    assert solution.values == pytest.approx(900 * shares, abs=0.01)


def test_a_solution_wins_in_play_what_was_computed():
    solution = solved_turn()
    played = play_spot([solution, solution], solution.spot, 30_000)
    for won, half, value in zip(played.values, played.ci95, solution.values, strict=True):
        assert won == pytest.approx(value, abs=1.5 * half) and half < 15
    assert 880 <= sum(solution.values) <= 950  # the rake is 50 to 120


def test_an_independent_best_response_gains_what_the_solver_says():
    turn = solved_turn().spot
    spot = Spot(turn.table.replace(stacks=1500), turn.line, turn.board, *turn.ranges)
    solution = solve(spot, [1], 0.3)
    grade = grade_agent(solution, solution.spot, tolerance=1e-9)
    assert grade.exploitability == pytest.approx(solution.exploitability, abs=0.002)


def random_river(seed):
    """Any table, at which two players come to some point on the last street."""
    rng = random.Random(seed)
    keys = {"num_players": rng.randint(2, 4), "streets": rng.randint(2, 4)}
    table = random_table(rng, **keys, rake=rng.choice([0, 0.1]), max_raises=3)
    for _ in range(50):
        hand = Hand(table, rng.randrange(2**32))
        while not hand.done:
            live = [status for status in hand.status if status != "folded"]
            if hand.street == table.streets - 1 and len(live) == 2 and rng.random() < 0.6:
                weights = np.random.default_rng(seed).random((2, 1326)).clip(0.9) - 0.9
                return Spot(table, line_of(hand), hand.board, *map(Range, weights))
            hand.step(random_action(rng, hand))
    return None


@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_at_any_table_the_two_best_responses_agree(seed):
    assume(spot := random_river(seed))
    solution = solve(spot, [0.6, "max"], 0.3, max_iterations=300)
    grade = grade_agent(solution, spot, tolerance=1e-9)
    assert grade.exploitability == pytest.approx(solution.exploitability, abs=0.005)
    assert solution.exploitability < 1


def test_suits_that_are_alike_are_solved_once_and_change_nothing():
    def spot(ip):
        return Spot(TableConfig(stacks=8), "r4 c", "Ks7s2s", "KK,A7s,QJs", ip)

    alike, unlike = spot("AA,87s"), spot("AA,87s,8h7h:0.999999,8d7d:0.999998")
    boards = [list(map(len, Layout.of(each, Bets.of([1])).boards)) for each in (alike, unlike)]
    assert boards == [[1, 23, 10 * 22 + 13 * 35], [1, 49, 49 * 48]]
    first, second = (solve(each, [1], 1e-9, max_iterations=8) for each in (alike, unlike))
    assert first.values == pytest.approx(second.values, abs=1e-3)
    assert first.exploitability == pytest.approx(second.exploitability, rel=0.01)
    for cards in ("QhJd", "QdJd", "3s8c", "AcAs"):
        one, other = (each.strategy("k k / k k / r4", cards) for each in (first, second))
        assert one.holdings.keys() == other.holdings.keys()
        assert one.overall == pytest.approx(other.overall, abs=0.01)


@pytest.mark.parametrize("weight", [1e-3, 1e-8, 1e-300])
def test_a_blocked_holding_does_not_drown_the_light_ones(weight):
    def values(oop):
        return solve(Spot("no-limit", TO_RIVER, "KsTh7s4d2s", oop, "AcAh"), target=0.05).values

    light = values({"AcAd": 1, "QcQd": weight, "KhKd": weight})
    assert light == pytest.approx(values("QcQd,KhKd"), abs=1e-4) and sum(light) == pytest.approx(4)


def test_ctrl_c_takes_the_solution_so_far_along():
    def interrupt(done, _):
        if done == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        solve(solved_turn().spot, [1], progress=interrupt)
    found, whole = stop.value.result_so_far, solve(solved_turn().spot, [1], max_iterations=7)
    assert (found.iterations, found.values) == (7, whole.values)
    assert found.exploitability == whole.exploitability


def test_threads_change_nothing():
    spot = solved_turn().spot
    one, three = (solve(spot, [1], max_iterations=12, threads=count) for count in (1, 3))
    assert (one.values, one.exploitability) == (three.values, three.exploitability)
    assert one.iterations == 12 and one.exploitability > 0.5


def test_sizes_go_by_street_and_progress_ends_complete():
    told, spot = [], solved_turn().spot
    sizes = {"Turn": [], "river": ["max", "50%"]}
    solution = solve(spot, sizes, 2, progress=lambda *both: told.append(both))
    assert solution.strategy().actions == (1,)
    assert solution.strategy("k k", "2c").actions == (1, RaiseTo(500), RaiseTo(2500))
    assert all(done <= total for done, total in told) and told[-1] == (solution.iterations,) * 2


def test_the_estimate_of_memory_covers_the_arrays():
    layout = Layout.of(Spot(TABLE, TO_TURN, "KsTh7s4d"), Bets.of([1, "max"]))
    held = sum(array.nbytes for array in Solver(layout, [np.ones(1326)] * 2).tree)
    assert 37e6 < held < bytes_needed(layout, 1) < 1.3 * held


@pytest.mark.parametrize(
    ("spot", "keys", "message"),
    [
        (
            Spot(TABLE, TO_TURN, "KsTh7s4d"),
            {"sizes": [1, "max"], "memory": 0.01, "threads": 1},
            r"needs 2\d\.\d MB .* 10.0 MB is allowed.* sizes on the river .* start on the river",
        ),
        (TOY, {"sizes": [0.5, "pots"]}, "'pots' is no raise size"),
        (TOY, {"sizes": "0.5,1"}, "give sizes as a list"),
        (TOY, {"sizes": {"rivr": [1]}}, "did you mean 'river'"),
        (TOY, {"sizes": {"river": [33, 75]}}, "33 pots; write 33% or 0.33"),
        (
            Spot(TABLE, TO_RIVER, "KsTh7s4d2s", "AcAd,QcQd:1e-8", "AcAh,JcJd:1e-8"),
            {},
            "only 2e-08 of the ranges' weight can be dealt together",
        ),
        (TOY, {"target": 0}, "target must be a number above 0"),
        (TOY, {"threads": 0}, "threads must be a whole number"),
        (Spot({"stacks": 10**9}, TO_RIVER, "2c2d7h8s3c"), {}, "too deep to solve"),
        ("Ks7d2c", {}, r"give a Spot\("),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_remedy(spot, keys, message):
    with pytest.raises(HoldemError, match=message):
        solve(spot, **keys)


def test_a_tree_without_end_is_refused(monkeypatch):
    monkeypatch.setattr("holdem_solver.tree.layout.MAX_NODES", 2000)
    with pytest.raises(HoldemError, match=r"more than 2,000 nodes.*max_raises"):
        solve(Spot({"stacks": "unlimited"}, TO_RIVER, "2c2d7h8s3c"), ["min"])
