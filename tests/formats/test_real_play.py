"""What card rooms allow and our tables do not is read as it happened, and wrong hands are not."""

import pickle

import pytest

from holdem_env import Hand, HoldemError, IllegalAction, TableConfig
from holdem_env.histories import HistoryWriter, read_histories, to_phh
from holdem_env.histories.script import Script
from tests.formats.support import SAMPLES, changed, replays, results, sample
from tests.formats.test_phh_reading import DEAL, ROYAL, TIE, TO_THE_RIVER, phh

BOARD = ["d db 3c8h9d", "d db Jh", "d db 4s"]
FOUR = {"antes": [0] * 4, "starting_stacks": [100] * 4}
RIGHT_RESULTS = {
    "all-in-player-folds.phh": [-40, -25, 65],
    "float-noise.phh": [-0.1, 0.1, 0],
    "free-fold.phh": [-2, -2, 4],
    "known-but-unshown.phh": [-2, 2, 0],
    "no-small-blind.phh": [-6, 6, 0],
    "ohh.ohh": [1, -1],
    "post.phh": [-1, -2, 0, 3, 0],
    "raise-nobody-can-call.phh": [-150, -20, -260, 430],
    "raise-to-cover.phh": [-47, 47],
    "rake.phh": [-1, -6, 6.35],
    "run-twice.phh": [0, 0],
    "site-text.txt": [-0.05, -0.1, 0.15],
    "unknown-table.phh": [-1, 1, 0],
    "unshown-loser.phh": [-14, 14],
    "zero-winnings.phh": [-1, -2, 3],
}


@pytest.fixture
def one(tmp_path):
    return lambda actions, **fields: replays(tmp_path, phh(actions, **fields))[0]


def irregular(name):
    (replay,) = read_histories(SAMPLES / "irregular" / name)
    return replay


@pytest.mark.parametrize("name", RIGHT_RESULTS)
def test_each_irregular_hand_has_its_stated_result(name):
    replay = pickle.loads(pickle.dumps(irregular(name)))
    assert list(results(replay).values()) == RIGHT_RESULTS[name]
    assert replay.checked == (name not in ("zero-winnings.phh", "known-but-unshown.phh"))
    *_, last = replay.hands()
    assert (last.payoffs, last.rake) == (replay.payoffs, replay.rake)
    assert all(event.amount >= 0 for event in last.events())


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("rake", "[79, 89, 126.35]", "[79, 101.35, 114]"),
        ("rake", "[79, 89, 126.35]", "[79, 88.5, 126.85]"),
        ("rake", "[79, 89, 126.35]", "[79, 89, 126.25]"),
        ("rake", "[79, 89, 126.35]", "[79, 89, 127]"),
        ("rake", "[0, 0, 12.35]", "[0, 12.35, 0]"),
        ("rake", "126.35]\nwinnings = [0, 0, 12.35]", "125]"),
        ("rake", "126.35]\nwinnings = [0, 0, 12.35]", "121]\nwinnings = [0, 0, 7]"),
        ("rake", "126.35]\nwinnings = [0, 0, 12.35]", "127.01]"),
        ("rake", "p3 cbr 6", "p3 cbr 7"),
        ("no-small-blind", "[304, 286, 455]", "[304, 285, 455]"),
        ("no-small-blind", "'p2 cbr 18', 'p3 f'", "'p3 f', 'p2 cbr 18'"),
        ("no-small-blind", "cbr 18", "cbr 11"),
        ("post", "'p3 f', 'p4 cc', 'p5 f'", "'p5 f'"),
        ("post", "[69, 86, 64, 103, 91]", "[69, 86, 64, 105, 89]"),
        ("run-twice", "finishing_stacks = [60, 60]", "finishing_stacks = [120, 0]"),
        ("run-twice", "finishing_stacks = [60, 60]", "finishing_stacks = [60, 55]"),
        ("run-twice", ", 'd db 6d'", ""),
        ("run-twice", "db 6d", "db 4h"),
        ("unshown-loser", "[0, 28]\n", "[28, 0]\n"),
        ("unshown-loser", "[0, 28]\n", "[0, 29]\n"),
        ("unshown-loser", "[0, 28]\n", "[0, 14]\n"),
        ("raise-to-cover", "cbr 41", "cbr 40"),
        ("raise-nobody-can-call", "cbr 700", "cbr 901"),
        ("raise-nobody-can-call", "cbr 700", "cbr 260"),
        ("all-in-player-folds", "'p3 cc', 'p1 cc', 'p2 f'", "'p1 f', 'p3 cc'"),
        ("float-noise", "2.1999999999999997", "2.1999"),
    ],
)
def test_a_hand_that_is_really_wrong_is_mismatched(tmp_path, name, old, new):
    (replay,) = replays(tmp_path, changed(sample(f"irregular/{name}.phh"), old, new))
    assert (replay.status, replay.payoffs) == ("mismatched", None)


