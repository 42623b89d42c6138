"""Discounted counterfactual regret minimisation (Brown and Sandholm, arXiv 1809.04040)."""

import threading

import numpy as np

from holdem_env import HoldemError
from holdem_env.arrays import Array, aligned_zeros
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.envs.threads import run_split
from holdem_solver.cfr.passes import (
    FOLLOW,
    LEARN,
    RESPOND,
    Scratch,
    Walk,
    go_down,
    go_up,
    walk_boards,
)
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.records import WIDTH
from holdem_solver.tree.spot import starting_reaches

# After iteration t, positive regrets keep t^ALPHA / (t^ALPHA + 1) and negative ones the same with
# BETA. Its strategy counts t^GAMMA in the average.
ALPHA, BETA, GAMMA = 1.5, 0.0, 3.0
_LEAST_WEIGHT = 1e-9  # of the largest: less would only lead to denormal floats
_LEAST_PAIRS = 1e-3  # clashing holdings are subtracted, in 32 bits, and the rest must stand out
# In bytes: a number, and what else a solve holds for a node, a holding on a board, and a thread.
_FLOAT, _NODE_BYTES, _HOLDING_BYTES, _STACK_BYTES = 4, 8000, 60, 2**23


def _floats(*shape: int) -> Array:
    return aligned_zeros(shape, np.float32)


def _shapes(layout: Layout) -> tuple[list[int], list[int], int]:
    """By street the rows and the roots, and the boards of the second street. Three always."""
    missing = [0] * (3 - len(layout.streets))
    rows = [len(street.nodes) + 1 for street in layout.streets] + missing
    roots = [street.roots for street in layout.streets] + missing
    return rows, roots, len(layout.board.children) if roots[1] else 0


def bytes_needed(layout: Layout, threads: int) -> int:
    """About how much memory a Solver takes, with its layout."""
    rows, roots, boards = _shapes(layout)
    threads = min(threads, boards)
    working = rows[0] + boards * roots[1] + threads * (sum(rows[1:]) + roots[2])
    holdings = sum(len(street.boards) for street in layout.streets) * layout.width
    floats = 2 * layout.size + working * layout.width
    others = _NODE_BYTES * sum(rows) + _HOLDING_BYTES * holdings
    return _FLOAT * floats + others + _STACK_BYTES * max(0, threads - 1)


class Solver:
    """A spot's regrets and average strategy, which can be measured between any two iterations.

    Each walk is shared among `threads`, which never change the result.
    """

    def __init__(self, layout: Layout, threads: int) -> None:
        self._reaches, self._pairs = starting_reaches(layout.spot)
        if self._pairs < _LEAST_PAIRS:
            raise HoldemError(
                f"only {self._pairs:.2g} of the ranges' weight can be dealt together, which is too "
                "little to solve exactly; leave out the heavy holdings that need the same card"
            )
        self.layout, self.iterations = layout, 0
        self.tree = layout.flat(_floats(layout.size), _floats(layout.size))
        self._threads, (self._rows, self._roots, self._boards) = threads, _shapes(layout)
        self._first = _floats(self._rows[0], layout.width)
        self._by_board = _floats(self._boards, self._roots[1], layout.width)
        self._dealt = _floats(self._roots[1], layout.width)
        self._spaces: dict[int, tuple[tuple[Array, ...], Scratch, threading.Lock]] = {}
        scaled = [np.maximum(each / each.max(), _LEAST_WEIGHT) for each in self._reaches]
        self._weights = [each.astype(np.float32)[None] for each in scaled]

    def _space(self, start: int) -> tuple[tuple[Array, ...], Scratch, threading.Lock]:
        """The arrays of the thread whose boards begin at `start`, and a lock that it holds."""
        if start not in self._spaces:
            width = self.layout.width
            own = (_floats(rows, width) for rows in (*self._rows[1:], self._roots[2]))
            vectors = (_floats(rows, WIDTH) for rows in (3, width, width, 52))
            scratch = Scratch(np.tile(np.arange(WIDTH), (3, 1)), *vectors)
            self._spaces[start] = (self._first, *own), scratch, threading.Lock()
        return self._spaces[start]

    def _walk_boards(self, walk: Walk, start: int, stop: int) -> None:
        arrays, scratch, busy = self._space(start)
        with busy:
            walk_boards(self.tree, walk, arrays, scratch, self._by_board, start, stop)

    def _walk(self, walk: Walk) -> float:
        """Returns what the player expects, in pots."""
        for *_, busy in list(self._spaces.values()):
            with busy:  # waits for the threads of a walk that Ctrl-C cut short
                pass
        player, other = walk.player, 1 - walk.player
        go_down(self.tree, walk, 0, self._weights[other], self._first)
        if self._boards:
            run_split(self._walk_boards, (walk,), self._boards, self._threads, least=1)
            self._by_board.sum(axis=0, out=self._dealt)
        values = np.zeros((1, len(HOLDINGS)), np.float32)
        go_up(self.tree, walk, 0, self._dealt, self._first, self._space(0)[1], values)
        return float(values[0] @ self._reaches[player] * self._reaches[other].max() / self._pairs)

    def iterate(self) -> None:
        """The players learn by turns, the second from the first's new strategy."""
        positive, negative = (1 - 1 / (self.iterations**power + 1) for power in (ALPHA, BETA))
        for player in (0, 1):
            self._walk(Walk(player, LEARN, positive, negative, (self.iterations + 1.0) ** GAMMA))
        self.iterations += 1

    def values(self, aim: int = FOLLOW) -> list[float]:
        """What each player expects against the average strategy, in pots."""
        return [self._walk(Walk(player, aim)) for player in (0, 1)]

    def exploitability(self) -> float:
        """Of the average strategy, in percent of the pot."""
        shared = sum(self.values()) if self.layout.spot.table.rake else 1.0
        return max(0.0, 100 * (sum(self.values(RESPOND)) - shared) / 2)
