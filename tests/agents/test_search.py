"""SearchAgent: sound play from the public state alone, at any table and against any line."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from holdem_agents import SearchAgent, load_agent
from holdem_agents.loading import shared_agent
from holdem_agents.search import agent as searching
from holdem_agents.search.menus import COARSE
from holdem_arena import grade_agent, local_best_response
from holdem_arena.fairness.spot_check import is_ours
from holdem_env import Hand, HoldemError, PublicState, RaiseTo, TableConfig, choose_action
from holdem_env.game.lines import hand_after
from holdem_solver import Spot, agent_range, agent_strategy
from holdem_solver.ranges.asking import ask
from tests.arena.support import Mixed
from tests.command import refusal, report

TABLE = TableConfig.load("acpc-no-limit")
TO_RIVER, BOARD = "r250 c / k k / k k /", "Ad7c6c2sQc"


@pytest.fixture(scope="module")
def search():
    return SearchAgent("pretrained", TABLE, "quick")


def state_at(line, board=BOARD, table=TABLE):
    return PublicState(hand_after(table, line, board))


def same(first, second):
    return first.keys() == second.keys() and all((first[a] == second[a]).all() for a in first)


def plays_blueprint(search, state):
    own, its = ask(search, state), ask(search.blueprint, state)
    return own.keys() == its.keys() and all(np.allclose(own[a], its[a], atol=1e-6) for a in own)


def test_it_plays_its_blueprint_before_the_flop_and_searches_after(search):
    for line, board, alike in (("r250", "", True), ("r250 c", BOARD[:6], False)):
        state = state_at(line, board)
        assert plays_blueprint(search, state) == alike


def test_the_names_stand_for_efforts_on_the_tables_best_network():
    efforts = [load_agent(f"Search{end}", TABLE).iterations for end in ("-quick", "", "-deep")]
    assert efforts == [60, 240, 1000]
    assert load_agent("search", TABLE).blueprint is shared_agent("pretrained", TABLE)


def test_its_answer_depends_on_nothing_but_the_public_state(search):
    lines = ["r250 c / k r170 c / r333", "r250 c / k r170 c / k r9000", "r250 c / k r170 c"]
    states = [state_at(line, BOARD[:8]) for line in lines]
    answers = [ask(search, state) for state in states]
    twin = pickle.loads(pickle.dumps(search))
    with ThreadPoolExecutor(3) as threads:
        again = list(threads.map(lambda state: ask(twin, state), states[::-1]))[::-1]
    assert all(map(same, answers, again))
    reordered = state_at(lines[0], "6c7cAd2s")
    assert same(ask(pickle.loads(pickle.dumps(search)), reordered), answers[0])


def test_a_bet_that_its_tree_lacks_is_met_at_its_real_size(search):
    folds = [
        agent_strategy(search, TABLE, f"{TO_RIVER} r{bet}", BOARD).overall[0]
        for bet in (1000, 1400, 3000, 19750)
    ]
    assert folds == sorted(set(folds))
    for bet, share in zip((1000, 1400, 3000, 19750), folds, strict=True):
        assert share == pytest.approx(bet / (bet + 500), abs=0.08)  # what keeps a bluff from paying


def test_what_it_has_played_stays_fixed_whatever_follows(search):
    checked = agent_strategy(search, TABLE, TO_RIVER, BOARD)
    chances = ask(search, state_at(TO_RIVER))[1]
    for bet in (165, 777):
        later = agent_range(search, TABLE, f"{TO_RIVER} k r{bet}", BOARD)
        assert later.weights == pytest.approx(checked.range.weights * chances)


@pytest.mark.parametrize(
    "line",
    [f"{TO_RIVER} r19750", "c r7000 c / r100 r201 c / k k / r101 r12799", f"{TO_RIVER} k r100"],
)
def test_it_neither_folds_the_nuts_nor_calls_with_the_worst_in_any_line(search, line):
    play = agent_strategy(search, TABLE, line, "AsKs9s7d2h").holdings
    assert play["QsJs"][0] < 1e-3 and play["4c3c"][1] < 1e-2


def test_an_exact_response_with_other_sizes_gains_little_on_the_river():
    search, network = SearchAgent("pretrained", TABLE), load_agent("pretrained-v2", TABLE)
    spot = Spot.of_agent(search, TABLE, "r250 r900 c / r1800 c / r5400 c /", BOARD)
    search.raise_sizes = ("max",)
    found = [
        grade_agent(each, spot, [0.45], tolerance=1).exploitability for each in (search, network)
    ]
    assert found[0] < 3 < found[1]


TABLES = {
    "limit": {"betting": "fixed_limit", "max_raises": "none"},
    "pot-limit": {"betting": "pot_limit", "ante": 1},
    "raked": {"rake": 0.05, "rake_cap": 6, "stacks": [37, 200]},
    "deep": {"stacks": 10**12},
    "endless": {"stacks": "unlimited"},
    "short": {"stacks": 9},
    "three": {"num_players": 3, "stacks": [20, 200, 90], "ante": 1},
    "flop": {"streets": 2},
    "turn": {"streets": 3},
}


@pytest.mark.parametrize("name", TABLES)
def test_it_has_an_answer_for_every_holding_after_random_lines(name):
    table, rng, searched = TableConfig(**TABLES[name]), random.Random(1), 0
    search = SearchAgent("equity", table, 3)
    while searched < 12:
        hand = Hand(table, rng.getrandbits(60))
        while not hand.done:
            state, (least, most) = PublicState(hand), hand.legal.raise_to or (0, 0)
            total = sum(search.range_strategy(state).values())
            assert total[state.possible] == pytest.approx(1)
            searched += search._searches(state)
            if least and rng.random() < 0.4:
                hand.raise_to(min(most, int(least * 30 ** rng.random() ** 3)))
            else:
                hand.step(0 if hand.legal.can_fold and rng.random() < 0.15 else 1)


def test_at_a_larger_table_it_searches_once_two_are_left():
    table = TableConfig.load("six-max")
    search, start = load_agent("search-quick", table), "f f f c c k / r200"
    for line, alike in ((start, True), (f"{start} f", False)):
        state = state_at(line, BOARD[:6], table)
        assert plays_blueprint(search, state) == alike


def test_a_users_policy_can_be_the_blueprint_and_stays_a_users_code(search):
    own = SearchAgent(Mixed(), "no-limit", 5)
    assert is_ours(search) and not is_ours(own)
    assert local_best_response(own, "no-limit", streets="3-4", hands=2).hands == 2


def test_a_tree_that_memory_refuses_is_made_coarser(monkeypatch):
    def only_coarse(*given, real=searching.Subgame):
        if given[4].sizes is not COARSE:
            raise MemoryError
        return real(*given)

    monkeypatch.setattr(searching, "Subgame", only_coarse)
    play = agent_strategy(SearchAgent("equity", TABLE, 5), TABLE, "c k / k k / k k", BOARD)
    assert play.actions == (1, RaiseTo(150))


class Bot:
    def act(self, view):
        return 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("pretrained", "push-fold"), "all-in before it"),
        ((Bot(), "no-limit"), "needs a blueprint that says how it plays every holding"),
        (("equity", "no-limit", "qiuck"), "did you mean 'quick'"),
        (("equity", "no-limit", 0), "effort must be a whole number"),
        (("pretrained", {"streets": 3}), "there is no pretrained agent"),
    ],
)
def test_where_it_cannot_run_the_cause_is_named(given, message):
    with pytest.raises(HoldemError, match=message):
        SearchAgent(*given)


def test_the_commands_take_it_by_name():
    where = "--table", "acpc-no-limit", "--line", "c k / r100", "--board", "AsKsQs"
    choices = report("ask", "search-quick", "--cards", "JsTs", *where)["actions"]
    assert choices[0]["action"] == "fold" and choices[0]["probability"] < 1e-3
    assert "all-in before it" in refusal("match", "search", "call", "--table", "push-fold")
    hand = hand_after(TABLE, "c k", "AsKsQs")
    hand.step(choose_action("search-quick", hand, np.random.default_rng(0)))
    assert hand.actor == 1
