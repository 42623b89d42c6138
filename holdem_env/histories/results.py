"""Compares a played hand with its recorded result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from holdem_env.game.hand import Hand
from holdem_env.histories.script import Chips, Script

# The competition's dealer prints a third of a chip to six places.
_ROUNDING = Fraction(1, 100_000)
_Pots = list[tuple[int, tuple[int, ...]]]


def _pots(hand: Hand, merged: bool) -> _Pots:
    """Each pot's size and winners. `merged` joins those that only beaten hands told apart."""
    won, sizes = hand._by_seat("won"), Counter[int]()
    for pot in hand.pots:
        seats = [seat for seat in pot.contenders if won[seat] or not merged] or pot.contenders
        sizes[sum(1 << seat for seat in seats)] += pot.amount
    return [(size, hand._winners(seats)) for seats, size in sizes.items()]


def _split(hand: Hand, pots: _Pots, unit: Chips, all_to_first: bool) -> list[Chips]:
    """The payoffs if pots were split in whole `unit`s; a unit of 0 splits them exactly."""
    net: list[Chips] = [
        payoff - won for payoff, won in zip(hand._net(), hand._by_seat("won"), strict=True)
    ]
    for size, winners in pots:
        share = size // (unit * len(winners)) * unit if unit else Fraction(size, len(winners))
        rest = size - share * len(winners)
        for seat in winners:
            odd = rest if all_to_first else min(rest, unit)
            net[seat] += share + odd
            rest -= odd
    return net


def _fair_payoffs(hand: Hand, script: Script) -> Iterator[Sequence[Chips]]:
    """The engine's payoffs, then those under the other ways of placing a tied pot's odd chips."""
    yield hand._net()
    if not hand.done or hand.rake or int(hand._record["live"][0]).bit_count() < 2:
        return
    cent = Fraction(1, 100) / Fraction(script.chip)
    for merged in (False, True):
        pots = _pots(hand, merged)
        yield _split(hand, pots, 0, False)
        for unit in (Fraction(1), min(cent, Fraction(1))):
            yield _split(hand, pots, unit, False)
            yield _split(hand, pots, unit, True)


def _agree(ours: Sequence[Chips], recorded: Sequence[Chips | None]) -> bool:
    return all(
        theirs is None or own == theirs or (own % 1 != 0 and -_ROUNDING < own - theirs < _ROUNDING)
        for own, theirs in zip(ours, recorded, strict=True)
    )


def _amounts(script: Script, amounts: Sequence[Chips | None]) -> str:
    return f"[{', '.join('?' if chips is None else script.money(chips) for chips in amounts)}]"


def missing_chips(script: Script) -> Chips:
    """How far the recorded payoffs fall short of adding up to nothing."""
    if script.payoffs is None or None in script.payoffs:
        return 0
    missing = -sum(filter(None, script.payoffs))
    return missing if abs(Fraction(missing)) > _ROUNDING * len(script.payoffs) else 0


def disagreement(hand: Hand, script: Script) -> str | None:
    """How the recorded result differs from the hand's, if it does."""
    if script.payoffs is not None:
        if any(_agree(ours, script.payoffs) for ours in _fair_payoffs(hand, script)):
            return None
        recorded, ours = _amounts(script, script.payoffs), _amounts(script, hand._net())
        missing = missing_chips(script)
        rake = f"; {script.money(missing)} is missing, as after a rake" if missing > 0 else ""
        return f"the recorded payoffs are {recorded}, but the actions give {ours}{rake}"
    if script.winnings is not None:
        # Sites take a rake from winnings, and some count an uncalled bet in.
        won = hand._by_seat("won")
        back = {event.seat: event.amount for event in hand.events() if event.kind == "return"}
        for seat, chips in enumerate(script.winnings):
            if chips > (won[seat] + 1 if won[seat] else 0) + back.get(seat, 0):
                recorded, ours = _amounts(script, script.winnings), _amounts(script, won)
                return f"the recorded winnings are {recorded}, but the actions give {ours}"
    return None
