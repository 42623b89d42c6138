import dataclasses
import pickle
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from holdem_env import Hand, HoldemError, RaiseTo, TableBatch, TableConfig, View, env
from holdem_env.histories import read_histories, to_phh
from tests.env.playing import play, random_action, random_table, with_empty_seats

RELEASE_1 = Path(__file__).parents[1] / "release" / "fixtures" / "v1" / "pickles"
DEEP = TableConfig(num_players=3, stacks=[100_000, 100_000, 150])


def as_lists(seen):
    return {key: array.tolist() for key, array in seen.items()}


def cards_of(view):
    return {*view.hole_cards, *view.board, *(card for cards in view.shown for card in cards)}


def check_view(hand, seat, rng):
    view = pickle.loads(pickle.dumps(hand.view(seat)))
    assert as_lists(view.observation()) == as_lists(hand.observe(seat))
    assert as_lists(view.observation([0.4, 3])) == as_lists(hand.observe(seat, [0.4, 3]))
    assert set(re.findall("[2-9TJQKA][cdhs]", str(view))) == cards_of(view)
    assert pickle.dumps(hand.resample(seat, 7).view(seat)) == pickle.dumps(hand.view(seat))
    twin, hand = Hand.from_view(view, rng.randrange(99)), hand.copy()
    assert twin.view(seat) == view
    assert (twin.information_key(seat), twin.pots) == (hand.information_key(seat), hand.pots)
    while not hand.done:
        assert (twin.actor, twin.legal) == (hand.actor, hand.legal)
        twin.step(action := random_action(rng, hand))
        hand.step(action)
    assert (twin.done, twin.committed) == (True, hand.committed)


@pytest.mark.parametrize("seed", range(40))
def test_every_view_gives_its_observation_and_its_hand(seed):
    rng = random.Random(seed)
    table = random_table(rng, streets=rng.choice([2, 4, 4]), allow_limp=rng.random() < 0.8)
    if table.num_players > 2 and seed % 2:
        table = with_empty_seats(rng, table)
    levels = [
        {"small_blind": table.small_blind, "big_blind": table.big_blind, "ante": table.ante},
        {"small_blind": 40, "big_blind": 80, "ante": 15},
    ]
    finished, levels[0]["hands"] = [], 1
    game = env(table, blind_schedule=levels, hands=3, on_hand=finished.append, all_in_ev=True)
    game.reset(seed)
    for _ in game.agent_iter():
        if any(game.last()[2:4]):
            game.step(None)
            continue
        check_view(game.hand, rng.choice([game.hand.actor, rng.randrange(table.num_players)]), rng)
        game.step(random_action(rng, game.hand))
    for hand in finished:
        check_view(hand, rng.randrange(table.num_players), rng)


@pytest.mark.parametrize("stacks", [[1, 1], [1, 50], [2, 3], "unlimited", ["unlimited", 4]])
def test_short_blinds_and_endless_stacks(stacks):
    game = env(stacks=stacks, ante=1)
    game.reset(0)
    for hand in (game.hand, Hand(game.table, 0)):  # only the first waits for a forced check
        for seat in (0, 1):
            view = hand.view(seat)
            assert as_lists(view.observation()) == as_lists(hand.observe(seat))
            assert Hand.from_view(view).view(seat) == view
            assert not re.search(r"\d{6}", str(view))


def raising_war(actions, seed=0):
    """The same long hand, played by itself and in a batch, which keeps only its last actions."""
    finished = []
    hand, batch = Hand(DEEP, seed), TableBatch(DEEP, 1, seed, on_hand=finished.append)
    batch.reset()
    for _ in range(actions):
        hand.step(action := RaiseTo(hand.legal.raise_to[0]) if hand.legal.raise_to else 1)
        batch.step([action])
    return hand, batch, finished


@pytest.mark.parametrize("actions", [127, 128, 129, 256, 300])
def test_a_hand_of_more_than_128_actions(actions):
    rng, (hand, batch, finished) = random.Random(0), raising_war(actions)
    assert hand.view(0).complete
    assert batch.hand(0).view(0).complete == (actions <= 128)
    assert ("latest actions" in str(batch.hand(0).view(0))) == (actions > 128)
    for seat in range(3):
        check_view(hand, seat, rng)
        check_view(batch.hand(0), seat, rng)
    batch.step([0])
    for seat in range(3):
        check_view(finished[0], seat, rng)


def test_a_long_hands_view_keeps_no_trace_of_the_hidden_cards():
    views = [raising_war(140, seed)[1].hand(0).view(0) for seed in (0, 1)]
    first, second = (dataclasses.replace(view, hole_cards=(), events=()) for view in views)
    assert not first.complete and pickle.dumps(first) == pickle.dumps(second)


