import dataclasses
import random
import tomllib

import numpy as np
import pytest

from holdem_env import Hand, HoldemError, HoldemGymEnv, RaiseTo, TableBatch, TableConfig, env
from holdem_env.histories import HistoryWriter, dumps_phhs, read_histories, to_phh
from holdem_env.limits import MAX_CHIPS
from holdem_env.table.presets import PRESETS
from tests.formats.support import (
    SAMPLES,
    by_position,
    play_randomly,
    random_hands,
    replays,
    results,
)

SUFFIXES = pytest.mark.parametrize("suffix", [".phhs", ".log"])


def written_and_read(path, hands):
    with HistoryWriter(path) as writer:
        for hand in hands:
            writer.write(hand)
    return list(read_histories(path))


def assert_same(found, hands):
    assert [(r.status, r.checked) for r in found] == [("matched", True)] * len(hands)
    assert [r.payoffs for r in found] == [by_position(hand, hand.payoffs) for hand in hands]


@SUFFIXES
def test_any_hand_reads_back_with_its_result(tmp_path, suffix):
    hands = list(random_hands(200, seed=0))
    assert_same(written_and_read(tmp_path / f"hands{suffix}", hands), hands)


@SUFFIXES
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_reads_back_as_the_same_table(tmp_path, suffix, preset):
    hands = [play_randomly(Hand(preset, seed), random.Random(seed)) for seed in range(20)]
    found = written_and_read(tmp_path / f"hands{suffix}", hands)
    assert_same(found, hands)
    for replay, hand in zip(found, hands, strict=True):
        *_, last = replay.hands()
        whole = hand.table.replace(endgame=None)  # an endgame's hand is written from its blinds
        assert last.view(0) == dataclasses.replace(hand.view(0), table=whole)


def test_pot_limit_is_written_as_no_limit_and_restored(tmp_path):
    hand = Hand("pot-limit", 0)
    hand.raise_to(6)
    fields = tomllib.loads(text := to_phh(hand))
    assert (fields["variant"], fields["_holdem"]["betting"]) == ("NT", "pot_limit")
    assert "finishing_stacks" not in fields
    assert "4..6" in replays(tmp_path, text.replace("cbr 6", "cbr 7"))[0].reason


@pytest.mark.parametrize("stacks", [[50, 60], [2, 50], [50, 2], [1, 3]])
def test_equal_blinds_heads_up_are_never_written_negative(tmp_path, stacks):
    hand = Hand(TableConfig(small_blind=2, stacks=stacks), 0)
    play_randomly(hand, random.Random(1))
    assert min(tomllib.loads(to_phh(hand))["blinds_or_straddles"]) >= 0
    *_, last = replays(tmp_path, to_phh(hand))[0].hands()
    assert last.view(0) == hand.view(0)


def test_a_viewer_is_shown_only_their_cards_and_the_showdown():
    hand = Hand(TableConfig(num_players=3), hole_cards=["AsAd", "KsKd", "7c2d"], board="3c8h9dJh4s")
    hand.fold()
    assert not any(card in to_phh(hand, viewer=0) for card in ("KsKd", "7c2d", "3c8h9d"))
    while not hand.done:
        hand.check_or_call()
    actions = tomllib.loads(dumps_phhs([hand], viewer=0))["1"]["actions"]
    assert actions[:3] == ["d dh p1 AsAd", "d dh p2 ????", "d dh p3 ????"]
    assert actions[-2:] == ["p1 sm AsAd", "p2 sm KsKd"]


@SUFFIXES
def test_names_stay_text(tmp_path, suffix):
    names = ["a'\"\\\n[2]\x7f é", "b:|\nSTATE:"]
    with HistoryWriter(path := tmp_path / f"hands{suffix}") as writer:
        writer.write(play_randomly(Hand("limit", 0, button=0), random.Random(0)), names)
    (replay,) = read_histories(path)
    expected = names[::-1] if suffix == ".phhs" else ["b___STATE_", "a'\"\\_[2]__é"]
    assert (replay.status, list(replay.players)) == ("matched", expected)


