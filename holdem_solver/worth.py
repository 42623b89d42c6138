"""What each holding is worth at a decision of a solved tree: its equity and its values."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from holdem_env.arrays import Array, aligned_zeros
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.showdowns import Showdown
from holdem_solver.cfr.solver import Solver
from holdem_solver.cfr.vectors import floats
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.nodes import Node

_LEAST_SHARE = 1e-5  # of the opponent's range. If a holding blocks more, only rounding is left


@lru_cache(maxsize=2)
def _runouts(board: tuple[int, ...], size: int) -> list[Showdown]:
    deck = [card for card in range(52) if card not in board]
    return [Showdown([*board, *cards]) for cards in combinations(deck, size - len(board))]


def equities(board: Sequence[int], size: int, reach: Array) -> Array:
    """Each holding's share of the pot against this reach, over all boards of `size` cards."""
    showdowns = _runouts(tuple(board), size)
    won = sum(each.values(reach, 1, 0.5, 0) for each in showdowns)
    return np.clip(won / np.maximum(sum(each.facing(reach) for each in showdowns), 1e-300), 0, 1)


class Worth:
    """Walks an average strategy, from the spot's ranges. `totals` are its solver's."""

    def __init__(self, layout: Layout, reaches: list[Array], totals: Array) -> None:
        self.totals = totals
        if totals.ctypes.data % 64:  # as they may come from a file
            self.totals = aligned_zeros(totals.shape, totals.dtype)
            self.totals[:] = totals
        self._layout, self._solver = layout, Solver(layout, reaches, 1, (floats(0), self.totals))
        self._street = lru_cache(maxsize=4)(self._solver.street_rows)
        self._walking = threading.Lock()

    def at(self, node: Node, board: Sequence[int]) -> tuple[Array, Array, Array]:
        """The actor's holdings as places in HOLDINGS, their equity, and their values by action.

        Those are in the spot's pots. A holding that blocks the opponent's whole range is left out.
        """
        layout, player = self._layout, node.player
        assert player is not None
        cards = board[len(layout.board.cards) :]
        steps = [layout.board.after(cards[:count]) for count in range(len(cards) + 1)]
        with self._walking:
            reaches, values = self._street(player, tuple(each for each, _ in steps))
        (solved, swap), street = steps[-1], layout.streets[len(cards)]
        own, other = (solved.swapped(each, swap) for each in (player, 1 - player))
        reach = np.zeros(len(HOLDINGS))
        reach[other] = reaches[street.nodes["reach"][street.rows[node], 1 - player], : len(other)]
        facing = Showdown(board).facing(reach)[own]
        met = facing > _LEAST_SHARE * reach.sum()
        sums = values[[street.rows[child] for child in node.children.values()], : len(own)].T
        shares = equities(board, node.hand.table.streets + 1, reach)
        return own[met], shares[own[met]], sums[met] / facing[met, None]
