"""Tables whose hands begin after the flop: kuhn, leduc, river, turn and a user's own."""

import pickle
from collections import Counter

import numpy as np
import pytest

from holdem_agents import TabularPolicy, load_agent
from holdem_arena import play_match, run_tournament
from holdem_env import (
    ConfigError,
    Hand,
    HoldemError,
    HoldemGymEnv,
    PublicState,
    Range,
    TableBatch,
    TableConfig,
    env,
    every_deal,
    information_keys,
)
from holdem_env.histories import read_histories
from holdem_env.table.naming import table_name
from holdem_solver import Spot, agent_strategy
from tests.command import refusal, report

RIVER = {"line": "r6 c / k k / k k", "board": "Ks7d2c9h3s", "oop": "AA,AKs:0.5", "ip": "AKs,QQ"}
TURN = RIVER | {"line": "r6 c / k k", "board": "Ks7d2c9h"}


def decisions(hand):
    if not hand.done:
        yield hand
        for action in hand.legal_actions():
            (after := hand.copy()).step(action)
            yield from decisions(after)


def to_the_end(hand):
    while not hand.done:
        hand.check_or_call()
    return hand


def assert_drawn_by(counts, chances):
    total = counts.total()
    assert counts.keys() <= chances.keys()
    for key, p in chances.items():
        assert abs(counts[key] - total * p) < 4.5 * (total * p) ** 0.5, key


@pytest.mark.parametrize(("table", "deals", "states"), [("kuhn", 6, 12), ("leduc", 120, 936)])
def test_the_small_games_have_their_known_information_states(table, deals, states):
    hands = [each for hand, _ in every_deal(table) for each in decisions(hand)]
    keys = information_keys([hand.observe(hand.actor)["observation"] for hand in hands]).tolist()
    texts = [hand.information_key(hand.actor) for hand in hands]
    assert len(set(keys)) == len(set(texts)) == len(set(zip(keys, texts, strict=True))) == states
    assert [chance for _, chance in every_deal(table)] == pytest.approx([1 / deals] * deals)


def test_keys_stay_the_same_as_saved_agents_hold_them():
    seen = Hand("kuhn", hole_cards=["Ks4s", None]).observe(0)["observation"]
    assert information_keys([seen]).tolist() == [10222208350153909419]
    with pytest.raises(HoldemError, match="a row for each"):
        information_keys(seen)


def test_leduc_goes_by_the_pair_and_then_by_the_higher_card():
    for hand, _ in every_deal("leduc"):
        public = to_the_end(hand).board[3][0]
        first, second = (
            (hole[0][0] == public, "JQK".index(hole[0][0])) for hole in hand.hole_cards
        )
        assert hand.payoffs[0] == (first > second) - (first < second)


@pytest.mark.parametrize("table", ["leduc", {"endgame": RIVER}])
def test_a_batch_deals_by_the_ranges_on_either_button(table):
    def cards(hand):
        holes = hand.hole_cards[:: 1 if hand.button else -1]
        return (*map(frozenset, holes), to_the_end(hand).board)

    chances = {cards(hand): chance for hand, chance in every_deal(table)}
    batch, counts = TableBatch(table, 3000, seed=1), Counter()
    for button in (1, 0):
        batch.reset()
        assert batch.hand(0).button == button
        counts.update(cards(batch.hand(row)) for row in range(3000))
    assert_drawn_by(counts, chances)


def test_unseen_cards_are_dealt_anew_from_the_range_that_the_seen_ones_leave():
    hand = Hand("leduc", hole_cards=["Js2s", "Ks4s"], board="9c8d6cQh")
    hand.step(1), hand.step(1)
    others = dict.fromkeys(["Jh", "Qs", "Ks", "Kh"], 1 / 4)
    for again in (lambda n: hand.resample(0, n), lambda n: Hand.from_view(hand.view(0), n)):
        assert_drawn_by(Counter(again(seed).hole_cards[1][0] for seed in range(400)), others)


def test_lines_and_ranges_go_on_from_the_endgames_start():
    play = agent_strategy("random", "leduc", "k r c / k", "Qh")
    assert (play.line, play.board[3], play.player) == ("k r c / k", "Qh", 1)
    assert set(play.holdings) == {"Js2s", "Jh2h", "Qs3s", "Ks4s", "Kh4h"}
    state = PublicState(hand := Hand("river", 0))
    assert state.line == "" and not list(state.path()) and state.pot == 3000
    assert pickle.loads(pickle.dumps(hand)).view(0) == hand.view(0)
    assert Spot("river").ranges[1] == Range(hand.table.endgame.ip).without(hand.board)


def test_the_commands_take_an_endgame(tmp_path):
    chart = report("chart", "random", "--table", "leduc", "--line", "k k", "--board", "Jh")
    assert chart["hands"].keys() == {"K4s", "Q3s", "J2s"}
    assert report("ask", "call", "--table", "river", "--cards", "AA")["pot"] == 3000
    assert "without an endgame" in refusal("dealer", "call", "call", "--table", "kuhn")
    keys = {"table": "leduc", "hands": 20, "entrants": ["call", "random"]}
    assert run_tournament(keys, workers=1, record=tmp_path / "a.phhs").players[0].hands == 20


def test_an_all_in_is_paid_over_the_cards_that_can_come():
    game = env("leduc", stacks=3, all_in_ev=True)
    game.reset(seed=0, options={"hole_cards": ["Js2s", "Ks4s"], "button": 1})
    game.step(2), game.step(1)
    assert game.rewards["player_0"] == pytest.approx(3 * (1 - 3) / 4)


