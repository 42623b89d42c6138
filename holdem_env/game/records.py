"""The engine's record of one hand: dealing it, and making it again from what a seat knows."""

from collections.abc import Sequence

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.notation import Cards, parse_cards, require_distinct
from holdem_env.earlier.records import RECORD_VERSION, current_records
from holdem_env.engine import single
from holdem_env.engine.state import BOARD, BURNS, TABLE, UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.game.view import View
from holdem_env.limits import UNLIMITED
from holdem_env.table.setup import Setup, seed_value

NO_CARDS = np.full(BURNS + 3, UNKNOWN, np.uint8)
blank_record = np.zeros(TABLE.itemsize, np.uint8).copy


def fixed_cards(
    players: int, hole_cards: Sequence[Cards | None] | None, board: Cards | None
) -> Array:
    """The given cards in the record's order, with UNKNOWN for those to be drawn."""
    if hole_cards is None and board is None:
        return NO_CARDS
    if hole_cards is not None and (isinstance(hole_cards, str) or len(hole_cards) != players):
        raise HoldemError(f"hole_cards must list {players} seats, with None for a random hand")
    cards = NO_CARDS.copy()
    for seat, hole in enumerate(() if hole_cards is None else hole_cards):
        if hole is not None:
            if len(pair := parse_cards(hole, allow_unknown=True)) != 2:
                raise HoldemError(f"seat {seat} needs two hole cards, not {hole!r}")
            cards[2 * seat : 2 * seat + 2] = pair
    shared = parse_cards("" if board is None else board, allow_unknown=True)
    if len(shared) > 5:
        raise HoldemError(f"a board has at most five cards, not {len(shared)}")
    cards[BOARD : BOARD + len(shared)] = shared
    require_distinct(cards.tolist())
    return cards


def dealt_record(setup: Setup, stacks: Array, cards: Array, seed: int | None, button: int) -> Array:
    """A hand after its forced bets. The button must be one of two or more seats with chips."""
    record = blank_record()
    single.begin(setup.rule_bytes, record, stacks, cards, seed_value(seed), button)
    return np.frombuffer(record, TABLE)


def public_record(record: Array) -> tuple[int, Array]:
    """A copy without the cards or anything that follows from them, and its version."""
    public = record.view(np.uint8).copy().view(TABLE)
    public["cards"] = UNKNOWN
    public["stream"] = public["random"] = public["hand_number"] = public["mucks"] = 0
    public["seats"]["reward"] = 0  # an all-in's expected value allows for the folded cards
    return RECORD_VERSION, public


def _starting_stacks(view: View) -> list[int]:
    if view.payoffs is not None:
        return [chips - net for chips, net in zip(view.stacks, view.payoffs, strict=True)]
    stacks, bets = list(view.stacks), [0] * len(view.stacks)
    for event in view.events:
        if event.seat is None:
            bets = [0] * len(bets)
        else:
            chips = event.amount - bets[event.seat] * (event.kind == "raise")
            stacks[event.seat] += chips
            bets[event.seat] += chips * (event.kind != "ante")
    return stacks


def earliest_record(view: View, setup: Setup, seed: int | None) -> Array:
    """The hand before the view's first action, or as it stands if the view is not complete.

    Only the cards that the view holds are right.
    """
    players, seats = view.table.num_players, range(view.table.num_players)
    holes = [view.hole_cards if seat == view.seat else view.shown[seat] for seat in seats]
    cards = fixed_cards(players, [hole or None for hole in holes], view.board)
    if view._record is not None:
        version, stored = view._record
        record = current_records(stored, version)
        record["cards"] = cards
        return record
    stacks = _starting_stacks(view)
    # Anyone can make a View, and the kernels trust what they are given.
    seated = [seat for seat, chips in enumerate(stacks) if chips >= 1]
    possible = len(stacks) == players and all(0 <= chips <= UNLIMITED for chips in stacks)
    if not possible or len(seated) < 2 or view.button not in seated:
        raise HoldemError("its stacks and button do not fit its table")
    record = dealt_record(setup, np.array(stacks, np.int64), cards, seed, view.button)
    if view.done:
        record["mucks"] = sum(1 << seat for seat in seats if not view.shown[seat])
    return record
