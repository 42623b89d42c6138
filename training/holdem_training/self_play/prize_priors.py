"""The critic's priors in a session for prizes: what checking the hand down does to ICM values.

They are scaled to big blinds, so that the trainer's settings mean what they mean for chips. With
two players left, the scale makes them the chips themselves.
"""

from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.game.prizes import Payout, pay
from holdem_env.game.session_tables import SessionTables
from holdem_env.kernels import Record, count, has, inlined, threaded
from holdem_training.self_play.trajectory import Values


class _Work(NamedTuple):
    """By seat, for one way that a hand could end."""

    after: Array
    places: Array
    rewards: Array


@inlined
def _stake(t: Record, seat: int, called: int) -> int:
    return t.seats[seat].committed + t.seats[seat].ante + called * (seat == t.actor) * t.call_amount


@inlined
def _award(t: Record, live: int, called: int, winner: int, before: Array, after: Array) -> None:
    """The stacks if nobody bets again and one seat wins all that it can."""
    won = 0
    for seat in range(len(after)):
        lost = _stake(t, seat, called)
        lost = min(lost, _stake(t, winner, called)) if has(live, seat) else lost
        after[seat], won = before[seat] - lost, won + lost
    after[winner] += won


@threaded
def _price(
    tables: Array,
    last: Array,
    shares: Array,
    rates: Array,
    payout: Payout,
    work: _Work,
    values: Values,
) -> None:
    players = len(work.after)
    for row in range(len(tables)):
        t, seats, priors = tables[row], values.seats[row], values.priors[row]
        # A seat that has folded gains when others risk their chips, so its value is open too.
        values.live[row] = 0
        for place, seat in enumerate(seats):
            payout.before[seat] = t.seats[seat].stack + _stake(t, seat, 0)
            values.live[row] |= has(t.seated, seat) << place
            priors[0, place] = priors[1, place] = 0
        for called in range(2):
            live = t.live & ~((1 - called) << t.actor)
            total = 1.0 - (1 - called) * shares[row, t.actor]
            for winner in range(players):
                chance = shares[row, winner] / total if total > 1e-3 else 1 / count(live)
                if has(live, winner) and chance > 0:
                    _award(t, live, called, winner, payout.before, work.after)
                    pay(payout, work.after, last[row], work.places, work.rewards)
                    for place, seat in enumerate(seats):
                        priors[called, place] += chance * rates[row] * work.rewards[seat]


def price_in_prizes(tables: SessionTables, shares: Array, values: Values) -> Array:
    """Rewrites one step's values, and returns the big blinds that a unit of prize counts as.

    `shares` has each seat's share of the pot at a showdown.
    """
    rules, table, seats = tables.rules, tables.setup.table, tables.records["seats"]
    chips = (seats["stack"] + seats["committed"] + seats["ante"])[:, : table.num_players]
    left = np.count_nonzero(chips, axis=1)
    prizes = np.pad(rules.prizes, (0, table.num_players - len(rules.prizes)))
    at_stake = (np.maximum.accumulate(prizes) - np.minimum.accumulate(prizes))[left - 1]
    rates = chips.sum(axis=1) / table.big_blind / np.where(at_stake > 0, at_stake, 1)
    last = rules.is_last(tables.hand_numbers)
    after, places = np.empty((2, table.num_players), np.int64)
    work = _Work(after, places, np.empty(table.num_players))
    _price(tables.records, last, shares, rates, rules.payout(), work, values)
    # A split pot is worth half a win and half a loss only where prizes go in line with chips.
    values.exact[:, 1] &= (left == 2) & ~last
    values.exact[:] &= not table.rake
    values.bounds[:] = 0  # the prizes are paid in full, whatever is raked
    return rates
