from decimal import Decimal

import pytest

from holdem_env import HoldemError
from holdem_env.histories import read_histories
from tests.formats.support import SAMPLES, SHARED, needs_shared, replays

DEAL = ["d dh p1 AsAd", "d dh p2 KsKd", "d dh p3 7c2d"]
TO_THE_RIVER = [
    *["p3 f", "p1 cc", "p2 cc"],
    *["d db 3c8h9d", "p1 cc", "p2 cc"],
    *["d db Jh", "p1 cc", "p2 cc"],
    *["d db 4s", "p1 cbr 10", "p2 cc"],
]
TIE = ["d dh p1 2c3d", "d dh p2 2d3c", "d dh p3 2h3s"]
ROYAL = ["d db AhKhQh", "d db Jh", "d db Th"]


def phh(actions, **fields):
    fields = {
        "variant": "'NT'",
        "antes": [0, 0, 0],
        "blinds_or_straddles": [1, 2, 0],
        "min_bet": 2,
        "starting_stacks": [100, 100, 100],
        "actions": actions,
    } | fields
    return "".join(f"{key} = {value}\n" for key, value in fields.items() if value is not None)


@pytest.fixture
def one(tmp_path):
    def read(actions, **fields):
        (replay,) = replays(tmp_path, phh(actions, **fields), "hand.phh")
        return replay

    return read


@needs_shared
def test_every_real_holdem_hand_replays_to_its_result():
    pluribus = list(read_histories(SHARED / "hands/pluribus.phhs"))
    assert len(pluribus) == sum(r.status == "matched" and r.checked for r in pluribus) == 5311
    *holdem, omaha = read_histories(SHARED / "hands/wsop-2023.phhs")
    assert [(r.status, r.checked) for r in holdem] == [("matched", True)] * 9
    assert omaha.status == "skipped" and "Omaha" in omaha.reason


def test_online_hands_with_cents_mucks_unknown_stacks_and_an_early_end():
    cents, mucked, straddled, unfinished = read_histories(SAMPLES / "online-style.phhs")
    assert (cents.chip, cents.payoffs) == (Decimal("0.01"), [-15, -75, 90])
    assert (mucked.payoffs, mucked.known) == ([11, -11], (True, False))
    assert (straddled.payoffs, straddled.checked) == ([-1, -2, 7, -4], False)
    assert (unfinished.status, unfinished.payoffs) == ("matched", None)


def test_hands_steps_through_the_start_and_every_action(one):
    hands = list(one([*DEAL, "p3 cbr 6", "p1 f", "p2 f"]).hands())
    assert [(hand.actor, hand.pot) for hand in hands] == [(2, 3), (0, 9), (1, 9), (None, 5)]
    assert len(list(one([*DEAL, "p3 cbr 6", "p1 cbr 7"]).hands())) == 2


def test_cents_are_scaled_without_floats(one):
    replay = one(
        [*DEAL, "p3 cbr 0.29", "p1 cbr 1.15", "p2 f", "p3 f"],
        blinds_or_straddles="[0.07, 0.14, 0]",
        min_bet="0.14",
        starting_stacks="[1.15, 8.2, 9007199254740.93]",
        finishing_stacks="[1.58, 8.06, 9007199254740.64]",
    )
    assert (replay.status, replay.payoffs) == ("matched", [43, -14, -29])


@pytest.mark.parametrize(
    ("actions", "at_fault", "words"),
    [
        (["p1 cc"], "action 4 'p1 cc'", "p3 is to act"),
        (["p3 cbr 3"], "action 4 'p3 cbr 3'", "4..100"),
        (["p3 cbr 101"], "action 4", "4..100"),
        (["p3 cbr -5"], "action 4", "4..100"),
        (["p3 cbr"], "action 4", "needs an amount"),
        (["p3 cbr lots"], "action 4", "must be a number"),
        (["p3 cbr 100", "p1 cbr 200"], "action 5", "may only fold or call 99"),
        (["p3 f", "p1 f", "p2 cc"], "action 6", "the betting is over"),
        (["p3 f", "p1 f", "d db 3c8h9d"], "action 6", "the hand is over"),
        (["p3 cc", "d db 3c8h9d"], "action 5", "p1 is to act"),
        (["p3 f", "p1 cc", "p2 cc", "p1 cc"], "action 7", "flop has to be dealt"),
        (["p3 f", "p1 cc", "p2 cc", "d db 3c8h9dJh"], "action 7", "only 3"),
        (["p3 f", "p1 cc", "p2 cc", "d db As8h9d"], "action 7", "As is dealt twice"),
        (["p3 f", "p1 cc", "p2 cc", "d db 1x8h9d"], "action 7", "not a card"),
        (["p3 sm 7c2d"], "action 4", "too early"),
        ([*TO_THE_RIVER, "p1 sm QcQd"], "action 16", "not the cards dealt"),
        (["p4 f"], "action 4", "p1 to p3"),
        (["p3 sd"], "action 4", "no action"),
    ],
)
def test_an_illegal_action_is_named(one, actions, at_fault, words):
    replay = one([*DEAL, *actions])
    assert replay.status == "mismatched"
    assert replay.action.startswith(at_fault) and words in replay.reason


