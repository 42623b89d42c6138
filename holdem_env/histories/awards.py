"""Who took what from each pot of a finished hand, after the rake."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from holdem_env.engine import recorded
from holdem_env.engine.state import TABLE
from holdem_env.game.hand import Hand

Awards: TypeAlias = list[dict[int, int]]  # for each pot, the chips of each of its winners


def divided(chips: int, winners: Sequence[int], unit: Any, all_to_first: bool) -> dict[int, Any]:
    """A pot in equal shares of whole `unit`s, or with a unit of 0 exactly.

    What is left goes to the winners in turn, a unit each, or else all to the first.
    """
    share = chips // (unit * len(winners)) * unit if unit else Fraction(chips, len(winners))
    award, rest = {}, chips - share * len(winners)
    for seat in winners:
        odd = rest if all_to_first else min(rest, unit)
        award[seat], rest = share + odd, rest - odd
    return award


def _shared(hand: Hand, amounts: Sequence[int]) -> Awards:
    return [
        divided(chips, sorted(pot.winners, key=lambda seat: seat <= hand.button), 1, False)
        for pot, chips in zip(hand.pots, amounts, strict=False)
    ]


def _in_proportion(hand: Hand) -> Awards:
    record = hand._bytes.copy()
    recorded.raked_pots(hand._setup.rule_bytes, record, hand.rake)
    return _shared(hand, record.view(TABLE)["pot_sizes"][0].tolist())


def main_pot_first(hand: Hand) -> Awards:
    """As version 1 raked: the main pot pays, and a side pot only what those before it cannot."""
    amounts, rake = [], hand.rake
    for pot in hand.pots:
        amounts.append(max(0, pot.amount - rake))
        rake = max(0, rake - pot.amount)
    return _shared(hand, amounts)


def _as_paid(hand: Hand) -> Awards:
    """From the last side pot back, each winner takes their share while their winnings last."""
    left, awards = hand._by_seat("won"), _shared(hand, [pot.amount for pot in hand.pots])
    for award in reversed(awards):
        for seat, share in award.items():
            award[seat] = left[seat] if award is awards[0] else min(share, left[seat])
            left[seat] -= award[seat]
    return awards


def by_seat(hand: Hand, awards: Awards) -> list[int]:
    """Each seat's chips from all the pots."""
    return [sum(award.get(seat, 0) for award in awards) for seat in range(hand.table.num_players)]


def pay(hand: Hand, won: list[int]) -> None:
    """Gives the seats of a finished hand these chips in place of the engine's."""
    recorded.pay(hand._setup.rule_bytes, hand._bytes, np.array(won, np.int64))


def repay_main_pot_first(hand: Hand) -> None:
    """Gives a finished hand the result that it had in version 1."""
    if hand.rake:
        pay(hand, by_seat(hand, main_pot_first(hand)))


def pot_awards(hand: Hand) -> Awards | None:
    """The awards that add up to what each seat won, main pot first.

    Sites differ in which pot pays the rake. None if the pots' winners do not explain the
    winnings, as in a recorded hand whose board was run twice.
    """
    won = hand._by_seat("won")
    readings = (read(hand) for read in (_in_proportion, main_pot_first, _as_paid))
    return next((awards for awards in readings if by_seat(hand, awards) == won), None)
