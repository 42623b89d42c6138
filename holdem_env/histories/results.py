"""Compares a played hand with its recorded result."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from holdem_env.game.hand import Hand
from holdem_env.histories.awards import by_seat, divided, main_pot_first
from holdem_env.histories.script import Chips, Mismatch, Script
from holdem_env.histories.showdown import Showdown

# The competition's dealer prints a third of a chip to six places.
_ROUNDING = Fraction(1, 100_000)
_MOST_RAKE = Fraction(1, 10)  # of the pot, where a file does not state its rake


def _pots(hand: Hand, merged: bool) -> list[tuple[int, tuple[int, ...]]]:
    """Each pot's size and winners. `merged` joins those that only beaten hands told apart."""
    won, sizes = hand._by_seat("won"), Counter[int]()
    for pot in hand.pots:
        seats = [seat for seat in pot.contenders if won[seat] or not merged] or pot.contenders
        sizes[sum(1 << seat for seat in seats)] += pot.amount
    return [(size, hand._winners(seats)) for seats, size in sizes.items()]


def _fair_winnings(hand: Hand, script: Script) -> Iterator[Sequence[Chips]]:
    """The engine's, then those under the other ways of placing a rake or a tied pot's odd chips."""
    yield hand._by_seat("won")
    if hand.rake:  # a file does not say which version wrote it
        yield by_seat(hand, main_pot_first(hand))
    elif hand._live.bit_count() > 1 and any(len(pot.winners) > 1 for pot in hand.pots):
        cent = min(Fraction(1, 100) / Fraction(script.chip), 1)
        for pots in (_pots(hand, merged) for merged in (False, True)):
            for unit, all_to_first in product(dict.fromkeys((0, 1, cent)), (False, True)):
                yield by_seat(hand, [divided(*pot, unit, all_to_first) for pot in pots])


def _agree(ours: Sequence[Chips], recorded: Sequence[Chips | None]) -> bool:
    return ours == recorded or all(
        theirs is None or own == theirs or (own % 1 != 0 and -_ROUNDING < own - theirs < _ROUNDING)
        for own, theirs in zip(ours, recorded, strict=True)
    )


def _amounts(script: Script, amounts: Sequence[Chips | None]) -> str:
    told = (
        f"{script.label(seat)} {'?' if chips is None else script.money(chips)}"
        for seat, chips in enumerate(amounts)
        if chips != 0
    )
    return f"[{', '.join(told) or 'all 0'}]"


def _whole(amounts: Sequence[Chips]) -> list[int]:
    """Whole chips with the same sum. The odd ones go to the first seats that had a fraction."""
    chips = [math.floor(amount) for amount in amounts]
    split = [seat for seat, amount in enumerate(amounts) if amount != chips[seat]]
    for seat in split[: round(sum(amounts)) - sum(chips)]:
        chips[seat] += 1
    return chips


def _most_rake(hand: Hand, script: Script) -> Chips:
    """The stated rake, or else the most that chips missing from a result are taken for one."""
    if script.rake is not None:
        return script.rake
    share = round(hand.pot * _MOST_RAKE)
    if script.winnings is None:
        return share if hand.street else 0
    # Sites that say what they paid may also drop a blind for a jackpot, or rake without a flop.
    return share + (min(share, hand.table.big_blind) if hand.street else 0)


def _is_rake(missing: Chips, hand: Hand, script: Script) -> bool:
    slack = _ROUNDING * len(script.stacks)
    return (script.rake or 0) - slack < missing < _most_rake(hand, script) + slack


def _filled(won: Sequence[Chips | None], showdown: Showdown) -> list[Chips]:
    """A seat whose result the file leaves out gets its part of what the others left."""
    due, rake = showdown.due, showdown.script.rake
    owed = sum(due[seat] for seat, chips in enumerate(won) if chips is None)
    left = owed if rake is None else showdown.hand.pot - rake - sum(filter(None, won))
    scale = Fraction(left) / owed if owed else 0
    return [due[seat] * scale if chips is None else chips for seat, chips in enumerate(won)]


def _fits(won: Sequence[Chips], showdown: Showdown) -> bool:
    """Whether only winners are paid, and each their due less their part of a rake.

    Sites differ in which pot pays the rake, who pays a fee, and who gets a split's odd chips.
    """
    rake = showdown.hand.pot - sum(won)
    if min(won) < 0 or not _is_rake(rake, showdown.hand, showdown.script):
        return False
    fees = showdown.script.fees
    for seat, chips in enumerate(won):
        parts = [pot.parts[seat] for pot in showdown.shares] or [0]
        odd_chips = sum(pot.odd_chips for pot in showdown.shares if 0 < pot.parts[seat] < 1)
        short, least = showdown.due[seat] - chips, (rake - fees) * min(parts)
        most = (rake - fees) * max(parts) + fees * any(parts)
        if not (least <= short <= most or least - odd_chips < short < most + odd_chips):
            return False
    return True


