"""Bots that take seconds and money: many hands at once, faults, and nothing lost at a stop."""

import asyncio
import json
import runpy
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

from holdem_arena import play_match, run_tournament
from holdem_cli.standings import print_match
from holdem_env import Hand, HoldemError, IllegalAction, RaiseTo, choose_action
from holdem_env.histories import HistoryWriter, read_histories
from tests.arena.support import EXAMPLES, Mixed, wait_for, write
from tests.command import HOLDEM, stop

PATIENCE = 300  # seconds that no busy machine needs
LanguageModelBot = runpy.run_path(str(EXAMPLES / "language_model_bot.py"))["LanguageModelBot"]


def recorded(path):
    statuses = [replay.status for replay in read_histories(path)]
    assert set(statuses) == {"matched"}
    return len(statuses)


def faults(player):
    return {kind: count for kind, count in player.faults.items() if count}


class Picky:
    remembers = False

    def act(self, view):
        if view.hole_cards[0] > "J" and view.legal.raise_to:
            return RaiseTo(view.legal.raise_to[0])
        return int(view.hole_cards[1] > "5" or not view.legal.can_fold)


class AsyncPicky:
    remembers = False

    def __init__(self):
        self.loops, self.calls = set(), []

    async def _note(self, call):
        self.loops.add(asyncio.get_running_loop())
        self.calls.append(call)

    async def reset(self):
        await self._note("reset")

    async def act(self, view):
        await asyncio.sleep(ord(view.hole_cards[0][0]) % 3 / 1000)
        return Picky().act(view)

    async def hand_over(self, view):
        await self._note("hand_over")


@pytest.mark.parametrize("fresh", [False, True])
def test_hands_at_once_and_async_change_neither_the_result_nor_the_record(tmp_path, fresh):
    def play(bot, at_once):
        path = tmp_path / "hands.log"
        options = {"names": ["a", "b"], "fresh_deals": fresh, "at_once": at_once, "record": path}
        return play_match([bot, Mixed()], hands=40, **options), path.read_text()

    bot = AsyncPicky()
    assert play(Picky(), 1) == play(Picky(), 7) == play(bot, 1) == play(bot, 32)
    assert len(bot.loops) == 1
    assert (bot.calls.count("reset"), bot.calls.count("hand_over")) == (2 if fresh else 4, 80)


@pytest.mark.parametrize("is_async", [False, True])
def test_32_hands_wait_at_once_and_no_deal_is_met_again_before_a_reset(is_async):
    barrier, flops = (asyncio if is_async else threading).Barrier(32), []

    class Bot:
        remembers = False

        def reset(self):
            flops.append([])

        def act(self, view):
            flops[-1].extend([view.board] * (view.street == 1))
            return self.later() if is_async else barrier.wait(PATIENCE) * 0 + 1

        async def later(self):
            await asyncio.wait_for(barrier.wait(), PATIENCE)
            return 1

    assert play_match([Bot(), "call"], hands=64, at_once=32).players[0].bb_per_100 == 0
    assert sorted(flops[0]) == sorted(flops[1]) == sorted(set(flops[0])) != []


def test_an_async_bot_plays_from_inside_a_running_loop_and_survives_another_ones_exit():
    class Quitter:
        async def act(self, view):
            sys.exit()

    class Nested:
        async def act(self, view):
            return choose_action(AsyncPicky(), Hand.from_view(view))

    async def notebook():
        return choose_action(AsyncPicky(), Hand(hole_cards=[None, "KsKd"]))

    with pytest.raises(HoldemError, match="Quitter raised SystemExit"):
        play_match([Quitter(), "call"], hands=4)
    with pytest.raises(HoldemError, match="must ask another with `await"):
        choose_action(Nested(), Hand())
    assert asyncio.run(notebook()) == RaiseTo(4)


def test_an_async_bot_enters_a_tournament():
    entrants = [f"{EXAMPLES}/language_model_bot.py:LanguageModelBot", "raise"]
    config = {"hands": 4, "entrants": entrants, "clock": {"bank": PATIENCE, "start": PATIENCE}}
    player = run_tournament(config, workers=1).players[0]
    assert (player.showdown, faults(player)) == (1, {})


@pytest.mark.parametrize("at_once", [1, 8])
def test_on_request_a_mistake_is_a_fault_and_checks_or_folds(at_once, capsys):
    class Clumsy:
        remembers = False

        def act(self, view):
            return 1 / 0 if view.seat == view.button else "call"

        def hand_over(self, view):
            assert view.seat != view.button

    result = play_match([Clumsy(), "raise"], hands=20, at_once=at_once, on_fault="check_fold")
    clumsy, raiser = result.players
    assert (clumsy.bb_per_100, faults(clumsy)) == (-75, {"crash": 20, "illegal": 10})
    assert (faults(raiser), raiser.first_fault) == ({}, None)
    print_match(result)
    assert clumsy.first_fault in capsys.readouterr().out