def test_a_rake_is_at_most_a_tenth_of_the_pot_and_our_own_files_state_theirs(one):
    actions = [*DEAL, *TO_THE_RIVER]
    assert one(actions, finishing_stacks=[109.65, 88, 100]).rake == 235
    assert "2.41 is missing" in one(actions, finishing_stacks=[109.59, 88, 100]).reason
    own = one(actions, finishing_stacks=[111, 88, 100], _holdem="{ version = 1 }")
    assert "1 is missing, which no rake explains" in own.reason


@pytest.mark.parametrize(
    ("stacks", "status"),
    [
        ([99.5, 99.5, 99.5], "matched"),
        ([99.67, 99.67, 99.66], "matched"),
        ([100, 99.5, 99], "mismatched"),
    ],
)
def test_tied_winners_share_the_rake(one, stacks, status):
    actions = [*TIE, "p3 cbr 100", "p1 cc", "p2 cc", *ROYAL]
    assert one(actions, finishing_stacks=stacks).status == status


@pytest.mark.parametrize("winnings", [[57, 160, 0], [59, 158, 0], [60, 157, 0]])
def test_either_pot_may_pay_the_rake(one, winnings):
    actions = [*DEAL, "p3 cbr 100", "p1 cc", "p2 cc", *BOARD]
    replay = one(actions, starting_stacks=[20, 100, 100], winnings=winnings)
    assert (replay.payoffs, replay.rake) == ([winnings[0] - 20, winnings[1] - 100, -100], 3)


def test_winnings_may_count_an_uncalled_bet(one):
    assert one([*DEAL, "p3 cbr 20", "p1 f", "p2 f"], winnings=[0, 0, 23]).payoffs == [-1, -2, 3]


@pytest.mark.parametrize(
    ("blinds", "actions", "payoffs"),
    [
        ([1, 2, -2, -2], ["p3 cc", "p4 cbr 6", "p1 f", "p2 f", "p3 f"], [-1, -2, -2, 5]),
        ([1, 2, 0, -3], ["p3 cc", "p4 f", "p1 f", "p2 f"], [-1, -2, 6, -3]),
        ([2, 0, 0, -2], ["p2 f", "p3 f", "p4 cc", "p1 f"], [-2, 0, 0, 2]),
        ([0, 2, 0, -2], ["p3 f", "p4 f", "p1 f"], [0, 2, 0, -2]),
        ([1, 2, 0, 2], ["p3 f", "p4 f", "p1 f"], [-1, 3, 0, -2]),
        ([1, 2, 4, -4], ["p4 f", "p1 f", "p2 f"], [-1, -2, 7, -4]),
    ],
)
def test_blinds_out_of_position_are_live_up_to_the_price(one, blinds, actions, payoffs):
    assert one(actions, **FOUR, blinds_or_straddles=blinds).payoffs == payoffs


@pytest.mark.parametrize(("blinds", "first"), [([2, 2], "p1"), ([2, 2], "p2"), ([-2, 2], "p2")])
def test_with_equal_blinds_heads_up_the_file_says_who_opens(one, blinds, first):
    other = "p1" if first == "p2" else "p2"
    table = {"antes": [0, 0], "starting_stacks": [9, 9], "blinds_or_straddles": blinds}
    assert results(one([f"{first} cbr 4", f"{other} f"], **table)) == {first: 2, other: -2}


@pytest.mark.parametrize(
    ("actions", "payoffs"),
    [
        (["p3 cc", "p1 f", "p2 f"], [-1, -1, 2]),
        (["p3 f", "p1 cc", "p2 f"], [1, -1, 0]),
        (["p3 cc", "p1 cc", "p2 f", "d db 3c8h9d", "p1 f"], [-2, -1, 3]),
        (["p3 f", "p1 cc", "d db 3c8h9d", "p2 f"], [1, -1, 0]),
    ],
)
def test_a_site_may_fold_an_all_in_player_at_any_point(one, actions, payoffs):
    replay = one([*DEAL, *actions], starting_stacks=[100, 1, 100])
    assert replay.payoffs == payoffs
    *_, last = replay.hands()
    assert last.status[1] == "folded" and "show" not in {event.kind for event in last.events()}


@pytest.mark.parametrize("last_word", [[], ["p3 cc"], ["p3 cbr 10"]])
def test_a_free_fold_may_leave_one_player_against_an_all_in(one, last_word):
    actions = [*DEAL, "p3 cbr 9", "p1 cc", "p2 cc", BOARD[0], "p2 f", *last_word, *BOARD[1:]]
    assert one(actions, starting_stacks=[5, 100, 100]).payoffs == [10, -9, -1]


