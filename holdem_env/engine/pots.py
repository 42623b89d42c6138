"""Ends a hand: uncalled bets, side pots, the rake, the showdown and the rewards."""

from holdem_env.engine.bits import count, has, lowest, next_seat, wide
from holdem_env.engine.dealing import board_set, board_size, draw, hole_set
from holdem_env.engine.jit import compiled, inlined
from holdem_env.engine.ranking import card_bit
from holdem_env.engine.showdown import best_hands
from holdem_env.engine.state import NOBODY, Record
from holdem_env.engine.stream import branch
from holdem_env.limits import UNLIMITED

_NO_LEVEL = 2 * UNLIMITED  # above every stake: the last pot, which takes all the rest


@inlined
def _stake(r: Record, t: Record, seat: int) -> int:
    """What a player put in that counts toward what they can win."""
    return t.seats[seat].committed + (t.seats[seat].ante if r.ante_trimming else 0)


@inlined
def payoff(t: Record, seat: int) -> int:
    return t.seats[seat].won - t.seats[seat].committed - t.seats[seat].ante


@inlined
def _return_uncalled(r: Record, t: Record) -> None:
    largest = second = largest_live = 0
    for seat in range(r.num_players):
        stake = _stake(r, t, seat)
        largest, second = max(largest, stake), max(second, min(largest, stake))
        largest_live = max(largest_live, stake * has(t.live, seat))
    for seat in range(r.num_players):
        player = t.seats[seat]
        excess = max(0, _stake(r, t, seat) - min(second, largest_live))
        from_bets = min(excess, player.committed)
        player.committed -= from_bets
        player.ante -= excess - from_bets
        player.stack += excess
        player.bet = 0
        t.pot -= excess


@compiled
def build_pots(r: Record, t: Record) -> None:
    """Divides the pot at each live stake that can grow no more. Dead antes join the main pot."""
    capped = t.live if t.actor == NOBODY else t.live ^ t.active
    t.num_pots = 0
    contenders, floor, chips = wide(t.live), 0, t.pot
    for seat in range(r.num_players):
        chips -= _stake(r, t, seat)
    while contenders:
        level = _NO_LEVEL
        for seat in range(r.num_players):
            if has(contenders & capped, seat):
                level = min(level, _stake(r, t, seat))
        t.pot_contenders[t.num_pots] = contenders
        for seat in range(r.num_players):
            chips += max(0, min(_stake(r, t, seat), level) - floor)
            if _stake(r, t, seat) <= level and (has(capped, seat) or level == _NO_LEVEL):
                contenders &= ~(1 << seat)
        t.pot_sizes[t.num_pots] = chips
        t.num_pots += chips > 0
        floor, chips = level, 0


@inlined
def rake_on(r: Record, pot: int) -> int:
    """The house's part of a pot of matched chips, in a hand that has seen a flop."""
    if not r.rake_numerator:
        return 0
    whole, rest = divmod(pot, r.rake_denominator)  # in two parts, or the product could overflow
    return min(whole * r.rake_numerator + rest * r.rake_numerator // r.rake_denominator, r.rake_cap)


@compiled
def _part_of(rake: int, pot: int, total: int) -> int:
    """rake * pot // total by long multiplication, since the product may not fit 64 bits."""
    part = rest = 0
    for bit in range(62, -1, -1):
        carry, rest = divmod(2 * rest + pot * (rake >> bit & 1), total)
        part = 2 * part + carry
    return part


@compiled
def take_rake(t: Record, rake: int) -> None:
    """Each pot pays in proportion, rounded down, and the largest pay a chip each of the rest."""
    left, paying_more = rake, 0
    for pot in range(t.num_pots):
        left -= _part_of(rake, t.pot_sizes[pot], t.pot)
    for pot in range(t.num_pots):
        larger = 0  # of two equal pots, the earlier counts as the larger
        for other in range(t.num_pots):
            larger += t.pot_sizes[other] + (other < pot) > t.pot_sizes[pot]
        paying_more |= (larger < left) << pot
    for pot in range(t.num_pots):
        t.pot_sizes[pot] -= _part_of(rake, t.pot_sizes[pot], t.pot) + (paying_more >> pot & 1)


@inlined
def pot_winners(t: Record, contenders: int, board: int) -> int:
    """The best hands that were shown. If all of a pot's contenders muck, they split it."""
    shown = contenders & t.shown
    return best_hands(t.cards, shown, board) if shown else wide(contenders)


@compiled
def _award(r: Record, t: Record, board: int) -> None:
    """Sets what each seat wins on this board."""
    for seat in range(r.num_players):
        t.seats[seat].won = 0
    for pot in range(t.num_pots):
        chips, winners = t.pot_sizes[pot], pot_winners(t, t.pot_contenders[pot], board)
        if count(winners) == 1:
            t.seats[lowest(winners)].won += chips
            continue
        share, odd_chips = divmod(chips, count(winners))
        seat = wide(t.button)
        for place in range(count(winners)):
            seat = next_seat(winners, seat)
            t.seats[seat].won += share + (place < odd_chips)


@compiled
def _expected_rewards(r: Record, t: Record, known: int, missing: int) -> None:
    """Averages the payoffs over the boards to come: every river, or sampled boards."""
    board = board_set(t, known)
    used = board | r.barred
    for seat in range(r.num_players):
        used |= hole_set(t, seat) * has(t.seated, seat)
    t.random = branch(t.random, -1)
    boards = 0
    for trial in range(52 if missing == 1 else r.ev_samples):
        rest = 0
        for _ in range(missing):
            rest |= card_bit(trial if missing == 1 else draw(t, used | rest))
        if not rest & used:
            _award(r, t, board | rest)
            boards += 1
            for seat in range(r.num_players):
                t.seats[seat].reward += payoff(t, seat)
    for seat in range(r.num_players):
        t.seats[seat].reward /= boards * float(r.reward_unit)


@compiled
def settle(r: Record, t: Record) -> None:
    t.actor = NOBODY
    _return_uncalled(r, t)
    missing = 0
    if count(t.live) == 1:
        t.seats[lowest(t.live)].won = t.pot - (rake_on(r, t.pot) if t.street else 0)
    else:
        known, final = board_size(t.street), board_size(r.streets - 1)
        missing = final - known if r.ev_samples else 0
        t.street = r.streets - 1
        t.shown = t.live & ~t.mucks
        build_pots(r, t)
        if r.rake_numerator:
            take_rake(t, rake_on(r, t.pot))
        if missing:
            _expected_rewards(r, t, known, missing)
        _award(r, t, board_set(t, final))
    for seat in range(r.num_players):
        t.seats[seat].stack += t.seats[seat].won
        if not missing:
            t.seats[seat].reward = payoff(t, seat) / r.reward_unit
    t.call_amount = t.raise_min = t.raise_max = 0
    t.can_call = t.forced = False


@compiled
def first_to_show(t: Record) -> int:
    return t.aggressor if t.aggressor != NOBODY else next_seat(t.live, t.button)
