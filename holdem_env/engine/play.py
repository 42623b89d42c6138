"""The course of a hand, and the step from one hand to the next."""

from holdem_env.arrays import Array
from holdem_env.engine.betting import (
    apply_move,
    is_legal,
    next_to_act,
    offer,
    open_round,
    post_forced_bets,
)
from holdem_env.engine.bits import count, next_seat, wide
from holdem_env.engine.dealing import deal_cards
from holdem_env.engine.jit import compiled, inlined
from holdem_env.engine.pots import settle
from holdem_env.engine.state import NOBODY, Record


@inlined
def seat_players(r: Record, t: Record, stacks: Array) -> None:
    """Clears the table and gives each seat its stack. A seat without chips is left out."""
    t.seated = t.pot = t.street = t.num_actions = t.shown = 0
    for seat in range(r.num_players):
        player = t.seats[seat]
        player.stack = stacks[seat]
        player.committed = player.ante = player.blind = player.won = 0
        player.reward = 0.0
        t.seated |= (player.stack > 0) << seat
    t.live = t.active = t.seated


@compiled
def start_hand(r: Record, t: Record) -> None:
    """Posts the forced bets, and plays an endgame's opening.

    If the forced bets leave nobody a choice, one seat is offered a check.
    """
    open_round(r, t)
    last_blind = post_forced_bets(r, t)
    seat = next_to_act(r, t, last_blind)
    t.forced = seat == NOBODY
    if t.forced:
        t.actor = next_seat(t.seated, last_blind)
        t.call_amount = t.raise_min = t.raise_max = 0
        t.can_call = True
    else:
        offer(r, t, seat)
    for index in range(r.opening_length):
        if is_legal(t, r.opening[index]):
            act(r, t, r.opening[index])


@compiled
def act(r: Record, t: Record, move: int) -> None:
    """Plays a legal move and everything that follows from it, up to the next decision."""
    seat = NOBODY
    if not t.forced:
        apply_move(t, move)
        seat = next_to_act(r, t, t.actor)
        if seat == NOBODY and count(t.active) > 1 and t.street + 1 < r.streets:
            t.street += 1
            open_round(r, t)
            seat = next_seat(t.active, t.button)
    if seat == NOBODY:
        settle(r, t)
    else:
        offer(r, t, seat)


@inlined
def next_button(seated: int, button: int, big_blind_seat: int) -> int:
    button = next_seat(seated, button)
    if count(seated) == 2 and next_seat(seated, button) == big_blind_seat:
        return wide(big_blind_seat)
    return button


@inlined
def deal_hand(r: Record, t: Record) -> None:
    """Deals the table's hand number to the seated players."""
    deal_cards(r, t)
    start_hand(r, t)


@compiled
def deal_next(r: Record, t: Record, stacks: Array) -> None:
    seat_players(r, t, stacks)
    t.button = next_button(t.seated, t.button, t.big_blind_seat)
    t.hand_number += 1
    deal_hand(r, t)
