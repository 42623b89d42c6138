import pickle
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdem_env import HoldemError, Range, equity
from holdem_env.cards.holdings import HOLDING_SETS, HOLDINGS
from holdem_env.cards.showdowns import Showdown
from holdem_env.cards.strength import rank_hands


@pytest.mark.parametrize(
    ("text", "written", "combos"),
    [
        ("QQ+", "QQ+", 18),
        ("A5s-A2s", "A5s-A2s", 16),
        ("a2S - a5s", "A5s-A2s", 16),
        ("AKo", "AKo", 12),
        ("ka", "AKs,AKo", 16),
        ("khAh", "AhKh", 1),
        ("A♥ 10♥", "AhTh", 1),
        ("55-JJ", "JJ-55", 42),
        ("T9s–76s", "T9s,98s,87s,76s", 16),
        ("K9o+", "K9o+", 48),
        ("AKs+,J9s+", "AKs,J9s+", 12),
        ("KcKd-TcTd", "KdKc,QdQc,JdJc,TdTc", 4),
        ("JhJc+", "AhAc,KhKc,QhQc,JhJc", 4),
        ("AhQd+, 2sAs - As3s", "As3s,As2s,AhKd,AhQd", 4),
        ("Th9h-8h7h:0.5", "Th9h:0.5,9h8h:0.5,8h7h:0.5", 1.5),
        ("JJ+,[25]AJs[/25],[60]KQo[/60]", "JJ+,AJs:0.25,KQo:0.6", 32.2),
        ("[37.5]99-77,ATs+[/37.5],AA", "AA,99-77:0.375,ATs+:0.375", 18.75),
        ("\ufeff[50.0] AA, [/50][0,5]KK[/0,5] QQ\r\n", "AA:0.5,KK:0.005,QQ", 9.03),
        ("1010 A10s", "TT,ATs", 10),
        (" q q + ;\r\n\t a k s : .5 ,, ", "QQ+,AKs:0.5", 20),
        ("AA:0.5 22:25%", "AA:0.5,22:0.25", 4.5),
        ("QQ+,KK:0.5,QQ:0", "AA,KK:0.5", 9),
        ("AKs,AhKh:0", "AsKs,AdKd,AcKc", 3),
        ("AA,KK:0, 22", "AA,22", 12),
        ("AA,KK:0,QQ,AKs:1e-3", "AA,QQ,AKs:0.001", 12.004),
    ],
)
def test_the_usual_notation_is_read_and_written(text, written, combos):
    assert (str(Range(text)), Range(text).combos) == (written, pytest.approx(combos))


@pytest.mark.parametrize(
    "text", ["any", "Random", "100%", "22+,A2+,K2+,Q2+,J2+,T2+,92+,82+,72+,62+,52+,42+,32"]
)
def test_every_holding(text):
    assert (Range(text).weights == 1).all()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("QQ+,AKx,JJ", "cannot read 'AKx' in the range"),
        ("QQ+, AKQ", "cannot read 'AKQ'"),
        ("QQ++", r"cannot read 'QQ\+\+'"),
        ("AA,A5s-", "cannot read 'A5s-'"),
        ("AA,KKs", "'KKs' in the range: a pair takes no s"),
        ("AA,AhAh", "'AhAh' in the range: it has the same card twice"),
        ("AA,76s+", r"'76s\+' .* write 76s for that hand alone, or AKs-76s for"),
        ("kq+", "write KQ for .* AK-KQ for"),
        ("9h8d+", "write 9h8d for .* AhKd-9h8d for"),
        ("KcKd-ThTd", "a dash joins"),
        ("[25]AA", r"ends before \[/25\]"),
        ("[25]AA[/50]", r"'\[/50\]' in the range: brackets give one percentage"),
        ("AA[/50]", "brackets give one percentage"),
        ("[25]AA,[50]KK[/50][/25]", "brackets give one percentage"),
        ("[25]AA:0.5[/25]", "brackets give one percentage"),
        ("[250]AA[/250]", "a weight is from 0 to 1"),
        ("A5s-K2s", "'A5s-K2s' in the range: a dash joins"),
        ("A5s-A2o", "'A5s-A2o' in the range: a dash joins"),
        ("AA-A2", "'AA-A2' in the range: a dash joins"),
        ("AKs:50", "'AKs:50' in the range: a weight is from 0 to 1"),
        ("AKs:-1", "cannot read 'AKs:-1'"),
        ("AKs:nan", "cannot read 'AKs:nan'"),
        ("AA,AKs:0,25", "'AKs:0' in the range: write a weight with a point"),
        ("İİ,AA", "cannot read 'İİ'"),
        ("AA,\udcff", r"cannot read '\\udcff'"),
        ("", "the range '' is empty"),
        (" , ", "is empty"),
        ("AA:0", "the range 'AA:0' is empty"),
        pytest.param("AA," * 40_000, "at most 100,000 characters", id="long"),
        ({"AsKs": 2}, "AsKs has the weight 2.0"),
        ({"AsKs": float("nan")}, "AsKs has the weight nan"),
        ({"AKs": 1}, "is not a card"),
        ([0.5] * 169, "1,326 weights"),
        (None, "a range is a text"),
    ],
)
def test_a_bad_range_is_refused_by_its_part(given, message):
    with pytest.raises(HoldemError, match=message):
        Range(given)


