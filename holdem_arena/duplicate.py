"""Duplicate play: every deal is played once with each player in each seat."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from holdem_arena.players.player import Player
from holdem_arena.players.trusted import PolicyPlayer
from holdem_arena.variance.batch import LineBatch
from holdem_arena.variance.style import NUM_COUNTS
from holdem_env.arrays import Array
from holdem_env.game.actions import action_of
from holdem_env.game.hand import Hand
from holdem_env.table.config import TableConfig

Recorder: TypeAlias = Callable[[Hand, list[int]], object]  # a finished hand, and who sat where
Progress: TypeAlias = Callable[[float, float], object]  # how much is done, and of how much

# The decisions a hand that side lines may cost. Two policies that mix their choices have more
# luck to take out, and a match between them is usually a closer one.
SIDE_DECISIONS, SIDE_DECISIONS_IF_TWO_MIX = 4, 10
_BATCH_HANDS = 4096
_PILOT_HANDS = (64, 256, 512)


class Deals(NamedTuple):
    """Big blinds a hand by deal and player, and each player's counts of `variance.style`."""

    raw: Array
    corrected: Array
    counts: Array


def hands_a_deal(table: TableConfig) -> int:
    """The hands of each deal that a player is dealt into: it sits out its turn at an empty seat."""
    return sum(map(bool, table.starting_stacks))


class _Session:
    def __init__(
        self,
        players: Sequence[Player],
        table: TableConfig,
        seed: int,
        deals: range,
        record: Recorder | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.players, self.table, self.seed, self.deals = players, table, seed, deals
        self.record, self.progress = record, progress
        self.seats = np.arange(len(players))
        self.raw, self.corrected = np.zeros((2, len(deals), len(players)))
        self.counts = np.zeros((len(players), NUM_COUNTS), np.int64)
        self.hands = 0
        self.mixing: set[int] = set()

    def _deal(self, batch: LineBatch, deals: Array, rotations: Array, follow: bool) -> list[Hand]:
        """With `follow`, returns copies to play along in: the batch keeps no whole history."""
        batch.deal(self.seed, deals, rotations)
        return [batch.tables.hand(row) for row in range(len(deals) * follow)]

    def _collect(self, batch: LineBatch, deals: Array, seating: Array, hands: list[Hand]) -> None:
        places = ((deals - self.deals.start)[:, None], seating)
        np.add.at(self.raw, places, batch.payoffs)
        np.add.at(self.corrected, places, batch.totals)
        by_player = np.argsort(seating)[:, :, None]
        self.counts += np.take_along_axis(batch.counts, by_player, axis=1).sum(axis=0)
        if self.record:
            for hand, order in zip(hands, seating.tolist(), strict=True):
                self.record(hand, order)
        self.hands += len(deals)
        if self.progress:
            self.progress(self.hands, self.raw.size)

    def play_together(self, grain: float) -> int:
        """Policies play many deals at once. Returns the number of decisions on side lines."""
        count, side_decisions = len(self.players), 0
        step = min(_BATCH_HANDS // count, len(self.deals))
        batch = LineBatch(self.table, step * count, grain)
        # Each deal has its own order round the table, so nobody always sits on the same left.
        rng = np.random.default_rng([self.seed, self.deals.start % 2**63])
        for start in range(0, len(self.deals), step):
            numbers = np.array(self.deals[start : start + step])
            orders = rng.permuted(np.tile(self.seats, (len(numbers), 1)), axis=1)
            seating = orders[:, (self.seats[:, None] + self.seats) % count].reshape(-1, count)
            deals, rotations = numbers.repeat(count), np.tile(self.seats, len(numbers))
            hands = self._deal(batch, deals, rotations, follow=bool(self.record))
            while len((waiting := batch.waiting())[0]):
                rows, real_hands, seats = waiting
                whose = seating[real_hands, seats]
                for index, player in enumerate(cast(list[PolicyPlayer], self.players)):
                    if len(own := np.flatnonzero(whose == index)):
                        choice = player.choose_rows(batch.tables, rows[own], seats[own])
                        batch.advance(rows[own], *choice)
                        if np.count_nonzero(choice.chances) > len(own):
                            self.mixing.add(index)
                real = rows[rows < len(hands)]
                for row, move in zip(real.tolist(), batch.lines["move"][real], strict=True):
                    hands[row].step(action_of(move))
            self._collect(batch, deals, seating, hands)
            side_decisions += batch.side_decisions
        return side_decisions

    def play_in_turn(self) -> None:
        """Bots keep their seats through all the deals, then start afresh one seat further on."""
        batch, row = LineBatch(self.table, 1), np.zeros(1, np.int64)
        # With a player who cannot be made to forget, no deal may come twice.
        apart = 0 if all(player.forgets for player in self.players) else len(self.seats) << 32
        for rotation in self.seats:
            seating = np.roll(self.seats, -rotation)
            seated = [self.players[index] for index in seating.tolist()]
            for player in seated:
                player.start_afresh()
            for number in self.deals:
                deals = np.array([number])
                (hand,) = self._deal(
                    batch, deals + rotation * apart, np.array([rotation]), follow=True
                )
                while hand.actor is not None:
                    batch.advance(row, *seated[hand.actor].choose(hand))
                    hand.step(action_of(batch.lines["move"][0]))
                for seat, player in enumerate(seated):
                    player.hand_over(hand, seat)
                self._collect(batch, deals, seating[None], [hand])

    def result(self) -> Deals:
        unit = hands_a_deal(self.table) * self.table.big_blind
        # Rounding clears the dust of floating point from luck that cancels exactly.
        return Deals(self.raw / unit, (self.corrected / unit).round(10), self.counts)


def _find_grain(players: Sequence[Player], table: TableConfig, seed: int) -> float:
    """The grain at which side lines cost what they may, from deals that do not count."""
    grain, first = 8.0 * table.big_blind, 0
    for hands in _PILOT_HANDS:
        deals = range(first - hands // len(players), first)
        pilot = _Session(players, table, seed, deals)
        cost = pilot.play_together(grain) / hands
        budget = SIDE_DECISIONS_IF_TWO_MIX if len(pilot.mixing) > 1 else SIDE_DECISIONS
        grain *= max(cost / budget, 0.1) ** 0.8
        first = deals.start
    return grain


def play_deals(
    players: Sequence[Player],
    table: TableConfig,
    seed: int,
    deals: range,
    *,
    side_lines: bool = True,
    record: Recorder | None = None,
    progress: Progress | None = None,
) -> Deals:
    """Plays each of the numbered deals to its end from every seat."""
    session = _Session(players, table, seed, deals, record, progress)
    if all(isinstance(player, PolicyPlayer) for player in players):
        session.play_together(_find_grain(players, table, seed) if side_lines else math.inf)
    else:
        session.play_in_turn()
    return session.result()
