"""Forced bets, whose turn it is, what is legal, and what an action does to the chips."""

from holdem_env.engine.bits import count, has, next_seat, select, wide
from holdem_env.engine.jit import compiled, inlined
from holdem_env.engine.state import (
    CALL,
    CALLED,
    CHECKED,
    FIXED_LIMIT,
    FOLD,
    FOLDED,
    LOG_SIZE,
    LOGGED_TOTAL,
    NOBODY,
    POT_LIMIT,
    RAISED,
    Record,
)


@inlined
def _take(t: Record, seat: int, chips: int) -> int:
    """Moves chips from a stack to the pot, as many as it has, and returns how many."""
    player = t.seats[seat]
    chips = min(chips, player.stack)
    player.stack -= chips
    t.pot += chips
    t.active &= ~((player.stack == 0) << seat)
    return chips


@inlined
def _bet(t: Record, seat: int, chips: int) -> None:
    chips = _take(t, seat, chips)
    t.seats[seat].bet += chips
    t.seats[seat].committed += chips


@inlined
def open_round(r: Record, t: Record) -> None:
    for seat in range(r.num_players):
        t.seats[seat].bet = 0
    t.current_bet = t.raises = t.acted = 0
    t.full_raise = r.bet_sizes[t.street]
    t.waiting = t.active
    t.aggressor = NOBODY


@compiled
def _post_antes(r: Record, t: Record, seat: int) -> None:
    largest = second = 0
    for position in range(count(t.seated)):
        ante = min(r.antes[position], t.seats[seat].stack)
        largest, second = max(largest, ante), max(second, min(largest, ante))
        t.seats[seat].ante = ante
        seat = next_seat(t.seated, seat)
    for _ in range(count(t.seated)):
        # An ante that counts as a stake is, like a bet, taken only as far as another matches it.
        ante = min(t.seats[seat].ante, second if r.ante_trimming else largest)
        t.seats[seat].ante = _take(t, seat, ante)
        seat = next_seat(t.seated, seat)


@inlined
def post_forced_bets(r: Record, t: Record) -> int:
    """Posts antes, blinds and straddles, and returns the seat after which the action opens."""
    players = count(t.seated)
    small_blind = wide(t.button) if players == 2 else next_seat(t.seated, t.button)
    t.big_blind_seat = next_seat(t.seated, small_blind)
    antes = 0
    for position in range(players):
        antes |= r.antes[position]
    if antes:
        _post_antes(r, t, small_blind)
    seat = last = small_blind
    for position in range(players):
        if r.blinds[position]:
            _bet(t, seat, r.blinds[position])
            t.seats[seat].blind = t.seats[seat].bet
            t.current_bet = max(t.current_bet, r.blinds[position])
            last = seat
        seat = next_seat(t.seated, seat)
    t.waiting = t.active
    return last


@inlined
def next_to_act(r: Record, t: Record, after: int) -> int:
    """Who acts next in this betting round, or NOBODY when it is over."""
    if not t.waiting:
        return NOBODY
    seat = next_seat(t.waiting, after)
    if t.active != 1 << seat:
        return seat
    # The last player with chips is asked only about a bet that is really there.
    for other in range(r.num_players):
        if has(t.live, other) and t.seats[other].bet > t.seats[seat].bet:
            return seat
    # Only a raise of `recorded.dealers_step` can bring the current bet below a player's own.
    return seat if t.seats[seat].bet > t.current_bet else NOBODY


@inlined
def _may_raise(r: Record, t: Record, seat: int) -> bool:
    owed, deep = t.current_bet - t.seats[seat].bet, 0
    for other in range(r.num_players):
        deep |= (t.seats[other].stack + t.seats[other].bet > t.current_bet) << other
    answerable = deep & t.active & ~(1 << seat) != 0
    reopened = (has(t.acted, seat) == 0) | (owed >= t.full_raise)
    return (t.seats[seat].stack > owed) & (t.raises < r.caps[t.street]) & reopened & answerable


@inlined
def pot_after_call(t: Record) -> int:
    """The size of a pot-size raise by the actor."""
    return t.pot + t.call_amount


@inlined
def offer(r: Record, t: Record, seat: int) -> None:
    """Gives `seat` the turn and records what it may do."""
    player = t.seats[seat]
    t.actor = seat
    t.call_amount = min(t.current_bet - player.bet, player.stack)
    least, most = t.current_bet + t.full_raise, player.stack + player.bet
    if r.betting == FIXED_LIMIT:
        most = min(most, least)
    elif r.betting == POT_LIMIT:
        most = min(most, max(least, t.current_bet + pot_after_call(t)))
    t.raise_max = select(_may_raise(r, t, seat), most, 0)
    t.raise_min = min(least, t.raise_max)
    limp = (t.street == 0) & (t.raises == 0) & (t.call_amount > 0) & (t.raise_min > 0)
    t.can_call = r.allow_limp | (not limp)


@inlined
def is_legal(t: Record, move: int) -> bool:
    if t.actor == NOBODY:
        return False
    if move == FOLD:
        return t.call_amount > 0
    if move == CALL:
        return t.can_call
    return move > 0 and t.raise_min <= move <= t.raise_max


@inlined
def check_or_fold(t: Record) -> int:
    """The move that stands in for an illegal or missing one."""
    return FOLD if t.call_amount else CALL


@inlined
def apply_move(t: Record, move: int) -> None:
    seat, raised, folded = t.actor & 15, move > 0, move == FOLD
    kind = select(
        raised, RAISED, select(folded, FOLDED, select(t.call_amount > 0, CALLED, CHECKED))
    )
    _bet(t, seat, select(raised, move - t.seats[seat].bet, select(folded, 0, t.call_amount)))
    t.live &= ~(folded << seat)
    t.active &= ~(folded << seat)
    t.full_raise = max(t.full_raise, move - t.current_bet)
    t.current_bet = select(raised, move, t.current_bet)
    t.raises += raised
    t.aggressor = select(raised, seat, t.aggressor)
    t.waiting = select(raised, t.active, t.waiting) & ~(1 << seat)
    t.acted |= 1 << seat
    t.log[t.num_actions % LOG_SIZE] = t.seats[seat].bet << 8 | seat << 4 | t.street << 2 | kind
    t.num_actions += 1


@inlined
def logged(t: Record, index: int) -> tuple[int, int, int, int]:
    """The seat, street, kind and street total of one of the last LOG_SIZE actions."""
    entry = t.log[index & (LOG_SIZE - 1)]
    return entry >> 4 & 15, entry >> 2 & 3, entry & 3, entry >> 8 & LOGGED_TOTAL