@given(st.text("AKT92so hd+-:,.10%e[/]", max_size=16))
def test_any_text_is_a_range_or_is_refused(text):
    try:
        read = Range(text)
    except HoldemError:
        return
    assert Range(str(read)) == read


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_any_weights_come_back_from_their_text(seed):
    rng = np.random.default_rng(seed)
    by_ranks = rng.choice([0, 1, 1, 0.5, rng.random()], (13, 13))
    weights = by_ranks[tuple((HOLDINGS // 4).T)]
    weights[rng.integers(1326, size=5)] = rng.random(5) ** 20
    assert (Range(Range(weights).text()).weights == weights).all()
    assert (Range(str(Range(weights))).weights == weights.round(3)).all()
    assert {pickle.loads(pickle.dumps(Range(weights)))} == {Range(dict(Range(weights)))}


def test_a_board_takes_holdings_out_and_may_not_take_all():
    assert dict(Range("KK,AsQs").without("KsKh2c")) == {"AsQs": 1, "KdKc": 1}
    with pytest.raises(HoldemError, match=r"whole range 'KK'.*one of Ks Kh Kd$"):
        Range("KK").without("Ks2cKhKd")


@pytest.mark.parametrize("board", [[0, 21, 30], [51, 47, 43, 39, 35], [3, 7, 11, 12, 13]])
def test_a_showdown_is_the_sum_over_all_pairs_of_holdings(board):
    showdown, reach = Showdown(board), np.random.default_rng(0).random(1326)
    held = np.flatnonzero(showdown.possible)
    ranks = rank_hands(np.c_[HOLDINGS[held], np.tile(board, (len(held), 1))])
    payoffs = np.array([2, 7, -3])[np.sign(ranks[:, None] - ranks)]
    meet = HOLDING_SETS[held, None] & HOLDING_SETS[held] == 0
    assert showdown.values(reach, 7, 2, -3)[held] == pytest.approx(payoffs * meet @ reach[held])


def by_each_deal(texts, board):
    ranges, shares, total = [Range(text).without(board) for text in texts], 0, 0
    for deal in product(*ranges):
        if not any({a[:2], a[2:]} & {b[:2], b[2:]} for a, b in combinations(deal, 2)):
            weight = np.prod([each[cards] for each, cards in zip(ranges, deal, strict=True)])
            shares, total = shares + weight * np.array(equity(deal, board)), total + weight
    return shares / total


@pytest.mark.parametrize(
    ("texts", "board"),
    [
        (["QQ+,AKs", "AhKd"], "2c7d9h"),
        (["AsAd,AhKh:0.25", "AhQh,KsKd"], ""),
        (["AKs,77:0.3", "AhKd,T8s"], "2c7d"),
        (["KK+,AQs:0.5", "AK,99"], "Ac7d9hKs"),
        (["KK+", "AKs:0.2,99", "AhQh"], "2c7h9h"),
    ],
)
def test_the_equity_of_ranges_is_exact_with_card_removal(texts, board):
    exact = by_each_deal(texts, board)
    assert equity(texts, board) == pytest.approx(exact, abs=1e-9)
    assert equity(texts, board, samples=100_000, seed=0) == pytest.approx(exact, abs=0.006)


def test_a_random_hand_is_the_range_of_all_holdings():
    assert equity([Range("AA"), None])[0] == pytest.approx(0.8520, abs=5e-5)
    three = equity(["AA", None, "any"], seed=1)
    assert three == equity(["AA", None, "any"], seed=1)
    assert three == pytest.approx([0.734, 0.133, 0.133], abs=0.005)


@pytest.mark.parametrize(
    ("hands", "keys", "message"),
    [
        (["AA", "KK"], {"board": "KsKhKd"}, "hand 2: the board rules out the whole range 'KK'"),
        (["AsKs,AsQs", "AsAh"], {}, "hand 1: the other hands' cards rule out"),
        (["AsKs,AsQs", "AsJs,AsTs"], {}, "cannot be dealt together"),
        (["AA"] * 3, {"board": "2c3c4c"}, "cannot be dealt together"),
        (["AA"] * 3, {"samples": 10}, "cannot be dealt together"),
        (["AA", "KK,Q"], {}, "cannot read 'Q'"),
        (["AsKs", "AsQd"], {}, "As is given twice"),
    ],
)
def test_ranges_that_cannot_meet_are_refused(hands, keys, message):
    with pytest.raises(HoldemError, match=message):
        equity(hands, **keys)
