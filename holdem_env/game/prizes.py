"""Places, prizes and their ICM value, as kernels. Every array is by seat unless it says otherwise.

The Independent Chip Model (Harville, 1973) prices stacks: a player takes the best place that is
left with a chance in proportion to their chips, and a stack is worth the prize to be expected.
"""

from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.kernels import compiled, count, has, inlined, threaded
from holdem_env.limits import MOST_FINITE, UNLIMITED


class Payout(NamedTuple):
    """How a session pays, and room to work that out. Each thread needs its own."""

    prizes: Array  # by place, from the first
    icm: bool
    before: Array  # chips
    chances: Array  # for each set of seats, that they take the best places

    @classmethod
    def of(cls, prizes: tuple[float, ...], icm: bool, players: int) -> "Payout":
        room = np.empty(players, np.int64), np.empty(1 << players)
        return cls(np.array(prizes, float), icm, *room)


class Closed(NamedTuple):
    """What finished hands mean for their sessions, a line for each."""

    stacks: Array  # for the next hand
    rewards: Array
    places: Array  # of the seats whose place this hand decided, and else 0
    over: Array  # by line: the session has ended
    truncated: Array  # by line: it ran out of hands, and those with chips have no place


@inlined
def _place(before: Array, after: Array, final: bool, places: Array) -> None:
    """Those who bust go by their chips before the hand, and after a `final` one the rest by theirs.

    Equal stacks share the higher place.
    """
    left = 0
    for chips in after:
        left += chips > 0
    for seat in range(len(after)):
        places[seat] = 0
        if before[seat] and (not after[seat] or final or left == 1):
            places[seat] = 1
            for other in range(len(after)):
                level = after[other] == after[seat] == 0
                places[seat] += (
                    before[other] > before[seat] if level else after[other] > after[seat]
                )


@inlined
def _add_prizes(places: Array, prizes: Array, values: Array) -> None:
    """Tied players share the prizes of the places that they span."""
    for seat, place in enumerate(places):
        tied = 0
        for other in places:
            tied += other == place
        for index in range(place - 1, min(place - 1 + tied, len(prizes)) if place else -1):
            values[seat] += prizes[index] / tied


@threaded
def add_prizes_by_game(places: Array, prizes: Array, values: Array) -> None:
    """The same for `places` and `values` with a line for each game."""
    for game in range(len(places)):
        _add_prizes(places[game], prizes, values[game])


@compiled
def _add_icm(stacks: Array, prizes: Array, sign: float, chances: Array, values: Array) -> None:
    alive = 0
    for seat, chips in enumerate(stacks):
        alive |= (chips > 0) << seat
    chances[0] = 1.0
    for placed in range(1, alive + 1):  # a set comes after all its subsets
        if placed & ~alive or count(placed) > len(prizes):
            continue
        rest, chances[placed] = 0, 0.0
        for seat, chips in enumerate(stacks):
            rest += 0 if has(placed, seat) else chips
        for seat, chips in enumerate(stacks):
            if has(placed, seat):  # as the last of them
                chance = chances[placed ^ 1 << seat] * chips / (rest + chips)
                chances[placed] += chance
                values[seat] += sign * chance * prizes[count(placed) - 1]


@compiled
def pay(payout: Payout, after: Array, final: bool, places: Array, rewards: Array) -> None:
    """The places and the rewards of a hand that turns the chips `payout.before` into `after`."""
    _place(payout.before, after, final, places)
    playing_on = False
    for seat in range(len(after)):
        rewards[seat] = 0
        playing_on |= after[seat] > 0 and not places[seat]
    _add_prizes(places, payout.prizes, rewards)
    if payout.icm:
        _add_icm(payout.before, payout.prizes, -1.0, payout.chances, rewards)
        if playing_on:
            _add_icm(after, payout.prizes, 1.0, payout.chances, rewards)


@threaded
def close_hands(tables: Array, rows: Array, last: Array, payout: Payout, out: Closed) -> None:
    """`last` says of each line whether its session has no hand left to deal."""
    for line, row in enumerate(rows):
        seats, after, left = tables[row].seats, out.stacks[line], 0
        for seat in range(len(after)):
            player = seats[seat]
            payout.before[seat] = player.stack - player.won + player.committed + player.ante
            # What is won from an unlimited stack could else grow until it overflows.
            endless = max(payout.before[seat], player.stack) >= MOST_FINITE
            after[seat] = UNLIMITED if endless else player.stack
            left += after[seat] > 0
        for_prizes = len(payout.prizes) > 0
        pay(payout, after, last[line] and for_prizes, out.places[line], out.rewards[line])
        for seat in range(0 if for_prizes else len(after)):
            out.rewards[line, seat] = seats[seat].reward
        out.over[line] = last[line] or left < 2
        out.truncated[line] = last[line] and left > 1 and not for_prizes
