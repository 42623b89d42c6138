"""A long hand costs work in line with its actions. Work is counted, and never timed."""

import cProfile

import pytest

from holdem_arena.acpc import AcpcClient
from holdem_arena.acpc.messages import match_states
from holdem_env import Hand, RaiseTo, TableBatch, TableConfig
from holdem_env.histories import HistoryWriter, read_histories
from holdem_env.histories.acpc_notation import BettingText


class MinRaise:
    def act(self, view):
        return RaiseTo(view.legal.raise_to[0]) if view.legal.raise_to else 1


def war(actions):
    """The hand at each of about so many decisions. Its second half is on the flop."""
    hand = Hand(TableConfig(stacks=2 * actions, big_bet=2), 0)
    while not hand.done:
        yield hand
        least = (hand.legal.raise_to or (0, 0))[0]
        hand.step(RaiseTo(least) if least and (hand.street or least < actions) else 1)


def bots_look(actions, folder):
    for hand in war(actions):
        hand.view(hand.actor).observation()


def the_protocol_is_spoken(actions, folder):
    betting, client = BettingText(), AcpcClient(MinRaise(), next(war(actions)).table)
    for hand in war(actions):
        view = hand.view(0)
        (state,) = match_states(view, 0, betting, len(betting.follow(view)) - 1)
        assert (client.respond(state) is not None) == (hand.actor == 0)


def files_are_written_and_read(actions, folder):
    *_, hand = war(actions)
    for name in ("war.phh", "war.log", "war.txt"):
        with HistoryWriter(folder / name) as writer:
            writer.write(hand)
        assert [replay.payoffs for replay in read_histories(folder / name)] == [hand.payoffs]
    assert str(hand.view(0)).count("raises to") > actions - 5


def calls(work, *arguments):
    with cProfile.Profile() as profile:
        work(*arguments)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("work", [bots_look, the_protocol_is_spoken, files_are_written_and_read])
def test_three_times_the_actions_take_three_times_the_calls(work, tmp_path):
    work(10, tmp_path)  # compiles
    assert calls(work, 600, tmp_path) < 3.5 * calls(work, 200, tmp_path)


def test_a_hand_that_is_looked_at_on_the_way_tells_the_same():
    for number, hand in enumerate(war(300)):
        view = hand.view(0)
        if number % 20 == 8:
            assert view == hand.copy().view(0) and view.complete
            assert (view.observation()["observation"] == hand.observe(0)["observation"]).all()
    assert hand.events() == Hand.from_view(hand.view(0)).events()


@pytest.mark.parametrize("taken_at", [127, 128, 200])
def test_a_hand_from_a_batch_knows_whether_it_has_every_action(taken_at):
    batch = TableBatch("limit", 1, 0, max_raises="none", stacks="unlimited")
    batch.reset()
    for _ in range(taken_at):
        batch.step([2])
    hand = batch.hand(0)
    for actions in range(taken_at, 260):
        view, whole = hand.view(0), taken_at < 128 or actions == 128
        assert (view.complete, len(view.events)) == (whole, 3 + (actions if whole else 128))
        assert view.events[-1].amount == 2 + 2 * actions
        hand.step(2)
