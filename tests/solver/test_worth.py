"""Each holding's values and equity, locks, sizes by player, spots from a pot, and 16 bits."""

import pickle

import numpy as np
import pytest

from holdem_arena import play_spot
from holdem_env import HoldemError, RaiseTo, Range, equity
from holdem_solver import Solution, Spot, solve
from holdem_solver.cfr.solver import bytes_needed
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.sizes import Bets
from tests.command import holdem, refusal, report

# Aces win and queens lose against kings, so this river can be solved on paper.
POLAR = Spot.of_pot(100, 100, "2c2d7h8s3c", "AA,QQ", "KK")
FLOP = Spot.of_pot(100, 150, "Ks9s4s", "AA,AK,QJs,55", "KQ,TT,99,A5s")  # three suits are alike
TURN = Spot.of_pot(100, 400, "Ks9h4s2d", "99+,AK,QJs,76s", "KQ,KJ,TT-88,A5s,JTs")


@pytest.fixture(scope="module")
def flop():
    return solve(FLOP, [0.5], 0.3, max_raises=1)


def test_the_values_of_a_river_are_those_on_paper():
    solution = solve(POLAR, ["max"], 0.005)
    first, answer = solution.strategy(), solution.strategy("r100")
    assert first.values["AsAd"][1] == pytest.approx(150, abs=0.5)
    assert first.values["QsQd"] == pytest.approx((0, 0), abs=0.5)
    assert (first.equity["AsAd"], first.equity["QsQd"]) == (1, 0)
    assert answer.values["KsKd"] == pytest.approx((0, 0), abs=0.5)
    assert answer.equity["KsKd"] == pytest.approx(1 / 3, abs=0.002)


def mean_value(play, holding):
    return np.dot(play.holdings[holding], play.values[holding])


def test_the_values_at_the_spot_add_up_to_the_solutions(flop):
    play, other = flop.strategy(), FLOP.ranges[1]
    weights = [play.range[name] * other.without(name).combos for name in play.range]
    mean = np.average([mean_value(play, name) for name in play.range], weights=weights)
    assert mean == pytest.approx(flop.values[0], abs=0.01)


@pytest.mark.parametrize(
    ("line", "cards"), [("k", ""), ("k k / k", "Td"), ("r50 c / k k / k", "Th2d")]
)
def test_equity_is_against_the_range_that_comes_there(flop, line, cards):
    before = flop.strategy(line.removesuffix("k"), cards)
    checking = {name: weight * before.holdings[name][0] for name, weight in before.range.items()}
    expected = equity(["KhQd", Range(checking)], "Ks9s4s" + cards)[0]
    assert flop.strategy(line, cards).equity["KhQd"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("line", "cards"), [("k", ""), ("r50 c / k", "Td")])
def test_an_action_that_ends_a_street_is_worth_the_mean_of_the_next_cards(flop, line, cards):
    """Its opponent's first action there is averaged over too, by how often it is taken."""
    holding, total, weight = "9h9d", 0.0, 0.0
    deck = {rank + suit for rank in "23456789TJQKA" for suit in "cdhs"}
    for card in sorted(deck - {"Ks", "9s", "4s", "9h", "9d", cards}):
        first = flop.strategy(f"{line} k", cards + card)
        possible = first.range.without(holding)
        for place, action in enumerate(first.actions):
            share = sum(w * first.holdings[name][place] for name, w in possible.items())
            word = f"r{action.amount}" if isinstance(action, RaiseTo) else "k"
            total += share * mean_value(flop.strategy(f"{line} k / {word}", cards + card), holding)
            weight += share
    assert flop.strategy(line, cards).values[holding][0] == pytest.approx(total / weight, abs=0.02)


def test_a_fold_is_worth_less_what_was_bet_since_the_spot():
    solution = solve(TURN, [0.5], 5, max_raises=2)
    assert solution.strategy("r50 r150").values["AsAd"][0] == pytest.approx(-50, abs=0.01)


def test_a_lock_is_kept_and_the_rest_is_solved_against_it(tmp_path):
    never_calls = {"r100": {"KK": [1, 0]}}
    solution = solve(POLAR, ["max"], 0.01, locks=never_calls)
    assert solution.strategy("r100").holdings["KsKd"] == (pytest.approx(1), 0)
    assert solution.values[0] == pytest.approx(100, abs=0.05) and solution.exploitability <= 0.01
    assert solution.strategy().holdings["QsQd"][1] > 0.99

    honest = solve(POLAR, ["max"], 0.01, locks={"": {"QQ": [1, 0]}})
    assert honest.strategy("r100").holdings["KsKd"][0] > 0.99
    unused = solve(POLAR, ["max"], 0.01, locks={"": {"any": [1, 0]}}).strategy("r100")
    assert unused.values["KsKd"] == pytest.approx((0, 50), abs=0.01)  # against the whole range


def test_a_lock_holds_on_a_later_street_and_tells_suits_apart(tmp_path):
    locks = {"k k / k": {"TT": [0.25, 0.75], "ThTd": [1, 0]}}
    solution = solve(FLOP, [0.5], 5, max_raises=1, locks=locks)
    solution.save(tmp_path / "a.solution")
    for each in (
        solution,
        Solution.load(tmp_path / "a.solution"),
        pickle.loads(pickle.dumps(solution)),
    ):
        for card in "2c", "2h":
            play = each.strategy("k k / k", card)
            found = [play.holdings[name][0] for name in ("ThTd", "ThTc", "TdTc")]
            assert found == pytest.approx([1, 0.25, 0.25], abs=1e-5)
            assert play.values == solution.strategy("k k / k", card).values