def _from_payoffs(hand: Hand, payoffs: Sequence[Chips | None]) -> list[Chips | None]:
    pairs = zip(payoffs, hand.committed, strict=True)
    return [None if net is None else net + put_in for net, put_in in pairs]


def _from_winnings(hand: Hand, winnings: list[Chips | None]) -> Iterator[list[Chips | None]]:
    """As they stand, and then without an uncalled bet, which some sites count in."""
    yield winnings
    if back := {event.seat: event.amount for event in hand.events() if event.kind == "return"}:
        yield [won and won - back.get(seat, 0) for seat, won in enumerate(winnings)]


def _by_payoffs(showdown: Showdown, payoffs: list[Chips | None]) -> Sequence[Chips]:
    hand, script = showdown.hand, showdown.script
    recorded = _from_payoffs(hand, payoffs)
    for fair in _fair_winnings(hand, script) if showdown.plain else ():
        if _agree(fair, recorded):
            return fair
    won = _filled(recorded, showdown)
    missing = hand.pot - sum(won)
    if (missing >= 1 or not showdown.plain) and _fits(won, showdown):
        return won
    ours = [due - put_in for due, put_in in zip(_unraked(showdown), hand.committed, strict=True)]
    raise _differs("payoffs", payoffs, ours, missing, showdown)


def _by_winnings(showdown: Showdown, winnings: list[Chips | None]) -> Sequence[Chips]:
    hand = showdown.hand
    if not showdown.script.rake and showdown.plain and winnings == hand._by_seat("won"):
        return hand._by_seat("won")
    for reading in _from_winnings(hand, winnings):
        if _fits(won := _filled(reading, showdown), showdown):
            return won
    missing = hand.pot - sum(_filled(winnings, showdown))
    raise _differs("winnings", winnings, _unraked(showdown), missing, showdown)


def _unraked(showdown: Showdown) -> list[int]:
    return showdown.hand._by_seat("won") if showdown.plain else _whole(showdown.due)


def _differs(
    what: str, theirs: list[Chips | None], ours: list[int], missing: Chips, showdown: Showdown
) -> Mismatch:
    hand, script = showdown.hand, showdown.script
    recorded = f"the recorded {what} are {_amounts(script, theirs)}"
    reason = f"{recorded}, but the actions give {_amounts(script, ours)}"
    if script.rake:
        reason += f" before the rake of {script.money(script.rake)}"
    elif missing - hand.rake >= 1 and not _is_rake(missing, hand, script):
        reason += f"; {script.money(missing - hand.rake)} is missing, which no rake explains"
    return Mismatch(reason)


def checked_winnings(showdown: Showdown) -> list[int]:
    """What each seat took from the pot: the file's result if it holds, or ours if it has none."""
    hand, script = showdown.hand, showdown.script
    if script.payoffs is not None:
        won = _by_payoffs(showdown, script.payoffs)
        if script.winnings is not None:
            readings = _from_winnings(hand, script.winnings)
            if not any(_agree(won, each) or _agree(showdown.due, each) for each in readings):
                raise Mismatch(
                    f"the recorded winnings are {_amounts(script, script.winnings)}, "
                    f"but the finishing stacks give {_amounts(script, won)}"
                )
    elif script.winnings is not None:
        won = _by_winnings(showdown, script.winnings)
    else:
        return _unraked(showdown)
    unraked_fractions = any(chips % 1 for chips in won) and round(sum(won)) == hand.pot
    return _unraked(showdown) if unraked_fractions else _whole(won)


def could_be_paid(hand: Hand, script: Script) -> bool:
    """Whether some cards might give the recorded result: it pays the pot to players still in."""
    readings = _from_winnings(hand, script.winnings or [])
    if script.payoffs is not None:
        readings = iter([_from_payoffs(hand, script.payoffs)])
    folded = [status == "folded" for status in hand.status]
    return any(
        not any(chips and (chips < 0 or out) for chips, out in zip(won, folded, strict=True))
        and (None in won or _is_rake(hand.pot - hand.rake - sum(filter(None, won)), hand, script))
        for won in readings
    )
