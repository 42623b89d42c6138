"""The luck of the hole cards, which has to be taken out where no duplicate deal cancels it."""

from holdem_arena.variance.values import riding_on_cards
from holdem_env.arrays import Array
from holdem_env.kernels import count, has, threaded


@threaded
def add_hole_card_luck(rules: Array, tables: Array, lines: Array, out: Array) -> None:
    """Adds chips with a mean of zero, by hand and seat, for real lines that have just begun."""
    for row in range(len(out)):
        t = tables[row]
        # With side pots from an all-in blind, or an endgame's ranges, even shares are no mean.
        if t.live == t.active and not rules[0].opening_length:
            chips, _ = riding_on_cards(rules[0], t)
            for seat in range(out.shape[1]):
                edge = lines[row].shares[seat] - 1 / count(t.live)
                out[row, seat] += has(t.live, seat) * chips * edge