@pytest.mark.parametrize(
    ("stacks", "status"),
    [
        ("[112, 88, 100]", "matched"),
        ("[112.0, 88.00, 1e2]", "matched"),
        ("[111, 89, 100]", "mismatched"),
        ("[111.5, 88.5, 100]", "mismatched"),
        ("[112.000001, 87.999999, 100]", "mismatched"),
        ("[88, 112, 100]", "mismatched"),
        ("[inf, 88, 100]", "mismatched"),
        ("[112, 88]", "mismatched"),
    ],
)
def test_a_tampered_result_is_caught(one, stacks, status):
    assert one([*DEAL, *TO_THE_RIVER], finishing_stacks=stacks).status == status


@pytest.mark.parametrize(("winnings", "status"), [("[23, 0, 0]", "matched"), ("[0, 23, 0]", "mis")])
def test_winnings_may_be_raked_but_must_go_to_the_winner(one, winnings, status):
    assert one([*DEAL, *TO_THE_RIVER], winnings=winnings).status.startswith(status)


@pytest.mark.parametrize(
    ("stacks", "status"),
    [
        ("[11, 11, 10]", "matched"),
        ("[12, 10, 10]", "matched"),
        ("[10.666667, 10.666667, 10.666667]", "matched"),
        ("[10.67, 10.67, 10.66]", "matched"),
        ("[10, 11, 11]", "mismatched"),
        ("[13, 10, 9]", "mismatched"),
    ],
)
def test_odd_chips_may_be_placed_as_other_programs_place_them(one, stacks, status):
    replay = one(
        [*TIE, "p3 cbr 10", "p1 cc", "p2 cc", *ROYAL],
        antes=[0, 2, 0],
        starting_stacks=[10, 12, 10],
        finishing_stacks=stacks,
    )
    assert replay.status == status


def test_ante_trimming_decides_what_a_short_ante_can_win(one):
    actions = [*DEAL, "p3 f", "d db 3c8h9d", "d db Jh", "d db 4s"]
    table = {"antes": [5, 5, 5], "starting_stacks": [2, 100, 100]}
    assert one(actions, **table, ante_trimming_status="true").payoffs == [4, 1, -5]
    assert one(actions, **table).payoffs == [10, -5, -5]


def test_forced_bets_may_be_given_in_pokerkits_short_forms(one):
    replay = one([*DEAL, "p3 f", "p1 f"], antes=1, blinds_or_straddles=[1, 2])
    assert replay.payoffs == [-2, 3, -1]


def test_the_best_hand_loses_when_it_is_mucked(one):
    assert one([*DEAL, *TO_THE_RIVER, "p1 sm", "p2 sm -"]).payoffs == [-12, 12, 0]
    assert one([*DEAL, *TO_THE_RIVER, "p1 sm", "p2 sm"]).payoffs == [-12, 12, 0]


def test_a_showdown_of_unknown_cards_is_not_guessed_at(one):
    hidden = [f"d dh p{n} ????" for n in (1, 2, 3)]
    assert one([*hidden, *TO_THE_RIVER]).payoffs is None
    assert one([*hidden, *TO_THE_RIVER], finishing_stacks=[112, 88, 100]).status == "skipped"
    shown = one([*hidden, *TO_THE_RIVER, "p2 sm 5c2d"], finishing_stacks=[88, 112, 100])
    assert (shown.status, shown.payoffs) == ("matched", [-12, 12, 0])


@pytest.mark.parametrize("check", [[], ["p2 cc"]])
def test_the_last_player_with_chips_may_check_or_not(one, check):
    actions = [*DEAL, "p3 f", "p1 cc", *check, "d db 3c8h9d", "d db Jh", "d db 4s"]
    assert one(actions, starting_stacks=[2, 100, 100]).payoffs == [2, -2, 0]


