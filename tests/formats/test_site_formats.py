"""PokerStars and GGPoker text, Open Hand History, other sites' files, and folders."""

import json
import random
import re
from collections import Counter
from decimal import Decimal

import pytest

from holdem_env import Hand, HoldemError, TableConfig
from holdem_env.histories import HistoryWriter, read_histories
from tests.formats.support import (
    SAMPLES,
    SHARED,
    changed,
    needs_shared,
    play_randomly,
    random_hands,
    replays,
    results,
    sample,
)
from tests.formats.test_writing import assert_same, written_and_read

RIGHT_RESULTS = {
    "stars-cash.txt": [
        {"ann": -5, "ann: folds": -30, "[б] Лев (2)": 132.25, "山田 太郎": -95, "dot.com": -5},
        {"bo": -0.37, "ann": -0.38},
        {"ann": 3.65, "bo": -4, "cy": 0},
    ],
    "stars-tournament.txt": [
        {"cy": -3050, "di": 90, "ann": -50, "bo": 3010},
        {"ann": -450, "bo": 450},
    ],
    "ggpoker.txt": [
        {"3c4d": -0.1, "Hero": 8.94, "5e6f": -10, "1a2b": -0.1},
        {"7a8b": -1850, "Hero": -3350, "9c0d": 5200},
    ],
    "home-game.ohh": [
        {"ann": 4.36, "bo": 0.4, "cy": -5.2, "Zoë": -0.3},
        {"bo": -20, "ann": 20},
    ],
}
EACH_SAMPLE = pytest.mark.parametrize("name", RIGHT_RESULTS)
SHORT = sample("irregular/site-text.txt")


@EACH_SAMPLE
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text + "\0" * 4096,
        lambda text: "My hands\n\n" + text.replace("\n", " \n\n\t"),
        lambda text: re.sub(r"\n\n+", "", text),
    ],
)
def test_each_sample_has_its_result_however_it_was_saved(tmp_path, name, save):
    found = replays(tmp_path, save(sample(name)), "HANDS.DAT")
    assert [results(replay) for replay in found] == RIGHT_RESULTS[name]
    assert all(replay.checked for replay in found)


@EACH_SAMPLE
def test_letter_case_does_not_matter(tmp_path, name):
    text = re.sub("TRUE", "true", sample(name).upper())
    expected = [list(each.values()) for each in RIGHT_RESULTS[name]]
    assert [list(results(replay).values()) for replay in replays(tmp_path, text)] == expected


def test_a_hand_has_its_number_line_game_and_known_cards(tmp_path):
    posted, twice, limit = replays(tmp_path, sample("stars-cash.txt"))
    assert (twice.name, twice.line, twice.runs, twice.rake) == ("900000002", 45, 2, 75)
    assert (posted.known, limit.known) == ((False, False, True, True, False), (False, True, False))
    tables = [next(replay.hands()).table for replay in (posted, twice, limit)]
    assert [(t.betting, t.big_blind, t.big_bet) for t in tables] == [
        ("no_limit", 1000, 1000),
        ("pot_limit", 100, 100),
        ("fixed_limit", 200, 400),
    ]


@needs_shared
def test_real_pokerstars_hands_match_but_for_three_that_were_edited():
    found = list(read_histories(SHARED / "hands/pokerstars"))
    assert Counter((r.status, r.checked) for r in found)["matched", True] == 127
    rest = {r.path.stem.rpartition("-")[2]: r.reason for r in found if r.status != "matched"}
    explained = {
        "AnteTable": "0.4 is missing",  # antes were added to a hand, and not to its pot
        "WithSittingOut": "'Blahdieblah' has no seat",  # renamed in the list of seats alone
        "River": "5d is dealt twice",
        "PotLimitOmaha": "not Texas hold'em",
        "InValidHand": "cut short",
    }
    assert len(found) == 132 and rest.keys() == explained.keys()
    assert all(words in rest[name] for name, words in explained.items())


@needs_shared
def test_every_real_open_hand_history_matches():
    found = read_histories(SHARED / "hands/ohh")
    assert [(r.status, r.checked) for r in found] == [("matched", True)] * 120


