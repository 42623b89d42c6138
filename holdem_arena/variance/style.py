"""Counts what players do, for VPIP, PFR and the like."""

from holdem_env.arrays import Array
from holdem_env.kernels import CALL, FOLD, Record, inlined

# The first five are 0 or 1 for a hand, and the last two count actions after the flop.
ENTERED, RAISED, COULD_THREE_BET, THREE_BET, SHOWED, BETS, CALLS = range(7)
NUM_COUNTS = 7


@inlined
def count_move(t: Record, move: int, counts: Array) -> None:
    """Notes the move that the actor is about to play in that player's counts for the hand."""
    raises, pays = move > FOLD, move == CALL and t.call_amount > 0
    if t.street:
        counts[BETS] += raises
        counts[CALLS] += pays
        return
    counts[ENTERED] |= raises | pays
    counts[RAISED] |= raises
    if t.raises == 1 and t.raise_min:
        counts[COULD_THREE_BET] = 1
        counts[THREE_BET] |= raises
