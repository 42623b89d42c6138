"""Between policies, thousands of hands are played at once, with side lines."""

from collections.abc import Iterator, Sequence

import numpy as np

from holdem_arena.dealing.schedule import Schedule
from holdem_arena.dealing.tally import Dealt, Tally
from holdem_arena.long_hands import turns_until
from holdem_arena.players.trusted import PolicyPlayer
from holdem_arena.variance.batch import LineBatch
from holdem_env import TableConfig
from holdem_env.game.actions import action_of

# The decisions a hand that side lines may cost. Two policies that mix their choices have more
# luck to take out, and a match between them is usually a closer one.
SIDE_DECISIONS, SIDE_DECISIONS_IF_TWO_MIX = 4, 10
_BATCH_HANDS = 4096
_PILOT_HANDS = (64, 256, 512)


def _batches(schedule: Schedule, plays: range, threshold: float, follow: bool) -> Iterator[Dealt]:
    count, deals = schedule.table.num_players, schedule.deals
    step = min(_BATCH_HANDS // count, len(deals))
    batch = LineBatch(schedule.table, step * count, threshold)
    # Each deal has its own order round the table, so nobody always sits on the same left.
    rng = np.random.default_rng([schedule.seed, deals.start % 2**63])
    for start in range(0, len(deals), step):
        numbers = np.array(deals[start : start + step])
        orders = rng.permuted(np.tile(np.arange(count), (len(numbers), 1)), axis=1)
        yield Dealt(
            schedule,
            batch,
            numbers.repeat(len(plays)),
            np.tile(plays, len(numbers)),
            orders.repeat(len(plays), axis=0),
            follow,
        )


def _play_out(players: Sequence[PolicyPlayer], dealt: Dealt) -> set[int]:
    """Returns the numbers of the players that mixed their choices."""
    batch, mixing = dealt.batch, set()
    for _ in turns_until(lambda: batch.done):
        rows, real_hands, seats = batch.waiting()
        whose = dealt.seating[real_hands, seats]
        for index, player in enumerate(players):
            if len(own := np.flatnonzero(whose == index)):
                choice = player.choose_rows(batch.tables, rows[own], seats[own])
                batch.advance(rows[own], *choice)
                if np.count_nonzero(choice.chances) > len(own):
                    mixing.add(index)
        real = rows[rows < len(dealt.hands)]
        for row, move in zip(real.tolist(), batch.lines["move"][real], strict=True):
            dealt.hands[row].step(action_of(move))
    return mixing


def find_threshold(players: Sequence[PolicyPlayer], table: TableConfig, seed: int) -> float:
    """The chips in doubt from which to branch, so that side lines keep to their budget."""
    threshold, first = 8.0 * table.big_blind, 0
    for hands in _PILOT_HANDS:
        pilot = Schedule(table, seed, range(first - hands // len(players), first))
        (dealt,) = _batches(pilot, range(len(players)), threshold, follow=False)
        mixing = _play_out(players, dealt)
        budget = SIDE_DECISIONS_IF_TWO_MIX if len(mixing) > 1 else SIDE_DECISIONS
        threshold *= max(dealt.batch.side_decisions / hands / budget, 0.1) ** 0.8
        first = pilot.deals.start
    return threshold


def play_together(
    players: Sequence[PolicyPlayer], tally: Tally, plays: range, threshold: float
) -> None:
    """Deals these plays of every deal. An infinite `threshold` follows no side lines."""
    for dealt in _batches(tally.schedule, plays, threshold, follow=bool(tally.recorder)):
        _play_out(players, dealt)
        tally.add(dealt)
