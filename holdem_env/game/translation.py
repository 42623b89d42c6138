"""Action translation: which of the known raises a raise of another size stands for.

This is the pseudo-harmonic mapping of Ganzfried and Sandholm (2013). A raise by x pots that lies
between known raises by A and B counts as A with the chance (B - x)(1 + A) / ((B - A)(1 + x)),
and otherwise as B. Both functions are kernels, which Python may call as well.

`menu` is an array of the engine's moves, in any order: a raise is its street total, and entries
that are not positive are passed over. `pot` includes the actor's call. To compare fractions of
the pot, pass those, with a `pot` of 1 and a `current_bet` of 0.
"""

from holdem_env.arrays import Array
from holdem_env.engine.jit import inlined


@inlined
def translate(menu: Array, total: float, pot: float, current_bet: float) -> tuple[int, int, float]:
    """The places in `menu` of the raises below and above `total`, and the chance of the lower.

    A known raise, or one beyond either end, has a single place, twice. With no raise it is -1.
    """
    lower = upper = -1
    for place in range(len(menu)):
        if 0 < menu[place] <= total and (lower < 0 or menu[place] > menu[lower]):
            lower = place
        if menu[place] >= total and (upper < 0 or menu[place] < menu[upper]):
            upper = place
    if lower < 0 or upper < 0 or lower == upper:
        return max(lower, upper), max(lower, upper), 1.0
    low, high, base = float(menu[lower]), float(menu[upper]), pot - current_bet
    return lower, upper, (high - total) * (base + low) / ((high - low) * (base + total))


@inlined
def likeliest(menu: Array, total: float, pot: float, current_bet: float) -> int:
    """The place of the raise that `translate` makes likelier, or the lower if even. Or -1."""
    lower, upper, chance = translate(menu, total, pot, current_bet)
    return lower if chance >= 0.5 else upper