def test_a_view_works_in_another_process():
    hand, batch, _ = raising_war(140)
    code = (
        "import pickle, sys; views = pickle.load(sys.stdin.buffer); "
        "pickle.dump([(view.observation(), str(view)) for view in views], sys.stdout.buffer)"
    )
    views = [hand.view(1), batch.hand(0).view(1)]
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(views), stdout=subprocess.PIPE, check=True
    )
    for view, (seen, text) in zip(views, pickle.loads(done.stdout), strict=True):
        assert (as_lists(seen), text) == (as_lists(hand.observe(1)), str(view))


def test_a_hand_that_was_mucked_still_loses(tmp_path):
    hand = play(Hand(hole_cards=["AsAd", "7c2d"], board="KhQd9c5s3h"), "200 c")
    text = to_phh(hand).replace("p1 sm AsAd", "p1 sm").partition("finishing_stacks")[0]
    (tmp_path / "hand.phh").write_text(text)
    *_, mucked = next(read_histories(tmp_path / "hand.phh")).hands()
    assert mucked.payoffs == [-200, 200]
    for seat in (0, 1):
        check_view(mucked, seat, random.Random(0))


@pytest.mark.parametrize("seat", [0, 1])  # the second is empty
def test_the_unseen_cards_are_uniform_and_follow_the_seed(seat):
    hand = Hand(TableConfig(num_players=3, stacks=[9, 0, 9]), seed=5)
    view = hand.view(seat)
    drawn = [Hand.from_view(view, seed).hole_cards[2] for seed in range(1000)]
    assert drawn[5] == Hand.from_view(view, seed=5).hole_cards[2] != hand.hole_cards[2]
    counts = Counter(card for cards in drawn for card in cards)
    assert len(counts) == 52 - len(view.hole_cards) and not counts.keys() & set(view.hole_cards)
    assert 15 < min(counts.values()) <= max(counts.values()) < 65


def test_release_1s_views_still_work():
    view = play(Hand("six-max", 0), "300 c").view(4)
    made = View(*(getattr(view, field.name) for field in dataclasses.fields(View)[:15]))
    assert made == view and hash(made) == hash(view)
    stored = pickle.loads((RELEASE_1 / "view.pickle").read_bytes())
    assert Hand.from_view(stored).view(stored.seat) == stored
    assert " ".join(stored.hole_cards) in str(stored)


@pytest.mark.parametrize(
    "changes",
    [{"events": ()}, {"pot": 5}, {"button": 9}, {"stacks": (5,)}, {"board": ("As", "As", "2c")}],
)
def test_a_view_that_no_hand_gives_is_refused(changes):
    view = dataclasses.replace(play(Hand(seed=0), "6").view(0), **changes)
    with pytest.raises(HoldemError, match="no hand gives this view"):
        Hand.from_view(view)


def test_a_view_reads_as_plain_words():
    table = TableConfig(num_players=4, stacks=[200, 0, 40, 150], ante=1)
    hand = Hand(table, hole_cards=["AsKd", None, "9s9c", "QhJh"], board="2c7d9hTs3d")
    assert str(play(hand, "6 c c c 33 c").view(0)) == (
        "No-limit Texas hold'em, 3 players. Blinds 1/2.\n"
        "You are SB and hold As Kd.\n"
        "Players, clockwise:\n"
        "- SB (small blind, seat 0, you): stack 193\n"
        "- BB (big blind, seat 2): stack 0, 33 bet on this street, all-in\n"
        "- BTN (button, seat 3): stack 110, 33 bet on this street\n"
        "Preflop: SB antes 1, BB antes 1, BTN antes 1, SB posts 1, BB posts 2, BTN raises to 6, "
        "SB calls 5, BB calls 4.\n"
        "Flop [2c 7d 9h]: SB checks, BB bets 33, BTN calls 33.\n"
        "Board: 2c 7d 9h.\n"
        "Pot: 87, bets on this street included.\n"
        "It is your turn. You may: fold; call 33; raise to any amount from 66 to 193 (all-in). "
        '"Raise to" names your total for this street.'
    )
    assert str(hand.view(3)).endswith("\nSB is to act.")
    assert "You are not in this hand." in str(hand.view(1))
    assert str(play(hand, "f").view(0)).splitlines()[-5:] == [
        "Turn [Ts]: no betting.",
        "River [3d]: BB shows 9s 9c, BTN shows Qh Jh, BB wins 87.",
        "Board: 2c 7d 9h Ts 3d.",
        "Pot: 87.",
        "Play is over.",
    ]


def test_the_words_name_the_rules_that_differ():
    text = str(Hand("flop-holdem").view(1))
    assert "Blinds 50/100. Bets and raises are 100. No cards come after the flop." in text
    assert "- BTN (button and small blind, seat 1, you): stack unlimited" in text
    assert "You may: fold; raise to 20 (all-in)." in str(Hand("push-fold").view(1))