@SUFFIXES
def test_a_freeze_out_is_recorded_as_players_bust_and_blinds_rise(tmp_path, suffix):
    hands, rng = [], np.random.default_rng(0)
    levels = [{"small_blind": n, "big_blind": 2 * n, "ante": n, "hands": 2} for n in (1, 5, 25)]
    table = TableConfig(betting="limit", num_players=5, straddles=[4], stacks=[5, 20, 60, 400, 400])
    game = env(table, blind_schedule=levels, on_hand=hands.append)
    game.reset(seed=0)
    for _ in game.agent_iter():
        seen, _, terminated, truncated, _ = game.last()
        game.step(None if terminated or truncated else rng.choice(seen["action_mask"].nonzero()[0]))
    assert {hand.status.count("out") for hand in hands} >= {0, 3}
    assert_same(written_and_read(tmp_path / f"hands{suffix}", hands), hands)


def test_a_batch_is_recorded_through_on_hand(tmp_path):
    rng, rewards = np.random.default_rng(0), []
    with HistoryWriter(path := tmp_path / "hands.phhs") as writer:
        batch = TableBatch("six-max", num_tables=8, seed=0, on_hand=writer.write)
        step = batch.reset()
        for _ in range(60):
            step = batch.step((rng.random(step.action_masks.shape) * step.action_masks).argmax(1))
            rewards += np.sort(step.rewards[step.dones]).tolist()
    found = [sorted(replay.payoffs) for replay in read_histories(path)]
    assert len(found) > 20
    np.testing.assert_allclose(np.array(found) / 100, rewards, atol=1e-4)


def test_a_gymnasium_environment_is_recorded_through_on_hand(tmp_path):
    rewards = []
    with HistoryWriter(path := tmp_path / "hands.log") as writer:
        game = HoldemGymEnv("limit", opponents="random", on_hand=writer.write)
        for seed in range(10):
            game.reset(seed=seed)
            while not (step := game.step(1))[2]:
                pass
            rewards.append(abs(step[1]))
    assert [max(replay.payoffs) / 2 for replay in read_histories(path)] == rewards


def test_a_long_hand_is_written_whole_or_refused(tmp_path):
    table = TableConfig(betting="fixed_limit", max_raises="none", stacks="unlimited")
    hand, kept = Hand(table, 0), []
    batch = TableBatch(table, num_tables=1, seed=0, on_hand=kept.append)
    batch.reset()
    for action in [2] * 150 + [0]:
        hand.step(action)
        batch.step([action])
    assert_same(written_and_read(tmp_path / "hand.phh", [hand]), [hand])
    with pytest.raises(HoldemError, match=r"151 actions.*last 128"):
        to_phh(kept[0])


def test_a_phh_file_holds_one_hand(tmp_path):
    with HistoryWriter(tmp_path / "hand.phh") as writer:
        writer.write(Hand(seed=0))
        with pytest.raises(HoldemError, match="only one hand"):
            writer.write(Hand(seed=1))
    assert len(list(read_histories(tmp_path))) == 1


def test_a_path_that_cannot_be_written_is_refused_at_once(tmp_path):
    (tmp_path / "folder.phhs").mkdir()
    for name, words in [("hands.csv", "end it in .phhs"), ("folder.phhs", "is a folder")]:
        with pytest.raises(HoldemError, match=words):
            HistoryWriter(tmp_path / name)


EVERY_SUFFIX = pytest.mark.parametrize("suffix", [".phhs", ".log", ".txt"])


