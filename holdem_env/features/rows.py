"""Turns observations into a network's inputs, by a fixed function of the player's own view.

Saved agents depend on every number here: a change needs a new version beside the old ones. This
file holds version 1, and the folder `v2` the second.
"""

import math

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.preflop import preflop_equities
from holdem_env.features.cards import write_card_features
from holdem_env.features.reading import checked, offsets, read_action, read_cards
from holdem_env.features.slots import (
    CARD_FEATURES,
    OPPONENT_FEATURES,
    SITUATION_FEATURES,
    STREET_FEATURES,
    Opponent,
    Situation,
    Street,
)
from holdem_env.features.standing import Ranker, new_ranker
from holdem_env.features.v2.rows import features_v2
from holdem_env.features.v2.slots import FEATURE_SIZE
from holdem_env.kernels import CALLED, CHECKED, RAISED, Record, count, inlined, threaded
from holdem_env.layout import ACTION_WIDTH
from holdem_env.settings import whole_number
from holdem_env.table.config import TableConfig, TableLike

FEATURES_VERSIONS = 1, 2


def feature_size(num_players: int, version: int = 1) -> int:
    """How many numbers `features` gives for an observation at a table with this many seats."""
    if whole_number(version, 1, max(FEATURES_VERSIONS), "version") == 2:
        return FEATURE_SIZE
    opponents = OPPONENT_FEATURES * (num_players - 1) if num_players > 2 else 0
    return CARD_FEATURES + SITUATION_FEATURES + 4 * STREET_FEATURES + opponents


@inlined
def _situation(seen: Array, at: Record, players: int, out: Array) -> None:
    pot, call, stack = max(seen[at.pot], 1e-6), seen[at.to_call], seen[at.stacks]
    deepest, live, after_me, button = 0.0, 0.0, 0.0, 0
    for seat in range(players):
        if seen[at.button + seat]:
            button = seat
    for seat in range(1, players):
        if seen[at.live + seat]:
            deepest = max(deepest, seen[at.stacks + seat] + seen[at.bets + seat] - seen[at.bets])
            live += 1
            after_me += seat <= button
    behind = max(0.0, min(stack, deepest) - call)
    for street in range(4):
        out[Situation.STREET_ONE_HOT + street] = seen[at.street + street]
    out[Situation.POT] = math.log(100 * pot) / 2 - 1
    out[Situation.FACING_BET] = call > 0
    out[Situation.POT_ODDS] = 4 * call / (pot + call)
    out[Situation.BET_SIZE] = math.log1p(call / max(pot - call, 0.01)) / 2
    out[Situation.STACK_TO_POT] = math.log1p(behind / (pot + call)) / 2 - 1
    out[Situation.COMMITMENT] = (pot + call) / (pot + call + 2 * behind)
    out[Situation.MAY_RAISE] = seen[at.min_raise] > 0
    out[Situation.EFFECTIVE_STACK] = (
        math.log(min(behind + call + seen[at.committed], 4.0) + 0.01) / 2
    )
    out[Situation.LAST_TO_ACT] = after_me == 0
    out[Situation.OPPONENTS] = (live - 1) / 2
    out[Situation.SEATS_TO_BUTTON] = button / (players - 1)
    out[Situation.OPPONENTS_BEHIND] = after_me / (players - 1)


@inlined
def _opponent_start(seat: int) -> int:
    return 4 * STREET_FEATURES + OPPONENT_FEATURES * (seat - 1)


@inlined
def _betting(seen: Array, at: Record, players: int, bets: Array, out: Array) -> None:
    """Each street's betting in brief, and at a larger table each opponent's part in it."""
    pot = current_bet = 0.0
    for seat in range(players):
        bets[seat] = seen[at.blinds + seat]
        pot += bets[seat] + seen[at.antes + seat]
        current_bet = max(current_bet, bets[seat])
    now = 0
    for start in range(at.history, len(seen), ACTION_WIDTH):
        if not 0 < seen[start] <= 1:
            break
        (seat, street, kind), total = read_action(seen, start, players), seen[start + 3]
        if street != now:
            now, current_bet = street, 0.0
            for each in range(players):
                bets[each] = 0
        base, other = STREET_FEATURES * street, int(seat > 0)
        if kind == RAISED:
            size = max(0.0, total - current_bet) / max(pot + current_bet - bets[seat], 1e-6)
            out[base + Street.RAISES + other] = min(out[base + Street.RAISES + other] + 0.75, 3)
            out[base + Street.LAST_RAISE_SIZE + other] = math.log1p(size)
            out[base + Street.AGGRESSOR] = 1 - 2 * other
            current_bet = total
        elif kind == CHECKED:
            out[base + Street.CHECKED + other] = 1
        elif kind == CALLED and not out[base + Street.AGGRESSOR]:
            out[base + Street.LIMPED] = 1
        if other and players > 2 and kind >= CALLED:
            slot = Opponent.RAISES if kind == RAISED else Opponent.CALLS
            out[_opponent_start(seat) + slot] += 0.5
        pot += total - bets[seat]
        bets[seat] = total
    for seat in range(1, players if players > 2 else 0):
        base = _opponent_start(seat)
        out[base + Opponent.LIVE] = seen[at.live + seat]
        out[base + Opponent.BET] = 2 * seen[at.bets + seat] / max(seen[at.pot], 1e-6)


@threaded
def _write_features(
    observations: Array,
    starts: Array,
    board_size: int,
    preflop: Array,
    ranker: Ranker,
    bets: Array,
    out: Array,
) -> None:
    at, players = starts[0], len(bets)
    for row in range(len(observations)):
        seen, inputs = observations[row], out[row]
        hole, board = read_cards(seen, at.hole), read_cards(seen, at.flop)
        last = 0
        if seen[at.street + 2] or seen[at.street + 3]:
            turn, river = read_cards(seen, at.turn), read_cards(seen, at.river)
            board, last = board | turn | river, river or turn
        if count(hole) == 2 and count(board) <= 5:
            write_card_features(ranker, hole, board, last, board_size, preflop, inputs)
        _situation(seen, at, players, inputs[CARD_FEATURES:])
        _betting(seen, at, players, bets, inputs[CARD_FEATURES + SITUATION_FEATURES :])


def features(observations: Array, table: TableLike = "no-limit", version: int = 1) -> Array:
    """What our networks are told: a row of float32 inputs for each row of `observations`.

    They describe hand strength, draws, board texture, prices and the betting so far. They come
    from the observation alone, and stay the same under any renaming of the suits.

    Version 2, which our trainer uses, adds certain wins and ties, blockers and the sizes of earlier
    bets. It has the same inputs at any table size, while version 1 has more with each seat.

    >>> from holdem_env import Hand
    >>> seen = Hand("no-limit").observe(0)["observation"][None]
    >>> features(seen, "no-limit").shape, features(seen, "no-limit", version=2).shape
    ((1, 120), (1, 193))
    """
    config = TableConfig.load(table)
    num_players, streets = config.num_players, config.streets
    observations, size = checked(observations, num_players), feature_size(num_players, version)
    if version == 2:
        return features_v2(observations, num_players, streets)
    out = np.zeros((len(observations), size), np.float32)
    ranker, bets = new_ranker(), np.zeros(num_players)
    _write_features(
        observations,
        offsets(num_players),
        streets + 1,
        preflop_equities(streets),
        ranker,
        bets,
        out,
    )
    return out