def in_money(text, style):
    """The short sample at 10,000 times its stakes, with its amounts in this style."""
    return re.sub(r"\$([0-9.]*[0-9])", lambda found: style(Decimal(found[1]) * 10_000), text)


@pytest.mark.parametrize(
    "style",
    [
        lambda n: f"{n:.0f}",
        lambda n: f"£{n:,.2f}",
        lambda n: f"₹{n:,.0f}".replace("104,000", "1,04,000"),
        lambda n: f"{n:,.2f} €".translate(str.maketrans(",.", ".,")),
        lambda n: f"R${n:,.0f}".replace(",", "."),
        lambda n: f"¥{n:,.1f}".replace(",", "\u00a0"),
        lambda n: f"Rs. {n:,.0f}",
        lambda n: f"Rs.{n:.2f}",
        lambda n: f"{n:.0f} zł",
        lambda n: f"{n:.0f}元",
        lambda n: f"CHF {n:,.2f}".replace(",", "'"),
    ],
)
def test_any_currency_and_thousands_separator(tmp_path, style):
    (replay,) = replays(tmp_path, in_money(SHORT, style))
    assert results(replay) == {"Tilda77": -500, "orrinV": -1000, "mossy_gate": 1500}
    assert next(replay.hands()).starting_stacks == [81_500, 120_000, 104_000]


@pytest.mark.parametrize(
    "name",
    [
        *["a: b", "a:", "orrinV: folds", "(x) [Ah Ad]", "x ($5 in chips)", "Seat 2", "Dealt to"],
        *["x collected 1", "*** FLOP ***", "a to b", "مريم", "x said,", "Poker Hand", "$1.50"],
    ],
)
def test_any_name(tmp_path, name):
    (replay,) = replays(tmp_path, SHORT.replace("mossy_gate", name))
    assert results(replay)[name] == 0.15 and replay.known[2]


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("stars-cash.txt", "[б] Лев (2) collected", "山田 太郎 collected", "the actions give"),
        ("stars-cash.txt", "collected €222.25", "collected €222.24", "before the rake of 2.75"),
        ("stars-cash.txt", "Rake €2.75", "Rake €2.76", "before the rake of 2.76"),
        ("stars-cash.txt", "Total pot €225", "Total pot €226", "the total pot is 226"),
        ("stars-cash.txt", "calls €60", "calls €50", "a call here is 60"),
        ("stars-cash.txt", "calls €60", "checks", "a call here is 60"),
        ("stars-cash.txt", "bets €60", "bets €6O", "not an amount"),
        ("stars-cash.txt", "bets €60", "bets €900", "more than their stack"),
        ("stars-cash.txt", "€20 to €30", "€30", "needs an amount"),
        ("stars-cash.txt", "ann: folds: folds\n", "", "'ann: folds' is to act"),
        ("stars-cash.txt", "dot.com: folds", "dot.org: folds", "'dot.org' has no seat"),
        ("stars-cash.txt", "Seat 6: dot.com", "Seat 6: ann", "two seats have the name"),
        ("stars-cash.txt", "[9h]", "[Ah]", "Ah is dealt twice"),
        ("stars-cash.txt", "bet ($6)", "bet ($5)", "the players put in 43"),
        ("stars-cash.txt", "returned to bo", "returned to ann", "only the highest bet"),
        ("stars-cash.txt", "[5s]", "[5c]", "the actions give"),
        ("stars-cash.txt", "raises $2 to $4", "raises $3 to $5", "a raise here is to 4"),
        ("stars-tournament.txt", "di collected", "bo collected", "the actions give"),
        ("stars-tournament.txt", "calls 150", "calls 100", "a call here is"),
        ("ggpoker.txt", "Jackpot $0.25", "Jackpot $0", "before the rake of 1.01"),
        ("home-game.ohh", '3, "win_amount"', '5, "win_amount"', "the actions give"),
        ("home-game.ohh", "6.56", "6.46", "before the rake of 0.74"),
        ("home-game.ohh", '"amount": 6.9', '"amount": 7.9', "the amount of a pot"),
        ("home-game.ohh", '"amount": 1.6', '"amount": 2.2', "a call here is 1.6"),
        ("home-game.ohh", '"amount": 1.6', '"amount": "1,6"', "a number such as"),
        ("home-game.ohh", '"amount": 1.6', '"amount": NaN', "must be a number"),
        ("home-game.ohh", '"amount": 1.6', '"amount": 1.6,', "not valid JSON"),
        ("home-game.ohh", '"amount": 1.6', '"x": ' + "[" * 100_000, "nested too deeply"),
        ("home-game.ohh", '"dealer_seat": 9,', "", "dealer_seat is missing"),
        ("home-game.ohh", '{"ohh"', '{"oh"', 'in no "ohh" object'),
        ("ggpoker.txt", "Poker Hand #TM", "Poker H nd #TM", "names no game"),
        ("ggpoker.txt", "3c4d: folds", "3c4d: folds" + " x" * 500, "limit of 1,000 characters"),
        ("ggpoker.txt", "3c4d: folds", "3c4d: folds" + "\n" * 10**6, "limit of 1,000,000"),
        ("home-game.ohh", '"h1",', '"h1",' + " " * 10**6, "limit of 1,000,000"),
    ],
    ids=lambda value: value[:25],
)
def test_a_wrong_hand_is_named_and_spoils_no_other(tmp_path, name, old, new, words):
    found = replays(tmp_path, changed(sample(name), old, new))
    (wrong,) = (replay for replay in found if replay.status != "matched")
    assert wrong.status == "mismatched" and words in wrong.reason
    assert len(found) == len(RIGHT_RESULTS[name])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Hold'em No", "Omaha Pot", "'Omaha' is not Texas"),
        ("Hold'em No", "6+ Hold'em No", "6+ Hold'em"),
        ("*** HOLE CARDS ***", "Hand cancelled", "cancelled"),
        ("Total pot $0.25 | Rake $0", "", "cut short"),
    ],
)
def test_a_hand_that_cannot_be_checked_is_skipped_with_the_reason(tmp_path, old, new, words):
    (replay,) = replays(tmp_path, changed(SHORT, old, new))
    assert replay.status == "skipped" and words in replay.reason


