"""Tally: adds finished hands up by deal and player."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from holdem_arena.dealing.schedule import Schedule, hands_a_deal
from holdem_arena.variance.batch import LineBatch
from holdem_arena.variance.style import NUM_COUNTS
from holdem_env import Hand
from holdem_env.arrays import Array

Recorder: TypeAlias = Callable[[Hand, list[int]], object]  # a finished hand, and who sat where
Progress: TypeAlias = Callable[[float, float], object]  # how much is done, and of how much


class Values(NamedTuple):
    """Big blinds a hand by deal and player: as they were won, and with the luck taken out."""

    raw: Array
    corrected: Array


class Deals(NamedTuple):
    """What the players won, and how."""

    raw: Array  # big blinds a hand, by deal and player
    corrected: Array  # the same with the luck taken out
    counts: Array  # each player's of `variance.style`
    hands: int  # that the counts are from
    fresh: bool  # whether each hand had cards of its own, and so has a row of its own
    first_plays: Values | None  # from each deal's first hand, if users' code met it again
    unsteady: list[int]  # the players that failed the spot check of policies


class Dealt:
    """Hands of a schedule in a batch. With `follow`, `hands` has copies to play along in.

    The batch itself keeps no whole history.
    """

    def __init__(
        self,
        schedule: Schedule,
        batch: LineBatch,
        deals: Array,
        plays: Array,
        orders: Array,
        follow: bool,
    ) -> None:
        self.batch, self.deals, self.plays = batch, deals, plays
        rotations, seats = schedule.rotations(deals, plays), orders.shape[1]
        places = (rotations[:, None] + np.arange(seats)) % seats
        self.seating = np.take_along_axis(orders, places, axis=1)  # the player, by hand and seat
        batch.deal(schedule.seed, schedule.cards(deals, rotations), rotations)
        # Over all the plays of the same cards, this luck cancels by itself.
        self.luck = batch.hole_card_luck() if schedule.fresh or schedule.watched else 0.0
        self.hands = [batch.tables.hand(row) for row in range(len(deals) * follow)]
        self.recorded = 0  # how many of them


class Tally:
    """A match so far. `counts` are each player's of `variance.style`."""

    def __init__(
        self,
        schedule: Schedule,
        unsteady: list[int],
        record: Recorder | None,
        progress: Progress | None,
    ) -> None:
        self.unsteady = unsteady
        self.schedule, self.recorder, self._progress = schedule, record, progress
        deals, players = len(schedule.deals), schedule.table.num_players
        self.hands, self._total = 0, deals * players
        self._chips = Values(*np.zeros((2, self._total if schedule.fresh else deals, players)))
        self._first = Values(*np.zeros((2, deals * schedule.watched, players)))
        self.counts = np.zeros((players, NUM_COUNTS), np.int64)

    def record(self, dealt: Dealt) -> None:
        """Gives the recorder, if there is one, those of these finished hands that it lacks."""
        while self.recorder and dealt.recorded < len(dealt.hands):
            self.recorder(dealt.hands[dealt.recorded], dealt.seating[dealt.recorded].tolist())
            dealt.recorded += 1

    def add(self, dealt: Dealt) -> None:
        """Counts and records finished hands."""
        batch, rows = dealt.batch, dealt.deals - self.schedule.deals.start
        payoffs, totals = batch.payoffs, batch.totals
        if self.schedule.fresh:
            rows, totals = self.hands + np.arange(len(rows)), totals - dealt.luck
        places = (rows[:, None], dealt.seating)
        np.add.at(self._chips.raw, places, payoffs)
        np.add.at(self._chips.corrected, places, totals)
        if self.schedule.watched and not dealt.plays.any():
            self._first.raw[places], self._first.corrected[places] = payoffs, totals - dealt.luck
        by_player = np.argsort(dealt.seating)[:, :, None]
        self.counts += np.take_along_axis(batch.counts, by_player, axis=1).sum(axis=0)
        self.hands += len(rows)
        self.record(dealt)
        if self._progress:
            self._progress(self.hands, self._total)

    def _in_big_blinds(self, chips: Values, one_hand_a_row: bool) -> Values:
        table = self.schedule.table
        unit = hands_a_deal(table) * table.big_blind / (table.num_players if one_hand_a_row else 1)
        # Rounding clears the dust of floating point from luck that cancels exactly.
        return Values(chips.raw / unit, (chips.corrected / unit).round(10))

    @property
    def played(self) -> Deals:
        """The hands so far. Its rows are those that give each player each seat alike."""
        schedule, players = self.schedule, self.schedule.table.num_players
        fresh, whole = schedule.fresh, self.hands // players
        chips, rows, first = self._chips, whole * players if fresh else whole, None
        if schedule.watched and self.hands == self._total:
            first = self._in_big_blinds(self._first, True)
        elif schedule.watched:  # it stopped early, and only the first plays are comparable
            chips, rows, fresh = self._first, min(self.hands, len(schedule.deals)), True
            if rows < len(schedule.deals) and len(set(schedule.table.starting_stacks)) > 1:
                rows = 0  # the players have not yet had the unlike seats alike
        values = self._in_big_blinds(Values(*(each[:rows] for each in chips)), fresh)
        return Deals(*values, self.counts, self.hands, fresh, first, self.unsteady)
