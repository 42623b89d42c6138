"""A hand that would never end is an error, and a long one costs no more than its actions."""

import pickle

import pytest
from numpy.random import default_rng

from holdem_arena import local_best_response, long_hands, play_match
from holdem_arena.duplicate import play_deals
from holdem_arena.players.clock import TimeBank
from holdem_arena.players.guard import GuardedPlayer
from holdem_arena.players.process import ProcessLink
from holdem_arena.players.seating import seat_agent
from holdem_arena.tournament.freeze_out import play_freeze_out
from holdem_arena.workers.child import Child
from holdem_arena.workers.launcher import Launcher
from holdem_env import HoldemError, RaiseTo, TableConfig
from holdem_env.game.session import Game
from holdem_env.game.session_rules import session_rules
from tests.arena.support import write

ENDLESS = TableConfig(betting="fixed_limit", max_raises="none", stacks="unlimited")
DEEP = ENDLESS.replace(stacks=10**9)


class MinRaiser:
    def act(self, view):
        return RaiseTo(view.legal.raise_to[0])


def freeze_out():
    seated = [seat_agent("raise", DEEP, None)] * 2
    play_freeze_out(Game(session_rules(DEEP, hands=2)), seated, default_rng(0))


@pytest.mark.parametrize(
    "play",
    [
        lambda: play_match(["raise", "raise"], ENDLESS, 4),
        lambda: play_match([MinRaiser(), MinRaiser()], {"stacks": "unlimited"}, 4, at_once=2),
        lambda: local_best_response("raise", ENDLESS, streets="1-4", hands=8),
        freeze_out,
    ],
)
def test_agents_that_raise_for_ever_are_stopped_with_the_remedy(play, monkeypatch):
    monkeypatch.setattr(long_hands, "MAX_ACTIONS", 50)
    with pytest.raises(HoldemError, match=r"not ended after 50 actions.*max_raises"):
        play()


def test_a_hand_may_end_on_the_last_action_that_is_allowed(monkeypatch):
    monkeypatch.setattr(long_hands, "MAX_ACTIONS", 8)
    assert play_match(["call", "call"], hands=4).players[0].showdown == 1


def test_a_bot_in_its_own_process_gets_whole_views_and_is_sent_each_event_once(
    tmp_path, monkeypatch
):
    source = """
        from holdem_env import Hand, RaiseTo
        class Bot:
            def act(self, view):
                assert Hand.from_view(view, 0).view(view.seat) == view
                return RaiseTo(view.legal.raise_to[0]) if view.legal.raise_to else 1
    """
    table, sizes = ENDLESS.replace(stacks=100), []

    def ask(child, request, seconds, ask=Child.ask):
        sizes.extend([len(pickle.dumps(request))] * (request[0] == "act"))
        return ask(child, request, seconds)

    monkeypatch.setattr(Child, "ask", ask)
    spec = f"{write(tmp_path / 'bot.py', source)}:Bot"
    bot = GuardedPlayer("bot", ProcessLink(spec, table, Launcher(), 300), TimeBank(300))
    try:
        play_deals([bot, seat_agent("raise", table, None)], table, 0, range(2), fresh=True)
    finally:
        bot.close()
    assert bot.first_fault is None
    assert len(sizes) >= 100 and max(sizes) < min(sizes) + 150
