"""With a bot or a guarded player at the table, each hand is played by itself."""

import contextlib
import threading
from collections.abc import Sequence

import numpy as np

from holdem_arena.dealing.ranges import RangeHand, open_ranges
from holdem_arena.dealing.tally import Dealt, Tally
from holdem_arena.long_hands import turns_until, within_protocol
from holdem_arena.players.player import Player
from holdem_arena.players.trusted import PolicyPlayer
from holdem_arena.variance.batch import LineBatch
from holdem_arena.workers.threads import work_in_threads
from holdem_env.game.actions import action_of


def play_in_turn(players: Sequence[Player], tally: Tally, plays: range, at_once: int) -> None:
    """Deals these plays of each deal in turn, with `at_once` hands under way.

    Players keep their order round the table.
    """
    schedule, stop = tally.schedule, threading.Event()
    row, order = np.zeros(1, np.int64), np.arange(len(players))[None]
    # Only bots are asked from several threads at once: a policy need not be safe in them.
    lock, no_lock = threading.Lock(), contextlib.nullcontext()
    opened = [] if schedule.table.endgame else open_ranges(players, tally.unsteady)

    def play_hand(number: int) -> Dealt | None:
        deal, play = divmod(number, len(plays))
        batch, deals = LineBatch(schedule.table, 1), np.array([schedule.deals[deal]])
        dealt = Dealt(schedule, batch, deals, np.array([plays[play]]), order, follow=True)
        (hand,), seated = dealt.hands, [players[index] for index in dealt.seating[0].tolist()]
        stream = int(batch.lines["random"][0])
        ranges = RangeHand(hand, seated, opened, stream) if opened and not hand.done else None
        for _ in turns_until(lambda: hand.done):
            if stop.is_set():  # a decision may cost money
                return None
            seat = hand.actor
            assert seat is not None
            with lock if isinstance(seated[seat], PolicyPlayer) else no_lock:
                choice = ranges.choose(seat) if ranges else seated[seat].choose(hand)
            choice = within_protocol(choice, hand, seated)
            batch.advance(row, *(ranges.own_row(seat, choice) if ranges else choice))
            if ranges:
                ranges.step(choice, batch.lines["move"][0])
            else:
                hand.step(action_of(batch.lines["move"][0]))
        if ranges:
            batch.totals[0], dealt.luck = ranges.result(), 0.0
        for seat, player in enumerate(seated):
            player.hand_over(hand, seat)
        return dealt

    count = len(plays) * len(schedule.deals)
    work_in_threads(play_hand, count, at_once, stop, take=tally.add, salvage=tally.record)