@pytest.mark.parametrize(
    ("name", "nets"),
    {
        "gg-split-fee.txt": [-0.12, -0.23, -0.1],
        "gg-run-twice-fee.txt": [-0.13, -0.22, -0.1],
        "gg-tax-outside-pot.txt": [1.7, -0.05, -2],
        "gg-cash-drop.txt": [1.27, -0.05, -0.3],
        "gg-cash-drop-walk.txt": [0, -0.05, 0.55],
        "gg-bet-and-muck.txt": [-0.7, -0.05, 0.68],
        "stars-cash-out.txt": [28, -50],
        "bare-header.txt": [-5, 5],
        "converter-wording.txt": [170, -60, -110],
        "ohh-street-totals.ohh": [0, -18, 16],
        "ohh-street-totals-limp.ohh": [0, 2, -2],
    }.items(),
)
def test_other_programs_hands_give_what_each_player_took_home(name, nets):
    (replay,) = read_histories(SAMPLES / "dialects" / name)
    assert replay.checked, replay.reason
    by_name = sorted(zip(replay.players, replay.net, strict=True))
    assert [float(chips * replay.chip) for _, chips in by_name] == nets


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (
            "gg-split-fee.txt",
            "5.88 from pot\nbo collected $5.77",
            "5.98 from pot\nbo collected $5.67",
        ),
        ("gg-tax-outside-pot.txt", "collected $3.7", "collected $3.71"),
        ("gg-cash-drop.txt", "total $1", "total $2"),
        ("gg-bet-and-muck.txt", "cy collected", "ada collected"),
        ("ohh-street-totals.ohh", '"Call", "amount": 18', '"Call", "amount": 17'),
    ],
)
def test_no_dialect_excuses_a_wrong_sum(tmp_path, name, old, new):
    (replay,) = replays(tmp_path, changed(sample(f"dialects/{name}"), old, new))
    assert replay.status == "mismatched"