def test_the_luck_correction_is_unbiased_with_a_short_deck_and_uneven_ranges():
    def worth(hand, agents):
        if hand.done:
            return hand.payoffs[0] / hand.table.big_blind
        seen = hand.observe(hand.actor)
        (chances,) = agents[hand.actor].probabilities(*(each[None] for each in seen.values()))
        afters = [(hand.copy(), action) for action in np.flatnonzero(chances)]
        return sum(chances[a] * worth(after.step(a) or after, agents) for after, a in afters)

    leduc = TableConfig.load("leduc")
    table = leduc.replace(endgame=leduc.endgame.replace(oop="Js2s,Ks4s,Kh4h:0.5"))
    agents = [load_agent(name, table) for name in ("random", "raise")]
    seats = [sum(p * worth(h, agents[::s]) for h, p in every_deal(table)) * s for s in (1, -1)]
    for fresh in (False, True):
        won = play_match(agents, table, 8000, fresh_deals=fresh).players[0]
        assert abs(won.bb_per_100 - 50 * sum(seats)) < 1.5 * won.ci95 < 12


@pytest.mark.parametrize("suffix", [".phhs", ".log", ".txt"])
def test_a_recorded_endgame_reads_back_as_a_whole_hand(tmp_path, suffix):
    play_match(["random", "pretrained"], "river", 6, record=(path := tmp_path / f"a{suffix}"))
    hands = list(read_histories(path))
    assert len(hands) == 6 and all(
        each.status == "matched" and max(each.payoffs) in (0, *range(1500, 10_001))
        for each in hands
    )


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ("six-max", "r250 f f c f f / k k"),
        ("six-max", "r250 f c f c f / r300 c r900 f"),
        ({"stacks": [90, 200]}, "r6 c / k k / k r5"),
        ({"betting": "limit", "num_players": 3, "stacks": "unlimited"}, "r c c / k r f"),
    ],
)
def test_any_spot_makes_a_heads_up_table_with_its_pot_and_its_price(table, line):
    spot = Spot(table, line, "Ks7d2c9h"[: 8 if "k k" in line else 6], "TT+", "99-88")
    hand, state = Hand(spot.endgame(), 0), spot.state()
    assert (hand.pot, hand.board) == (spot.pot, spot.board)
    assert hand.actor == spot.seats.index(state.actor)
    assert hand.legal.call_amount == state.legal.call_amount
    assert hand.legal.raise_to[0] == state.legal.raise_to[0]
    assert all("".join(hand.hole_cards[seat]) in spot.ranges[seat] for seat in (0, 1))


def test_a_table_file_can_hold_one(tmp_path):
    lines = [f'{key.upper()} = "{value}"' for key, value in RIVER.items()]
    (tmp_path / "mine.toml").write_text("\r\n".join(["\ufeff[endgame]", *lines]), "utf-8")
    table = TableConfig.load(tmp_path / "mine.toml")
    assert table == TableConfig(endgame=RIVER) == TableConfig(**table.model_dump())
    assert table_name(table) == 'no-limit with endgame = "r6 c / k k / k k on Ks7d2c9h3s"'
    assert "endgame" not in TableConfig().model_dump()  # so that earlier releases read ours


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"endgame": RIVER | {"line": "r6 c"}}, "needs 3 cards"),
        ({"endgame": {"line": "r6", "board": ""}}, "must reach the flop"),
        ({"endgame": RIVER | {"oop": "KsQs"}}, "oop: the board rules out"),
        ({"endgame": RIVER | {"oop": "AsAd", "ip": "AsKd"}}, "same card"),
        ({"endgame": RIVER | {"cards_to_come": "4c"}}, "lacks one card, not 0"),
        ({"endgame": TURN | {"cards_to_come": "As4c"}}, "equally many"),
        ({"endgame": TURN | {"oop": "AsAd", "ip": "QQ", "cards_to_come": "As"}}, "list more"),
        ({"endgame": RIVER, "stacks": [100, 200]}, "equal stacks"),
    ],
)
def test_an_impossible_endgame_is_refused(keys, message):
    with pytest.raises(ConfigError, match=f"endgame: .*{message}"):
        TableConfig(**keys)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Hand("kuhn", hole_cards=["AsAd", None]), "not in the endgame's range"),
        (lambda: Hand("kuhn", hole_cards=["Ks??", None]), "not in the endgame's range"),
        (lambda: Hand("kuhn", board="2c3c4c"), "board begins 9c 8d 6c"),
        (lambda: Hand("leduc", board="9c8d6cAs"), "As is not among"),
        (lambda: Hand("river", stacks=[10, 10]), "own stacks"),
        (lambda: TableBatch("river", 2).set_stacks([10, 10]), "own stacks"),
        (lambda: HoldemGymEnv("kuhn", start={"hole_cards": ["AsAd", None]}), "range"),
        (lambda: env("leduc", freeze_out=True), "cannot be a session"),
        (lambda: load_agent("pretrained", "kuhn"), "no pretrained agent"),
        (lambda: Spot("leduc"), "whole deck"),
        (lambda: play_match([TabularPolicy([], np.ones((0, 3)), "kuhn"), "call"], "leduc"), "own"),
    ],
)
def test_what_an_endgame_cannot_do_is_refused(make, message):
    with pytest.raises(HoldemError, match=message):
        make()