@pytest.mark.parametrize(
    ("locks", "cause"),
    [
        ({"k": {"KK": [1]}}, "give 2 chances, for check, raise to 100"),
        ({"k": {"KK": [0.5, 0.6]}}, "add up to 1"),
        ({"k": {"KK": [float("nan"), 1]}}, "add up to 1"),
        ({"k": {"AA": [0, 1]}}, "has none of 'AA'"),
        ({"r50": {"KK": [0, 1]}}, "not in the solved tree"),
        ({"k k": {"KK": [0, 1]}}, "ends the hand"),
        ({"k": {"KKK": [0, 1]}}, "locks: cannot read"),
        ({"k": [0, 1]}, "by line and then by range"),
    ],
)
def test_a_bad_lock_is_refused_with_its_cause(locks, cause):
    with pytest.raises(HoldemError, match=cause):
        solve(POLAR, ["max"], locks=locks)


def test_sizes_go_by_street_player_and_kind(tmp_path):
    sizes = {"all": ["33%", "3x"], "IP raises": ["2.5x", "max"], "river": [], "oop river bet": [1]}
    solution = solve(TURN, sizes, 20)
    solution.save(tmp_path / "a.solution")
    for each in solution, Solution.load(tmp_path / "a.solution"):

        def raises(line, cards="", each=each):
            return [a.amount for a in each.strategy(line, cards).actions if isinstance(a, RaiseTo)]

        assert (raises(""), raises("r33"), raises("k r33")) == ([33], [83, 400], [88, 99])
        assert (raises("k k", "2c"), raises("k k / k", "2c")) == ([100], [])
    played = play_spot([solution, solution], TURN, hands=300)
    assert abs(played.values[0] - solution.values[0]) < 2 * played.ci95[0]
    for bad, cause in ({"oop ip": []}, "one player"), ({"rivr": []}, "river"), (["1x"], "above 1"):
        with pytest.raises(HoldemError, match=cause):
            solve(TURN, bad)


@pytest.mark.parametrize("pot", [2, 55, 10**6])
def test_a_spot_from_a_pot_has_those_chips(pot):
    state = Spot.of_pot(pot, 975, "Ks9h4s2d2c").state()
    assert (state.pot, min(state.stacks), state.legal.raise_to[0], state.street) == (pot, 975, 1, 3)
    assert Spot.of_pot(pot + 4, 975, "Ks9h4s", table="limit").state().legal.raise_to == (2, 2)


@pytest.mark.parametrize("spot", [TURN, FLOP], ids=["turn", "flop"])
def test_a_tree_that_does_not_fit_is_solved_in_16_bits_to_the_same_values(spot, caplog):
    sizes, cap = ([0.5, 1, "max"], None) if spot is TURN else ([0.5], 1)
    whole = solve(spot, sizes, 0.2, max_raises=cap, threads=1)
    memory = 0.999e-9 * bytes_needed(Layout.of(spot, Bets.of(sizes, cap)), 1)
    with caplog.at_level("INFO", "holdem_solver"):
        packed = solve(spot, sizes, 0.2, max_raises=cap, threads=1, memory=memory)
    assert "in 16 bits" in caplog.text and packed.exploitability <= 0.2
    assert packed.values == pytest.approx(whole.values, abs=0.2)
    play = packed.strategy()  # whose values come from the unpacked strategy
    weights = [play.range[name] * spot.ranges[1].without(name).combos for name in play.range]
    mean = np.average([mean_value(play, name) for name in play.range], weights=weights)
    assert mean == pytest.approx(packed.values[0], abs=0.01)


def test_a_range_prints_to_three_decimals_and_is_stored_exactly():
    held = Range({"AsKs": 1 / 3, "AhKh": 0.33349, "AdKd": 0.333, "AcKc": 0.3331, "2s2h": 1e-7})
    assert str(held) == "AKs:0.333" and str(Range("AA:1e-7,KK:5e-8")) == "AA,KK:0.5"
    assert Range(held.text()) == held == pickle.loads(pickle.dumps(held))


def test_the_command_takes_all_of_these(tmp_path):
    spot = (
        "solve",
        "--pot",
        100,
        "--stack",
        100,
        "--board",
        "2c2d7h8s3c",
        "--oop",
        "AA,QQ",
        "--ip",
        "KK",
    )
    locked = *spot, "--sizes", "max; ip: none", "--lock", "r100: KK = 100%, 0", "--target", 0.01
    found = report(*locked, "--cards", "AsAd")["strategy"]
    assert found["equity"] == {"AsAd": 1} and found["values"] == {"AsAd": pytest.approx([100, 100])}
    assert "100% " in holdem(*locked, "--cards", "AA").stdout
    grid = holdem(*locked, "--show", "equity").stdout.splitlines()
    assert "no-limit with 100 behind" in grid[0] and any("BB first to act" in row for row in grid)
    below = next(grid[at + 1] for at, line in enumerate(grid) if line.startswith(" AA "))
    assert below.split() == ["100"]
    assert "LINE: RANGE = CHANCES" in refusal(*spot, "--lock", "KK")
    assert "together" in refusal("solve", "--pot", 100, "--board", "2c2d7h")