def test_a_bet_and_muck_that_is_raised_is_a_fold(tmp_path):
    text = changed(sample("dialects/gg-bet-and-muck.txt"), "calls $0.4", "raises $0.6 to $1")
    text = changed(text, "cy: shows [9c 8c] (Pair of Nines)", "Uncalled bet ($0.6) returned to cy")
    assert results(replays(tmp_path, text)[0]) == {"ada": -0.7, "bo": -0.05, "cy": 0.68}


def test_open_hand_history_with_totals_for_raises_alone_and_a_cash_drop(tmp_path):
    text = changed(
        sample("dialects/ohh-street-totals.ohh"), '"Call", "amount": 18', '"Call", "amount": 12'
    )
    text = changed(text, '"actions": [', '"actions": [{"action": "Add to Pot", "amount": 5}, ')
    text = changed(changed(text, ": 48", ": 53"), ": 46", ": 51")
    assert results(replays(tmp_path, text)[0]) == {"ada": 0, "bo": -18, "cy": 21}


@pytest.mark.parametrize(
    ("name", "old", "new", "player", "cards_won", "took_home"),
    [
        ("ggpoker.txt", "", "", "Hero", 894, 414),
        (
            "ggpoker.txt",
            "Hero: Pays Cashout Risk ($4.8)",
            "5e6f: Receives Cashout ($9)",
            "5e6f",
            -1000,
            -100,
        ),
        ("dialects/stars-cash-out.txt", "", "", "ada", 4800, 2800),
        (
            "dialects/ohh-street-totals.ohh",
            '"win_amount": 46',
            '"cashout_amount": 40',
            "cy",
            16,
            22,
        ),
    ],
)
def test_a_cash_out_counts_in_net_and_not_in_payoffs(
    tmp_path, name, old, new, player, cards_won, took_home
):
    replay = replays(tmp_path, changed(sample(name), old, new))[0]
    seat = replay.players.index(player)
    assert (replay.payoffs[seat], replay.net[seat]) == (cards_won, took_home)


@pytest.mark.parametrize(
    "site", ["Full Tilt", "Run It Once Poker", "PokerBros", "SupremaPoker", ""]
)
def test_the_layout_is_read_under_any_sites_name(tmp_path, site):
    text = SHORT.replace("PokerStars", site).replace("Table '", "Table ID '")
    found = replays(
        tmp_path, text + "Worst Hand #3: this one\n" + text.replace("$0.25 from", "$9 from")
    )
    assert [(r.site, r.status) for r in found] == [(site, "matched"), (site, "mismatched")]


@pytest.mark.parametrize(
    ("sign", "code", "table", "unit"),
    [
        ("$", "", "", "USD"),
        ("$", " CAD", "", "CAD"),
        ("€", "", "", "EUR"),
        ("Rs. ", "", "", "INR"),
        ("Rs. ", " INR", "", "INR"),
        ("¥", "", "", "¥"),
        ("", "", "(Play Money) ", "play money"),
        ("", "", "(USD) ", "USD"),
        ("", "", "", "chips"),
    ],
)
def test_a_hand_knows_its_unit(tmp_path, sign, code, table, unit):
    text = changed(SHORT, " USD", code).replace("$", sign).replace("Seat #", f"{table}Seat #")
    (replay,) = replays(tmp_path, text)
    assert (replay.status, replay.unit) == ("matched", unit)


def test_so_does_one_of_a_tournament_or_of_another_format(tmp_path):
    ohh, phh = sample("irregular/ohh.ohh"), sample("irregular/rake.phh")
    units = {
        sample("stars-tournament.txt"): "tournament chips",
        ohh: "USD",
        changed(ohh, '"currency"', '"tournament": true, "currency"'): "tournament chips",
        phh: "chips",
        f"{phh}currency_symbol = '£'": "GBP",
        f"{phh}currency = 'USD'\nlevel = 3": "tournament chips",
    }
    assert [replays(tmp_path, text)[0].unit for text in units] == list(units.values())