def test_a_result_needs_the_actions_that_lead_to_it(one):
    cut = one([*DEAL, *TO_THE_RIVER[:-1]], finishing_stacks=[112, 88, 100])
    assert cut.status == "mismatched" and "stop while p2 is to act" in cut.reason
    assert one([*DEAL, "p3 cbr 6"], finishing_stacks=[99, 98, 94]).status == "matched"


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"variant": "'F7S'"}, "skipped", "seven-card stud"),
        ({"blinds_or_straddles": [0, 0, 0]}, "skipped", "forced bets"),
        ({"_holdem": "{ version = 2 }"}, "skipped", "upgrade"),
        ({"min_bet": None}, "mismatched", "min_bet is missing"),
        ({"min_bet": "nan"}, "mismatched", "must be a number"),
        ({"min_bet": "1e999999999"}, "mismatched", "must be a number"),
        ({"min_bet": "9" * 5000}, "mismatched", "too long"),
        ({"antes": "[" * 5000}, "mismatched", "nested"),
        ({"a." * 20_000 + "b": 1}, "mismatched", "dotted parts"),
        ({"antes": [0, 0, 0, 0]}, "mismatched", "each of the 3 players"),
        ({"starting_stacks": [100, 0, 100]}, "mismatched", "above 0"),
    ],
)
def test_an_unusable_field_is_named(one, fields, status, words):
    replay = one(DEAL, **fields)
    assert replay.status == status and words in replay.reason


GOOD = phh([*DEAL, *TO_THE_RIVER], finishing_stacks=[112, 88, 100])


@pytest.mark.parametrize(
    "bad",
    [f"[2]\n{GOOD[:150]}\n", f"[2\n{GOOD}", f"[2]\n{GOOD}{GOOD}", "[2]\n", f"[2]\n{GOOD}a = '''\n"],
)
def test_one_damaged_hand_does_not_lose_the_others(tmp_path, bad):
    found = replays(tmp_path, f"[1]\n{GOOD}{bad}[3]\n{GOOD}")
    assert [(r.name, r.status[:3]) for r in found] == [("1", "mat"), ("2", "mis"), ("3", "mat")]
    assert found[1].line == 9


@pytest.mark.parametrize("junk", [b"\0", b"\x81\xff"])
def test_bytes_that_are_no_text_spoil_only_their_hand(tmp_path, junk):
    data = f"[1]\n{GOOD}[2]\n@{GOOD}[3]\n{GOOD}".encode("utf-8-sig").replace(b"@", junk)
    assert [r.status for r in replays(tmp_path, data)] == ["matched", "mismatched", "matched"]


def test_what_only_looks_like_a_header_does_not_split_a_hand(tmp_path):
    extra = "_note = '''\n[draft]\n'''\n_grid = [\n[1]\n]\n[1._more]\nkey = 1\n"
    assert [r.status for r in replays(tmp_path, f"[1]\n{GOOD}{extra}[1]\n{GOOD}")] == [
        "matched"
    ] * 2
    assert [r.status for r in replays(tmp_path, f"{GOOD}[_mine]\nkey = 1\n")] == ["matched"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"# café\n{text}".encode("cp1252"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n\n\t"),
        str.upper,
        str.lower,
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, save):
    found = replays(tmp_path, save(f"[1]\n{GOOD}[2]\n{GOOD}"), "HANDS.TXT")
    assert [(r.payoffs, r.checked) for r in found] == [([12, -12, 0], True)] * 2


@pytest.mark.parametrize("content", [b"", b"hello\n", b"\x89PNG\0\0"])
def test_a_file_without_hands_is_refused(tmp_path, content):
    with pytest.raises(HoldemError, match="holds no hands"):
        replays(tmp_path, content)


def test_fixed_limit_has_a_cap_of_four_bets_unless_the_hand_has_more(tmp_path):
    text = """variant = 'FT'
antes = [0, 0]
blinds_or_straddles = [1, 2]
small_bet = 2
big_bet = 4
starting_stacks = [200, 200]
actions = ['p2 cc', 'p1 cc', 'd db 2c7d9h', 'p1 cbr 2', 'p2 cbr 4', 'p1 cbr 6', 'p2 cbr 8', {}]
"""
    ends = {"'p1 f'": ([-8, 8], 4), "'p1 cbr 10', 'p2 f'": ([10, -10], "none")}
    for end, (payoffs, cap) in ends.items():
        (replay,) = replays(tmp_path, text.format(end))
        assert (replay.payoffs, next(replay.hands()).table.max_raises) == (payoffs, cap)