def test_boards_run_again_share_the_cards_dealt_before_the_all_in(one):
    actions = [*DEAL, "p3 cbr 9", "p1 cc", "p2 cc", BOARD[0], "p2 cbr 21", "p3 cc"]
    runs = ["d db Jh", "d db 4s", "d db Kh", "d db 5s", "d db 7h", "d db 7s"]
    replay = one(actions + runs, starting_stacks=[9, 30, 30])
    assert (replay.runs, replay.payoffs) == (3, [0, 7, -7])
    again = one([*DEAL, *TO_THE_RIVER, "d db 5s"])
    assert "only after all-ins" in again.reason


@pytest.mark.parametrize(
    ("shows", "payoffs"),
    [
        (["p1 sm As", "p2 sm KsKd"], [-12, 12, 0]),
        (["p1 sm As??", "p2 sm -"], [-12, 12, 0]),
        (["p1 sm ????", "p2 sm KsKd", "p1 sm AsAd"], [12, -12, 0]),
        (["p1 sm ????", "p2 sm ????"], [12, -12, 0]),
    ],
)
def test_a_hand_wins_only_if_both_cards_are_shown_unless_nobody_shows(one, shows, payoffs):
    assert one([*DEAL, *TO_THE_RIVER, *shows]).payoffs == payoffs


def test_a_side_pot_that_all_give_up_goes_to_the_last_of_them(one):
    actions = [*DEAL, "p3 cbr 100", "p1 cc", "p2 cc", *BOARD, "p2 sm", "p1 sm AsAd", "p3 sm"]
    assert one(actions, starting_stacks=[20, 100, 100]).payoffs == [40, -100, 60]


def test_float_noise_is_dropped_from_every_amount(one):
    replay = one(
        [*DEAL, "p3 cbr 0.30000000000000004", "p1 f", "p2 f"],
        antes=[5.551115123125783e-17, 0, 0],
        blinds_or_straddles=[0.05000000000000001, 0.09999999999999998, 0],
        min_bet=0.1,
        starting_stacks=[1234567.8899999999, 5, 5],
    )
    assert replay.payoffs == [-5, -10, 15]


def test_an_unknown_table_between_hands_is_no_hand(tmp_path):
    hand = phh([*DEAL, "p3 f", "p1 f"])
    text = f"title = 'May'\n[about]\nby = 'ann'\n[1]\n{hand}[notes]\n[last]\nactions = []\n"
    assert [(r.name, r.status[:3]) for r in replays(tmp_path, text)] == [
        ("1", "mat"),
        ("last", "mis"),
    ]


def test_a_replay_from_before_these_fields_still_steps():
    replay = irregular("free-fold.phh")
    for name in ("path", "rake", "runs"):
        delattr(replay, name)
    old = {key: getattr(replay._script, key) for key in ("table", "stacks", "players", "steps")}
    replay._script = Script.__new__(Script)
    replay._script.__setstate__((None, old))
    assert (replay.path, replay.rake, next(replay.hands()).pot) == (None, 0, 3)


def test_our_own_tables_and_acpc_logs_allow_none_of_this(tmp_path):
    hand = Hand(TableConfig(stacks=[47, 150]), 0)
    hand.raise_to(6)
    hand.check_or_call()
    with pytest.raises(IllegalAction):
        hand.fold()
    hand.raise_to(28)
    with pytest.raises(IllegalAction):
        hand.raise_to(41)
    (replay,) = replays(tmp_path, "STATE:0:cf:AsAd|KsKd:-100|100:a|b", table="acpc-no-limit")
    assert "a fold when a check is free" in replay.reason


@pytest.mark.parametrize("suffix", [".phhs", ".txt"])
@pytest.mark.parametrize(
    "name", ["rake", "free-fold", "raise-to-cover", "raise-nobody-can-call", "all-in-player-folds"]
)
def test_a_hand_that_was_read_is_written_with_its_result(tmp_path, name, suffix):
    replay = irregular(f"{name}.phh")
    with HistoryWriter(tmp_path / f"hands{suffix}") as writer:
        writer.write(list(replay.hands())[-1])
    assert [again.payoffs for again in read_histories(tmp_path)] == [replay.payoffs]


@pytest.mark.parametrize("name", ["post", "no-small-blind", "run-twice"])
def test_a_hand_that_its_table_cannot_deal_is_not_written(name):
    for hand in irregular(f"{name}.phh").hands():
        with pytest.raises(HoldemError, match="several boards cannot be written"):
            to_phh(hand)