def test_a_policy_is_at_fault_only_in_the_hands_that_it_fails_in():
    class FearsAces:
        def probabilities(self, observations, masks):
            assert not observations[:, 48:52].any()
            return np.eye(masks.shape[1])[np.ones(len(masks), int)]

    player = play_match([FearsAces(), "raise"], hands=200, on_fault="check_fold").players[0]
    assert 10 < player.faults["crash"] == round(200 * (1 - player.showdown)) < 60


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_a_match_that_stops_keeps_the_hands_that_were_finished(tmp_path, error):
    class Tired:
        hands = 0

        def act(self, view):
            if self.hands == 7:
                raise error("out of credit")
            return 1

        def hand_over(self, view):
            self.hands += 1

    expected = (HoldemError, "out of credit.*7 hands are kept in .*m.phhs")
    kind, words = expected if error is RuntimeError else (error, None)
    with pytest.raises(kind, match=words):
        play_match([Tired(), "call"], hands=40, record=tmp_path / "m.phhs")
    assert recorded(tmp_path / "m.phhs") == 7
    assert [path.name for path in tmp_path.iterdir()] == ["m.phhs"]


def test_it_also_keeps_those_that_overtook_a_slow_one(tmp_path):
    others_done, first_cards = threading.Event(), []

    class Spy:
        def act(self, view):
            first_cards.append(view.hole_cards)
            return 1

    class Stuck:
        hands = 0

        def act(self, view):
            if view.hole_cards == first_cards[0]:
                others_done.wait(PATIENCE)
                raise RuntimeError
            if self.hands == 5:
                others_done.set()
                release.wait(PATIENCE)
            return 1

        def hand_over(self, view):
            self.hands += 1

    play_match([Spy(), "call"], hands=4)
    release = threading.Event()
    with pytest.raises(HoldemError, match="5 hands are kept"):
        play_match([Stuck(), "call"], hands=40, at_once=2, record=tmp_path / "m.phhs")
    release.set()
    assert recorded(tmp_path / "m.phhs") == 5


def test_a_writer_that_refuses_a_hand_keeps_the_earlier_ones(tmp_path, monkeypatch):
    def write_three(writer, hand, names, write=HistoryWriter.write):
        if writer.hands == 3:
            raise HoldemError("the file is full")
        write(writer, hand, names)

    monkeypatch.setattr(HistoryWriter, "write", write_three)
    with pytest.raises(HoldemError, match=r"the file is full \(3 hands are kept"):
        play_match(["call", "call"], hands=10, record=tmp_path / "m.phhs")
    assert recorded(tmp_path / "m.phhs") == 3


def test_a_killed_command_keeps_its_hands_though_the_bot_never_answers(tmp_path):
    source = """
        import pathlib, threading, time
        class Bot:
            hands, lock = 0, threading.Lock()
            def act(self, view):
                if self.hands >= 6:
                    pathlib.Path(f"{threading.get_ident()}.stuck").touch()
                    time.sleep(3600)
                return 1
            def hand_over(self, view):
                with self.lock:
                    self.hands += 1
    """
    write(tmp_path / "bot.py", source)
    command = ["match", "bot.py:Bot", "call", "--at-once", "2", "--record", "m.phhs"]
    options = ["--fresh-deals", "--on-fault", "check_fold"]
    with subprocess.Popen([*HOLDEM, *command, *options], cwd=tmp_path) as process:
        try:
            wait_for(lambda: len(list(tmp_path.glob("*.stuck"))) == 2)
        finally:
            stop(process, signal.SIGTERM)
    assert recorded(tmp_path / "m.phhs") in (6, 7)


@pytest.mark.parametrize("fresh", [False, True])
def test_the_values_by_deal_give_the_result_and_its_interval(fresh):
    result = play_match(["equity", "random"], hands=1000, fresh_deals=fresh)
    for player in json.loads(json.dumps(result.to_dict()))["players"]:
        for kind in ("", "raw_"):
            values = np.array(player[f"{kind}by_deal"])
            assert len(values) == result.deals == (1000 if fresh else 500)
            assert values.mean() == pytest.approx(player[f"{kind}bb_per_100"])
            half = 1.964 * values.std(ddof=1) / len(values) ** 0.5
            assert half == pytest.approx(player[f"{kind}ci95"], rel=0.002)


def test_the_example_bot_plays_with_its_stand_in():
    bot = LanguageModelBot()
    assert choose_action(bot, Hand(hole_cards=[None, "8s8d"])) == RaiseTo(4)
    assert choose_action(bot, Hand(hole_cards=[None, "8s7d"])) == 1
    assert play_match([bot, "equity"], hands=32, at_once=32).players[0].showdown > 0


def test_the_example_bot_tells_its_model_why_an_answer_was_refused():
    prompts, answers = [], iter(["Action: raise to 3", "Sorry.\nAction: raise to 8", "hm", "hm"])

    async def model(prompt):
        prompts.append(prompt)
        return next(answers)

    hand = Hand(seed=0)
    assert choose_action(LanguageModelBot(model), hand) == RaiseTo(8)
    assert prompts[0].startswith(str(hand.view(1))) and "4..200" in prompts[1]
    with pytest.raises(IllegalAction):
        choose_action(LanguageModelBot(model), hand)
