"""Who took what at the end of a hand, pot by pot and after the rake."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from holdem_env.game.view import Pot


def paid_pots(pots: Sequence[Pot], won: Mapping[int, int]) -> list[Pot] | None:
    """The pots less their rake, given what each seat `won` in all.

    It goes by the payments, as sites differ in which pot pays the rake. The answer is None where
    the pots' winners do not explain those, as in a recorded hand whose board was run twice.
    """
    paid: list[Pot] = []
    for pot in reversed(pots):
        later = sum(side.amount for side in paid if set(side.winners) <= set(pot.winners))
        left = sum(won.get(seat, 0) for seat in pot.winners) - later
        paid.insert(0, replace(pot, amount=min(pot.amount, left)))
    # A pot of fewer chips than winners leaves some of them without any.
    shared = (pot.winners for pot in paid if pot.amount >= len(pot.winners))
    all_paid = all(seat in won for winners in shared for seat in winners)
    return paid if all_paid and sum(pot.amount for pot in paid) == sum(won.values()) else None


def pot_name(index: int) -> str:
    """The name in a sentence of a hand's pot, where there are several."""
    return f"side pot {index}" if index else "the main pot"


def listed(names: Sequence[str]) -> str:
    """Such as "A, B and C"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