def test_only_the_same_hand_of_the_same_site_is_a_duplicate(tmp_path):
    texts = {
        SHORT.replace("Total pot", ""): False,  # a copy that was cut short takes no hand's place
        SHORT: False,
        SHORT.replace("*** SUMMARY", 'orrinV said, "gg"\n*** SUMMARY'): True,
        SHORT.replace("PokerStars", "PokerBros"): False,
        SHORT.replace("Hand #", "Hand #1"): False,
        SHORT.replace("orrinV", "other"): False,
        re.sub(r"\[.. ..\]", "[2c 2d]", SHORT): False,
    }
    assert [replay.duplicate for replay in replays(tmp_path, "".join(texts))] == [*texts.values()]
    phh = sample("irregular/rake.phh") + "hand = 7\n"
    for text, copy in (
        (sample("irregular/ohh.ohh"), True),
        (phh, False),
        (f"{phh}venue = 'Elm'", True),
    ):
        (path := tmp_path / "hand").write_text(text)
        assert [replay.duplicate for replay in read_histories([path, path])] == [False, copy]


def test_a_cap_is_every_players_stack(tmp_path):
    text = changed(sample("ggpoker.txt"), "$0.25) -", "$0.25 - $10 Cap -  USD) -")
    (capped, _) = replays(tmp_path, changed(text, "Hero ($10 in", "Hero ($70 in"))
    assert results(capped) == RIGHT_RESULTS["ggpoker.txt"][0]


@pytest.mark.parametrize("spelling", [r'"\1"', r"\1.0"])
def test_open_hand_history_with_numbers_in_quotes_or_with_a_point(tmp_path, spelling):
    text = re.sub(r"(?<=: )([0-9]+)(?=[,}])", spelling, sample("home-game.ohh"))
    found = replays(tmp_path, text.replace("Holdem", "Hold'em"))
    assert [results(replay) for replay in found] == RIGHT_RESULTS["home-game.ohh"]


def test_open_hand_history_as_a_list_and_without_a_result(tmp_path):
    hands = [json.loads(text) for text in sample("home-game.ohh").split("\n\n")]
    hands[1]["ohh"]["pots"] = []
    found = replays(tmp_path, json.dumps(hands), "hands.json")
    assert [results(replay) for replay in found] == RIGHT_RESULTS["home-game.ohh"]
    assert [(r.name, r.checked) for r in found] == [("h1", True), ("h2", False)]


@pytest.mark.parametrize(
    ("site", "text"),
    [
        ("partypoker", "Game #1 starts.\n\n***** Hand History for Game 1 *****"),
        ("888poker", "#Game No : 1\n***** 888poker Hand History for Game 1 *****"),
        ("Winamax", "Winamax Poker - CashGame - HandId: #1-2-3 - Holdem no limit"),
        ("Full Tilt", "Full Tilt Poker Game #1: Table Elm - $1/$2 - No Limit Hold'em"),
        ("Ignition", "Ignition Hand #1 TBL#2 HOLDEM No Limit - 2024-01-01 00:00:00"),
        ("iPoker", '<?xml version="1.0"?>\n<session sessioncode="1">'),
        ("Winning Poker Network", "Hand #1 - Holdem(No Limit) - $0.01/$0.02"),
        ("PokerNow", 'entry,at,order\n"-- ending hand #1 --",2024,1'),
        ("Elmwood", "Elmwood Hand #700100200: Table Elm - $1/$2\nSeat 1: ann ($200)"),
        ("not in English", "Main PokerStars n°700100200 : Hold'em No Limit"),
    ],
    ids=lambda value: value[:12],
)
def test_another_sites_file_is_refused_by_name(tmp_path, site, text):
    with pytest.raises(HoldemError, match=f"hands.txt .*{site}"):
        replays(tmp_path, text, "hands.txt")