@EVERY_SUFFIX
@pytest.mark.parametrize(
    "keys",
    [
        {"big_blind": MAX_CHIPS, "stacks": MAX_CHIPS},
        {"big_blind": MAX_CHIPS, "stacks": "unlimited", "betting": "fixed_limit"},
        {"stacks": "unlimited", "num_players": 11},
        {"stacks": ["unlimited", MAX_CHIPS, 5], "num_players": 3, "ante": MAX_CHIPS},
        {"stacks": MAX_CHIPS, "num_players": 11, "rake": 0.05, "rake_cap": MAX_CHIPS},
    ],
)
def test_the_largest_amounts_read_back(tmp_path, suffix, keys):
    hands = [Hand(TableConfig(**keys), seed) for seed in range(3)]
    for hand in hands:
        while not hand.done:
            hand.step(RaiseTo(hand.legal.raise_to[1]) if hand.legal.raise_to else 1)
    assert_same(written_and_read(tmp_path / f"hands{suffix}", hands), hands)


@EVERY_SUFFIX
def test_a_hand_too_long_to_read_is_refused_and_the_file_goes_on(tmp_path, suffix):
    table = TableConfig(stacks="unlimited", big_blind=10**11)
    long, short = Hand(table, 0), play_randomly(Hand(seed=0), random.Random(0))
    for raises in range(2, 65_000):
        long.raise_to(raises * 10**11)
    long.fold()
    with HistoryWriter(path := tmp_path / f"hands{suffix}") as writer:
        with pytest.raises(HoldemError, match="1,000,000 characters"):
            writer.write(long)
        writer.write(short)
    assert_same(list(read_histories(path)), [short])


def test_a_recorded_hand_is_refused_by_a_format_that_would_not_read_it_back(tmp_path):
    *_, hand = next(read_histories(SAMPLES / "irregular/free-fold.phh")).hands()
    assert_same(written_and_read(tmp_path / "hand.phh", [hand]), [hand])
    with pytest.raises(HoldemError, match=r"ACPC log.*a fold when a check is free"):
        written_and_read(tmp_path / "hand.log", [hand])


@EVERY_SUFFIX
def test_more_hands_than_a_file_may_hold_go_on_in_further_files(tmp_path, suffix, monkeypatch):
    hands = [play_randomly(Hand("limit", seed), random.Random(seed)) for seed in range(40)]
    monkeypatch.setattr("holdem_env.histories.writer.PART_BYTES", 1000)
    monkeypatch.setattr("holdem_env.histories.reader.MAX_HISTORY_BYTES", 2500)
    with pytest.warns(match="is full"), HistoryWriter(tmp_path / f"hands{suffix}") as writer:
        for hand in hands:
            writer.write(hand)
    assert sorted(file.stem for file in tmp_path.iterdir())[:2] == ["hands", "hands_part002"]
    assert_same(list(read_histories(tmp_path)), hands)


@pytest.mark.parametrize(
    ("suffix", "names", "written"),
    [
        (".log", ["my bot", "my_bot", "my:bot"], ["my_bot_2", "my_bot", "my_bot_3"]),
        (".log", ["a", "a", "a_2"], ["a", "a_3", "a_2"]),
        (".txt", ["a#1", "a_1", ""], ["a_1_2", "a_1", "_"]),
    ],
)
def test_players_whose_names_would_read_alike_each_keep_one(tmp_path, suffix, names, written):
    table = TableConfig(num_players=3)
    hands = [play_randomly(Hand(table, n, button=n % 3), random.Random(n)) for n in range(6)]
    with HistoryWriter(path := tmp_path / f"hands{suffix}") as writer:
        for hand in hands:
            writer.write(hand, names)
    for replay, hand in zip(read_histories(path), hands, strict=True):
        assert results(replay) == dict(zip(written, hand.payoffs, strict=True))
    if suffix == ".log":
        _, chips, scored = path.read_text().splitlines()[-1].split(":")
        totals = np.sum([hand.payoffs for hand in hands], axis=0).astype(str)
        scores = zip(scored.split("|"), chips.split("|"), strict=True)
        assert dict(scores) == dict(zip(written, totals, strict=True))
