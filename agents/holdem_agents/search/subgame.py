"""Subgame: the rest of a street, solved for one seat from both players' ranges."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from holdem_agents.search.menus import COARSE, Menu
from holdem_env import Action, PublicState, TableConfig
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.showdowns import Showdown
from holdem_env.game.lines import hand_after
from holdem_solver.cfr.gadget import Gadget
from holdem_solver.cfr.solver import Solver
from holdem_solver.ranges.asking import Play
from holdem_solver.tree.boards import Board
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.nodes import Node

# An opponent need not play as we expect. So each of their actions is given this much more chance
# with every holding, and each solve gives them this share of a range of all holdings.
DOUBT, ANY_HOLDING = 0.01, 0.03
_LEAST_BET = 0.01  # the gadget's, for a bet that is small beside the pot


@dataclass(frozen=True)
class Ranges:
    """The searching seat's reach, and what it takes the opponent's to be. Each sums to 1."""

    own: Array
    other: Array

    def after(self, chances: Array, own: bool) -> Self:
        """Given each holding's chance of an action. One that no holding takes changes nothing."""
        reach = self.own * chances if own else self.other * (chances + DOUBT)
        if not (total := reach.sum()):
            return self
        return replace(self, **{"own" if own else "other": reach / total})

    def among(self, possible: Array) -> "Ranges":
        """Less the holdings that a board rules out. If that leaves none, it has all the others."""
        kept = (each * possible for each in (self.own, self.other))
        whole = (each if each.any() else possible for each in kept)
        return Ranges(*(each / each.sum() for each in whole))


@dataclass(frozen=True)
class Alternative:
    """What an opponent who left the tree had there: by holding the net chips, and the pot."""

    chips: Array
    pot: int


class Subgame:
    """Solves from `state` for `seat`. With an `alternative` it does so behind a Gadget.

    Attributes:
        root: The tree.
        player: The seat's number in it.
        ranges: Those at the root, the opponent's as it was solved for.
    """

    def __init__(
        self,
        state: PublicState,
        seat: int,
        ranges: Ranges,
        alternative: Alternative | None,
        menu: Menu,
        iterations: int,
    ) -> None:
        self.root = Node.root(state, menu)
        self.player = player = self.root.seats.index(seat)
        cards, possible = parse_cards(state.board), state.possible
        self._board = Board.alone([*sorted(cards[:3]), *cards[3:]])
        ranges = ranges.among(possible)
        other = (1 - ANY_HOLDING) * ranges.other + ANY_HOLDING * possible / possible.sum()
        self.ranges = replace(ranges, other=other)
        self._layout = Layout(self.root, self._board)
        solver = Solver(self._layout, [other, ranges.own] if player else [ranges.own, other])
        self._paid = [self.root.hand.committed[each] for each in self.root.seats]
        if alternative is None:
            for _ in range(iterations):
                solver.iterate()
        else:
            pots = (alternative.chips + self._paid[1 - player]) / state.pot
            facing = self._showdown.facing(solver.weights[player] * possible)
            values = (pots * facing).astype(np.float32)
            gadget = Gadget(solver, 1 - player, values, _LEAST_BET * alternative.pot / state.pot)
            for _ in range(iterations):
                gadget.iterate()
            self.ranges = self.ranges.after(gadget.bets, own=False)
            gadget.settle()
        self._totals, self._weights = solver.tree.totals, solver.weights * possible
        self._values = [solver.holding_values(each) for each in (0, 1)]

    @cached_property
    def _showdown(self) -> Showdown:
        return Showdown(self._board.cards)

    def play(self, node: Node) -> Play:
        """The strategy at one of the street's decisions."""
        chances = np.zeros((len(node.children), len(HOLDINGS)))
        by_holding = self._layout.chances(self._totals, node, self._board)
        chances[:, self._board.holdings[0]] = by_holding.T
        return dict(zip(node.children, chances, strict=True))

    def values(self, actions: tuple[Action, ...], own: bool = False) -> Array:
        """The net chips that each holding expects after these actions: the opponent's, or `own`."""
        player = self.player if own else 1 - self.player
        node, reach = self.root, self._weights[1 - player]
        for action in actions:
            reach = reach if node.player == player else reach * self.play(node)[action]
            node = node.children[action]
        # Where a holding blocks nearly all of the reach, rounding is all that is left of it.
        facing = np.maximum(self._showdown.facing(reach), max(1e-4 * reach.sum(), 1e-30))
        return self._values[player][node] / facing * self.root.hand.pot - self._paid[player]


@cache
def load_kernels() -> None:
    """Compiles them, or reads them from the cache, so that no decision's clock waits for that."""
    state = PublicState(hand_after(TableConfig(), "c k / k k", "2c3c4c5c"))
    ranges = Ranges(*[np.ones(len(HOLDINGS))] * 2)
    Subgame(state, 0, ranges, None, Menu(COARSE, state.street, 0), 1).values(())