def test_a_folder_is_read_in_order_without_its_other_files(tmp_path):
    with pytest.raises(HoldemError, match="holds no hands"):
        list(read_histories(tmp_path))
    files = {
        "b/2.TXT": SHORT,
        "a.ohh": sample("irregular/ohh.ohh"),
        "b/summary.txt": "PokerStars Tournament #5000000, No Limit Hold'em",
        "notes.txt": "Worst Hand #3",
        ".trash/1.txt": SHORT,
        "b/._2.txt": SHORT,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert [r.path for r in read_histories(tmp_path)] == [tmp_path / "a.ohh", tmp_path / "b/2.TXT"]
    (tmp_path / "a.txt").write_text("Winamax Poker - CashGame")
    with pytest.raises(HoldemError, match="Winamax"):
        list(read_histories(tmp_path))
    errors = []
    assert len(list(read_histories(tmp_path, on_error=errors.append))) == 2 == len(errors) + 1


def short_straddle(hand):
    posted = sorted(event.amount for event in hand.events() if event.kind == "blind")
    return any(hand.table.straddles) and max(hand.table.straddles) not in posted


def test_any_hand_reads_back_from_pokerstars_text(tmp_path):
    hands = [hand for hand in random_hands(250, seed=4) if not short_straddle(hand)]
    found = written_and_read(tmp_path / "hands.txt", hands)
    assert_same(found, hands)
    assert len({replay.name for replay in found}) == len(hands) > 150


@pytest.mark.parametrize("table", ["limit", "pot-limit", "acpc-limit", "six-max", "push-fold"])
def test_raked_hands_read_back_from_pokerstars_text(tmp_path, table):
    table = TableConfig.load(table, rake=0.3)
    hands = [play_randomly(Hand(table, seed), random.Random(seed)) for seed in range(30)]
    assert_same(written_and_read(tmp_path / "hands.txt", hands), hands)


def test_the_text_is_laid_out_as_pokerstars_does(tmp_path):
    table = TableConfig(num_players=3, stacks=[20, 50, 200], ante=1, rake=0.05)
    hand = Hand(table, hole_cards=["AsAd", "KsKd", "7c2d"], board="3c8h9dJh4s")
    hand.raise_to(6)
    for action in (1, 1, table.num_actions - 1, 1, 1):
        hand.step(action)
    hand.check_or_call()
    hand.raise_to(100)
    hand.check_or_call()
    with HistoryWriter(tmp_path / "hands.txt") as writer:
        writer.write(hand, ["ann", "bo", "cy"])
    header, _, body = (tmp_path / "hands.txt").read_text().partition("\n")
    stakes, time = r"Hold'em No Limit \(\$1/\$2 USD\)", r"\d{4}/\d\d/\d\d \d\d:\d\d:\d\d UTC"
    assert re.fullmatch(rf"PokerStars Hand #\d{{15}}:  {stakes} - {time}", header)
    assert body.strip() == sample("written.txt").strip()


def test_written_names_stay_apart_and_cannot_pass_for_other_lines(tmp_path):
    names = ["bot", "bot", "", "x\nPokerStars Hand #1: y", 'bot said, "', "variant = 1", "a: folds"]
    hand = play_randomly(Hand(TableConfig(num_players=7), 0), random.Random(0))
    with HistoryWriter(tmp_path / "hands.txt") as writer:
        writer.write(hand, names)
    (replay,) = read_histories(tmp_path)
    assert replay.payoffs == hand.payoffs and replay.players[:3] == ("bot", "bot_2", "_")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"streets": 2}, "ends before the river"),
        ({"small_bet": 1}, "below the big blind"),
        ({"betting": "limit", "small_bet": 4}, "small bet"),
        ({"ante": 1, "ante_trimming": False}, "ante_trimming"),
        ({"num_players": 3, "straddles": [4], "stacks": [9, 9, 3]}, "straddle"),
    ],
)
def test_what_pokerstars_text_cannot_state_is_refused(tmp_path, keys, words):
    hand = play_randomly(Hand(TableConfig(**keys), 0), random.Random(0))
    with pytest.raises(HoldemError, match=words):
        written_and_read(tmp_path / "hands.txt", [hand])
    assert not list(tmp_path.iterdir())
