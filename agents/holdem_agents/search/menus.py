"""The bets in a search's tree. An opponent's other bets are added as they come."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from holdem_env.table.sizes import RaiseSize
from holdem_solver.tree.nodes import Node

# In pots: the sizes of a street's first bet, of a raise, and so on. The last go for all later ones.
Ladder: TypeAlias = Sequence[tuple[float, ...]]

# From a tree's root, or in a later round. Three before the last street leave a LastRound one
# vector of leaves, as a rule.
_MOST_RAISES, _MOST_EARLIER_RAISES = 4, 3
_LARGEST_ALL_IN = 8  # pots. A larger one is seldom right, and its stakes slow the learning


class Sizes(NamedTuple):
    """For the street in play if it is the last, or an earlier one, and for a round after it."""

    last: Ladder
    earlier: Ladder
    later: Ladder


USUAL = Sizes(
    last=[(0.33, 0.66, 1.5), (0.66, 1.5), (0.66,)],
    earlier=[(0.33, 1.0), (0.66,), ()],
    later=[(0.75,), ()],
)
COARSE = Sizes(last=[(0.75,), ()], earlier=[(0.75,), ()], later=[()])


@dataclass(frozen=True)
class Menu:
    """That of a tree from a decision on `street`, where there have been `raises` already."""

    sizes: Sizes
    street: int
    raises: int

    def __call__(self, node: Node) -> tuple[RaiseSize, ...]:
        hand, now = node.hand, node.street == self.street
        last, legal = node.street == hand.table.streets - 1, hand.legal
        few = not last and hand.table.betting != "fixed_limit"
        cap = now * self.raises + (_MOST_EARLIER_RAISES if few else _MOST_RAISES)
        if not legal.raise_to or node.raises >= cap:
            return ()
        ladder = self.sizes.later if not now else self.sizes.last if last else self.sizes.earlier
        most = (legal.raise_to[1] - max(hand.bets)) / (hand.pot + legal.call_amount)
        # A size that comes close to the most would only repeat it.
        sizes = tuple(s for s in ladder[min(node.raises, len(ladder) - 1)] if 1.3 * s < most)
        return (*sizes, "max") if most <= _LARGEST_ALL_IN else sizes or (1.0,)
