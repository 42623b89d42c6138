"""Walker: holds a spot's regrets and working arrays, and shares each walk among threads."""

import numpy as np

from holdem_env.arrays import Array, aligned_zeros
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.envs.threads import run_split
from holdem_solver import passes
from holdem_solver.lanes import WIDTH
from holdem_solver.layout import Layout
from holdem_solver.records import Room, Walk
from holdem_solver.spot import starting_reaches

_FLOAT = 4  # bytes
_LEAST_WEIGHT = 1e-9  # of the largest: less would only lead to denormal floats
# What else a solve holds, in bytes: for each node of the tree, and each holding on each board.
_NODE_BYTES, _HOLDING_BYTES = 8000, 60


def _floats(*shape: int) -> Array:
    return aligned_zeros(shape, np.float32)


def _shapes(layout: Layout) -> tuple[list[int], list[int], int]:
    """By street the rows and the roots, and the boards of the second street. Three always."""
    missing = [0] * (3 - len(layout.streets))
    rows = [len(street.nodes) + 1 for street in layout.streets] + missing
    roots = [street.roots for street in layout.streets] + missing
    return rows, roots, len(layout.board.children) if roots[1] else 0


def bytes_needed(layout: Layout, threads: int) -> int:
    """About how much memory a Walker takes, with its layout."""
    rows, roots, boards = _shapes(layout)
    working = rows[0] + boards * roots[1] + min(threads, boards) * (sum(rows[1:]) + roots[2])
    holdings = sum(len(street.boards) for street in layout.streets) * layout.width
    floats = 2 * layout.size + working * layout.width
    return _FLOAT * floats + _NODE_BYTES * sum(rows) + _HOLDING_BYTES * holdings


class Walker:
    """The result does not depend on `threads`."""

    def __init__(self, layout: Layout, threads: int) -> None:
        self.game = layout.game(_floats(layout.size), _floats(layout.size))
        self._threads, self._width = threads, layout.width
        self._rows, self._roots, self._boards = _shapes(layout)
        self._first = _floats(self._rows[0], self._width)
        self._by_board = _floats(self._boards, self._roots[1], self._width)
        self._dealt = _floats(self._roots[1], self._width)
        self._spaces: dict[int, tuple[tuple[Array, ...], Room]] = {}
        self._reaches, self._pairs = starting_reaches(layout.spot)
        scaled = [np.maximum(each / each.max(), _LEAST_WEIGHT) for each in self._reaches]
        self._weights = [each.astype(np.float32)[None] for each in scaled]

    def _space(self, start: int) -> tuple[tuple[Array, ...], Room]:
        """The arrays of the thread whose boards begin at `start`."""
        if start not in self._spaces:
            own = (_floats(rows, self._width) for rows in (*self._rows[1:], self._roots[2]))
            lanes = (_floats(rows, WIDTH) for rows in (3, self._width, self._width, 52))
            room = Room(np.tile(np.arange(WIDTH), (3, 1)), *lanes)
            self._spaces[start] = (self._first, *own), room
        return self._spaces[start]

    def _walk_boards(self, walk: Walk, start: int, stop: int) -> None:
        passes.walk_boards(self.game, walk, *self._space(start), self._by_board, start, stop)

    def walk(self, walk: Walk) -> float:
        """Returns what the player expects, in pots."""
        player, other = walk.player, 1 - walk.player
        passes.go_down(self.game, walk, 0, self._weights[other], self._first)
        if self._boards:
            run_split(self._walk_boards, (walk,), self._boards, self._threads, least=1)
            self._by_board.sum(axis=0, out=self._dealt)
        values = np.zeros((1, len(HOLDINGS)), np.float32)
        passes.go_up(self.game, walk, 0, self._dealt, self._first, self._space(0)[1], values)
        return float(values[0] @ self._reaches[player] * self._reaches[other].max() / self._pairs)
