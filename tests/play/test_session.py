import errno
import os
import sys
import threading
from contextlib import closing

import pytest

from holdem_cli.table.lineup import choose_table, start_session
from holdem_cli.table.session import MOST_ACTIONS
from holdem_env import Hand, HoldemError, IllegalAction, RaiseTo, TableConfig
from holdem_env.histories import read_histories
from tests.play.support import Bot, call_down, cards_in, seen_by_person, session_of
from tests.solver.test_range_players import OddSizes


def leak(view):
    raise RuntimeError(f"I hold {view.hole_cards}")


def remarks(session):
    return [line.text for f in session.timeline.frames for line in f.log if line.kind == "remark"]


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (leak, "raised RuntimeError at test_session.py:"),
        (lambda view: sys.exit(1), "raised SystemExit"),
        (lambda view: RaiseTo(1), "illegal action"),
        (lambda view: view.hole_cards, "illegal action"),
        (lambda view: None, "illegal action"),
    ],
)
def test_a_failing_opponent_folds_and_its_cards_stay_hidden(act, words):
    session = session_of(Bot(act))
    session.act(RaiseTo(6))
    session.advance()
    assert session.winnings == [2, -2]
    assert words in remarks(session)[0]
    assert not cards_in(remarks(session)[0])
    session.deal()
    call_down(session)
    assert len(session.finished) == 2


def test_a_silent_opponent_is_waited_for_once_and_its_late_answer_changes_nothing():
    release = threading.Event()
    session = session_of(Bot(lambda view: release.wait() and RaiseTo(200)), timeout=0.05)
    call_down(session)
    release.set()
    session._opponents[1]._link._thread.join()
    assert "no answer in 0.05 s" in remarks(session)[0]
    assert "still busy" in remarks(session)[1]
    assert session.hand.pot == 4


def test_two_agents_cannot_raise_each_other_for_ever():
    session = session_of("raise", "raise", table="acpc-limit", max_raises="none")
    session.act(0)
    call_down(session)
    assert sum(event.kind == "raise" for event in session.hand.events()) == MOST_ACTIONS - 1


def test_a_bot_is_reset_and_shown_each_end_even_if_that_fails():
    class Listener:
        def __init__(self):
            self.heard = []

        def reset(self):
            self.heard.append("reset")

        def act(self, view):
            return 1

        def hand_over(self, view):
            self.heard.append((view.seat, view.payoffs))
            raise KeyError

    bot = Listener()
    session = session_of(bot)
    session.act(0)
    assert bot.heard == ["reset", (1, (-1, 1))]
    assert "hand_over()" in remarks(session)[0]


def test_moves_out_of_turn_are_refused():
    session = session_of("call")
    for refused in (session.advance, session.deal, lambda: session.act(RaiseTo(3))):
        with pytest.raises(IllegalAction):
            refused()
    session.act(1)
    for refused in (session.hint, lambda: session.act(1)):
        with pytest.raises(HoldemError, match="your turn"):
            refused()


def test_a_seed_deals_the_same_cards_however_they_are_played():
    one, other = session_of("random", seed=4), session_of("random", seed=4)
    one.act(0)
    call_down(other)
    one.deal()
    other.deal()
    assert one.hand.hole_cards == other.hand.hole_cards
    assert one.hand.button == 1


def test_the_hint_is_the_advisers_distribution_for_the_persons_own_view():
    session = session_of("call", hint="random")
    assert [(c.label, c.probability) for c in session.hint()][:3] == [
        ("fold", pytest.approx(1 / 7)),
        ("call 1", pytest.approx(1 / 7)),
        ("raise to 4", pytest.approx(1 / 7)),
    ]
    views = []
    session = session_of("call", hint=Bot(lambda view: views.append(view) or RaiseTo(37)))
    assert [c.label for c in session.hint() if c.probability] == ["raise to 37"]
    assert views == [session.hand.view(0)]


def test_a_failing_adviser_is_not_quoted():
    with pytest.raises(HoldemError, match=r"^coach raised RuntimeError at test_session.py:\d+$"):
        session_of("call", hint=Bot(leak)).hint()


def test_the_saved_hands_replay_and_hold_only_what_the_person_saw(tmp_path):
    session = session_of("random", "equity", "call", out=tmp_path / "hands.phhs")
    for _ in range(12):
        call_down(session)
        assert cards_in(session.finished[-1]) == seen_by_person(session.hand)
        session.deal()
    replays = list(read_histories(tmp_path / "hands.phhs"))
    assert [replay.status for replay in replays] == ["matched"] * 12
    assert sum(r.payoffs[r.players.index("You")] for r in replays) == session.winnings[0]


def test_a_full_disk_keeps_the_saved_hands_and_play_goes_on(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    session = session_of("call", out=tmp_path / "hands.phhs")
    for sync, saved in (os.fsync, 1), (full, 1), (os.fsync, 3):
        monkeypatch.setattr(os, "fsync", sync)
        call_down(session)
        assert any("No space left" in remark for remark in remarks(session)) == (sync is full)
        assert [replay.checked for replay in read_histories(tmp_path)] == [True] * saved
        session.deal()


def test_a_range_player_plays_and_gives_the_hint():
    session = session_of(OddSizes(), hint=OddSizes())
    aces = Hand(hole_cards=["AsAd", None], button=0)
    hint = {c.label: c.probability for c in session.hint(aces) if c.probability}
    assert hint == pytest.approx({"call 1": 0.25, "raise to 7": 0.75})
    call_down(session)
    assert not remarks(session)


def test_a_hand_that_leaves_nobody_a_choice_still_counts():
    session = session_of("call", stacks=1)
    assert session.hand.done
    assert len(session.finished) == 1
    assert session.timeline.frames[-1].log[-1].kind == "win"


def test_agents_repeat_to_fill_the_table():
    session = start_session(TableConfig.load("six-max"), ["call", "fold", "raise"], hint="call")
    assert session.names == ["You", "call", "fold", "raise", "call (2)", "fold (2)"]


def test_the_table_grows_to_seat_the_agents_unless_one_is_named():
    assert choose_table(None, None, 4).num_players == 5
    with pytest.raises(HoldemError, match="--players 3"):
        choose_table("limit", None, 2)
    with pytest.raises(HoldemError, match="at most 10"):
        choose_table(None, None, 11)


def test_a_table_with_an_empty_seat_is_refused():
    with pytest.raises(HoldemError, match="no stack of 0"):
        choose_table(TableConfig(num_players=3, stacks=[9, 0, 9]), None, 1)


def test_the_default_opponent_searches_or_is_the_network_or_else_equity(capsys):
    assert start_session(TableConfig(num_players=11, streets=2), []).names[-1] == "equity (10)"
    assert "No shipped agent fits" in capsys.readouterr().out
    session = start_session(TableConfig(), [])
    assert (session.names, session.adviser.name) == (["You", "search"], "search")
    assert start_session(TableConfig.load("push-fold"), []).names == ["You", "pretrained"]
    assert not capsys.readouterr().out


def test_a_bot_at_the_table_neither_has_the_persons_name_nor_sees_their_cards_for_a_hint(tmp_path):
    (tmp_path / "bot.py").write_text("class You:\n    def act(self, view):\n        return 1\n")
    with closing(start_session(TableConfig(), [f"{tmp_path / 'bot.py'}:You"])) as session:
        assert (session.names, session.adviser.name) == (["You", "You (2)"], "search")
