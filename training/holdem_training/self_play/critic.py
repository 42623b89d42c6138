"""What the critic is told beyond the actor's view. None of it reaches a policy.

The critic values each action for each seat, as a correction to the `prior`: what the seat would
win if the hand were checked down after a fold or a call. The actor comes first, and the other
seats follow clockwise.

Version 2 of the features says nothing of single seats. There the critic gets each opponent's chips
as well, and those still in the hand come first, so that a pot looks the same at any table size.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_INDEX
from holdem_env.cards.preflop import preflop_equities, preflop_matchups
from holdem_env.features.cards import write_card_features
from holdem_env.features.rows import feature_size
from holdem_env.features.slots import CARD_FEATURES, STRENGTH_RAMPS, Card
from holdem_env.features.standing import Ranker, new_ranker
from holdem_env.game.check_down import add_check_down
from holdem_env.game.tables import Tables
from holdem_env.kernels import (
    BOARD,
    Record,
    add_shares,
    board_set,
    board_size,
    card_bit,
    compiled,
    count,
    has,
    hole_set,
    inlined,
    lowest,
    pot_after_call,
    raise_amount,
    rake_on,
    threaded,
)
from holdem_env.limits import MAX_PLAYERS
from holdem_env.table.config import TableConfig
from holdem_training.self_play.trajectory import Values

# What the critic is told of each opponent's cards: the features that sum a hand up.
_SEAT_SLOTS = np.r_[: Card.LOW_CARD, Card.RAMPS : Card.RAMPS + STRENGTH_RAMPS]
_SEAT_FEATURES = len(_SEAT_SLOTS)
_CHIP_FEATURES = 4
_BOARDS = 32

# What holds for a table until the street changes or somebody folds or goes all-in.
_MEMO = np.dtype(
    [
        ("moment", "i8"),
        ("random", "i8"),  # not first, or Numba would take this for a kind of STREAM and warn
        ("active", "i8"),
        ("shares", "f4", MAX_PLAYERS),
        ("ahead", "f4", MAX_PLAYERS),
        ("cards", "f4", (MAX_PLAYERS, _SEAT_FEATURES)),
    ],
    align=True,
)


class _Work(NamedTuple):
    """Tables to look things up in, and room to work."""

    matchups: Array
    preflop: Array
    ranker: Ranker
    spare: Array
    memos: Array


def _packed(num_players: int, features_version: int) -> bool:
    return num_players > 2 and features_version > 1


def _hidden_size(num_players: int, packed: bool) -> int:
    return 2 * num_players + (_SEAT_FEATURES + _CHIP_FEATURES * packed) * (num_players - 1)


def critic_size(table: TableConfig, features_version: int, roles: int = 0) -> int:
    """The critic's inputs: the actor's features, who sits at the table, and the hidden cards."""
    players = table.num_players
    hidden = _hidden_size(players, _packed(players, features_version))
    return feature_size(players, features_version) + roles + hidden


@inlined
def _holding(t: Record, seat: int) -> int:
    return HOLDING_INDEX[t.cards[2 * seat], t.cards[2 * seat + 1]]


@compiled
def _estimate_shares(r: Record, t: Record, matchups: Array, memo: Record) -> None:
    for seat in range(r.num_players):
        memo.shares[seat] = memo.ahead[seat] = 0
    add_shares(t.cards, t.live, board_set(t, board_size(t.street)), 1.0, memo.ahead)
    if board_size(r.streets - 1) - board_size(t.street) == 5 and count(t.live) == 2:
        first, second = lowest(t.live), lowest(t.live & t.live - 1)
        memo.shares[first] = matchups[_holding(t, first), _holding(t, second)]
        memo.shares[second] = 1 - memo.shares[first]
    else:
        boards = _BOARDS if t.live == t.active else 4 * _BOARDS
        add_check_down(r, t, t.street, t.live, 1.0, boards, memo, memo.shares)


@compiled
def _describe_cards(
    r: Record, t: Record, ranker: Ranker, preflop: Array, spare: Array, memo: Record
) -> None:
    board, full = board_set(t, board_size(t.street)), board_size(r.streets - 1)
    last = card_bit(t.cards[BOARD + 1 + t.street]) if t.street > 1 else 0
    for seat in range(r.num_players):
        if has(t.live, seat):
            for index in range(CARD_FEATURES):
                spare[index] = 0
            write_card_features(ranker, hole_set(t, seat), board, last, full, preflop, spare)
            for index in range(_SEAT_FEATURES):
                memo.cards[seat, index] = spare[_SEAT_SLOTS[index]]


@inlined
def _ends_hand(r: Record, t: Record) -> tuple[bool, bool]:
    """Whether the prior is exact for a fold, and for a call: two players, one pot, no more play."""
    if count(t.live) > 2 or t.forced:
        return False, False
    own, other = t.seats[t.actor], t.seats[lowest(t.live ^ 1 << t.actor)]
    level = own.committed + t.call_amount == other.committed and own.ante == other.ante == 0
    last = t.street + 1 == r.streets or other.stack == 0 or own.stack == t.call_amount
    return level or t.live == t.active, level and last and t.waiting == 1 << t.actor


@inlined
def _rake_after_fold(r: Record, t: Record) -> int:
    """Of a hand that the fold ends, or else of one that is checked down."""
    if count(t.live) > 2:
        return rake_on(r, t.pot)
    other, matched = lowest(t.live ^ 1 << t.actor), 0
    for seat in range(r.num_players):
        matched = max(matched, t.seats[seat].committed * (seat != other))
    return rake_on(r, t.pot - max(0, t.seats[other].committed - matched)) if t.street else 0


@inlined
def _most_rake(r: Record, t: Record) -> int:
    chips = t.pot
    for seat in range(r.num_players):
        chips += t.seats[seat].stack * has(t.live, seat)
    return rake_on(r, chips)


@inlined
def _order_seats(t: Record, packed: bool, seats: Array) -> None:
    players, front = len(seats), 0
    back = count(t.live) if packed else players
    for step in range(players):
        seat = (t.actor + step) % players
        if packed and not has(t.live, seat):
            seats[back], back = seat, back + 1
        else:
            seats[front], front = seat, front + 1


@inlined
def _describe_chips(t: Record, seat: int, out: Array) -> None:
    player, live = t.seats[seat], has(t.live, seat)
    out[0] = live * 2 * player.bet / t.pot
    out[1] = live * math.log1p(min(player.stack, 1000 * t.pot) / t.pot) / 2
    out[2] = has(t.waiting, seat)
    out[3] = live * (seat == t.aggressor)


@threaded
def _write_hidden(
    rules: Array,
    tables: Array,
    sizes: Array,
    packed: bool,
    work: _Work,
    inputs: Array,
    values: Values,
) -> None:
    matchups, preflop, ranker, spare, memos = work
    seats, _, priors, scales, exact, live_places, bounds = values
    r = rules[0]
    players, unit = np.int64(r.num_players), 1 / r.big_blind
    for row in range(len(tables)):
        t, memo, out = tables[row], memos[row], inputs[row]
        moment = 4 * t.hand_number + t.street + 1
        if memo.moment != moment:
            _describe_cards(r, t, ranker, preflop, spare, memo)
        if memo.moment != moment or memo.active != t.active:
            _estimate_shares(r, t, matchups, memo)
        memo.moment, memo.active = moment, t.active

        pot, others = pot_after_call(t), 1 - memo.shares[t.actor]
        folded_pot, called_pot = t.pot - _rake_after_fold(r, t), pot - rake_on(r, pot)
        # Later play may cost the table more rake than the priors take, or none at all.
        bounds[row, 0], bounds[row, 1] = -_most_rake(r, t) * unit, (pot - called_pot) * unit
        at = len(out) - 2 * players - (_SEAT_FEATURES + packed * _CHIP_FEATURES) * (players - 1)
        live_places[row] = 0
        _order_seats(t, packed, seats[row])
        for place in range(players):
            seat = seats[row, place]
            share, live = memo.shares[seat], has(t.live, seat)
            live_places[row] |= live << place
            paid = t.seats[seat].committed + t.seats[seat].ante
            after_fold = share / others if others > 1e-3 else live / (count(t.live) - 1)
            priors[row, 0, place] = ((after_fold * folded_pot if place else 0.0) - paid) * unit
            priors[row, 1, place] = (
                share * called_pot - paid - (0 if place else t.call_amount)
            ) * unit
            out[at], out[at + 1] = (3 * share - 1.5) * live, memo.ahead[seat]
            at += 2
            for index in range(_SEAT_FEATURES if place else 0):
                out[at] = memo.cards[seat, index] * live
                at += 1
            if packed and place:
                _describe_chips(t, seat, out[at:])
                at += _CHIP_FEATURES

        exact[row, 0], exact[row, 1] = _ends_hand(r, t)

        # A larger raise is called less often, so its outcomes spread only as the root of its size.
        scales[row, 0] = scales[row, 1] = pot * unit
        for index in range(len(sizes)):
            extra = min(max(0, raise_amount(t, sizes[index]) - t.current_bet), 1000.0 * pot)
            scales[row, 2 + index] = math.sqrt(pot * (pot + 2.0 * extra)) * unit


@cache
def _matchups() -> Array:
    return preflop_matchups().astype(np.float32)


class CriticInputs:
    """Tells the critic of a shard's tables, hidden cards included."""

    def __init__(self, tables: Tables, features_version: int, rng: np.random.Generator) -> None:
        self._tables = tables
        self._packed = _packed(tables.setup.table.num_players, features_version)
        memos = np.zeros(len(tables.records), _MEMO)
        memos["random"] = rng.integers(2**63, size=len(memos))
        preflop = preflop_equities(tables.setup.table.streets)
        room = new_ranker(), np.zeros(CARD_FEATURES, np.float32)
        self._work = _Work(_matchups(), preflop, *room, memos)

    @property
    def shares(self) -> Array:
        """By table and seat, the share of the pot at a showdown, as of the last `write`."""
        return self._work.memos["shares"]

    def write(self, features: Array, inputs: Array, values: Values) -> Array:
        """Fills one step's inputs, and all of its values but the corrections.

        Returns the columns of the inputs that are left for saying who sits at each table.
        """
        setup, known = self._tables.setup, features.shape[1]
        inputs[:, :known] = features
        _write_hidden(
            setup.rules, self._tables.records, setup.sizes, self._packed, self._work, inputs, values
        )
        return inputs[:, known : -_hidden_size(setup.table.num_players, self._packed)]
