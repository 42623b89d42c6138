"""Discounted counterfactual regret minimisation (Brown and Sandholm, arXiv 1809.04040)."""

import threading
from itertools import pairwise

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.showdowns import Showdown
from holdem_env.envs.threads import run_split
from holdem_solver.cfr.last_round import LastRound
from holdem_solver.cfr.passes import (
    FOLLOW,
    LEARN,
    LOCKED,
    RESPOND,
    Scratch,
    Walk,
    go_down,
    go_up,
    walk_boards,
)
from holdem_solver.cfr.vectors import floats
from holdem_solver.tree.boards import Board
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.records import WIDTH

# After iteration t, positive regrets keep t^ALPHA / (t^ALPHA + 1) and negative ones the same with
# BETA. Its strategy counts t^GAMMA in the average.
ALPHA, BETA, GAMMA = 1.5, 0.0, 3.0
_LEAST_WEIGHT = 1e-9  # of the largest: less would only lead to denormal floats
# In bytes: a number, and what else a solve holds for a node, a holding on a board, and a thread.
_FLOAT, _NODE_BYTES, _HOLDING_BYTES, _STACK_BYTES = 4, 8000, 60, 2**23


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
    holdings = sum(map(len, layout.boards)) * layout.width
    numbers = 2 * layout.size + working * layout.width
    others = _NODE_BYTES * sum(rows) + _HOLDING_BYTES * holdings
    return _FLOAT * numbers + others + _STACK_BYTES * max(0, threads - 1)


class Solver:
    """A tree's regrets and average strategy, which can be read between any two iterations.

    Every holding in the layout learns its play, even one whose weight in `reaches` is 0. A layout
    that stops before the hand's end is valued by a LastRound. Each walk is shared among
    `threads`, which never change the result.

    Attributes:
        weights: By player, the reach at the root, with 1 as its largest. It may be changed.
    """

    def __init__(
        self,
        layout: Layout,
        reaches: list[Array],
        threads: int = 1,
        numbers: tuple[Array, Array] | None = None,  # the regrets and the totals, if not new ones
    ) -> None:
        self.layout, self.iterations, self._reaches = layout, 0, reaches
        self.tree = layout.flat(*numbers or (floats(layout.size), floats(layout.size)))
        self._threads, (self._rows, self._roots, self._boards) = threads, _shapes(layout)
        self._first = floats(self._rows[0], layout.width)
        self._by_board = floats(self._boards, self._roots[1], layout.width)
        self._beyond = LastRound(layout, reaches) if layout.streets[-1].onward else None
        self._dealt = floats(len(layout.streets[0].onward) + bool(self._beyond), layout.width)
        self._spaces: dict[int, tuple[tuple[Array, ...], Scratch, threading.Lock]] = {}
        scaled = [np.maximum(each / each.max(), _LEAST_WEIGHT) for each in reaches]
        self.weights = np.array(scaled, np.float32)

    def _space(self, start: int) -> tuple[tuple[Array, ...], Scratch, threading.Lock]:
        """The arrays of the thread whose boards begin at `start`, and a lock that it holds."""
        if start not in self._spaces:
            width = self.layout.width
            own = (floats(rows, width) for rows in (*self._rows[1:], self._roots[2]))
            vectors = (floats(rows, WIDTH) for rows in (3, width, width, 52))
            scratch = Scratch(np.tile(np.arange(WIDTH), (3, 1)), *vectors)
            self._spaces[start] = (self._first, *own), scratch, threading.Lock()
        return self._spaces[start]

    def _walk_boards(self, walk: Walk, start: int, stop: int) -> None:
        arrays, scratch, busy = self._space(start)
        with busy:
            walk_boards(self.tree, walk, arrays, scratch, self._by_board, start, stop)

    def walk(self, walk: Walk) -> Array:
        """By HOLDINGS: the player's payoffs in pots, times the opponent's `weights`, summed."""
        for *_, busy in list(self._spaces.values()):
            with busy:  # waits for the threads of a walk that Ctrl-C cut short
                pass
        other = 1 - walk.player
        go_down(self.tree, walk, 0, self.weights[other, None], self._first)
        if self._boards:
            run_split(self._walk_boards, (walk,), self._boards, self._threads, least=1)
            self._by_board.sum(axis=0, out=self._dealt)
        elif self._beyond:
            self._beyond.value(walk, self._first, self._dealt)
        values = np.zeros((1, len(HOLDINGS)), np.float32)
        go_up(self.tree, walk, 0, self._dealt, self._first, self._space(0)[1], values)
        return values[0]

    def lock(self, node: Node, chances: Array) -> None:
        """Fixes the play at a decision, on every board of its street, before any iteration.

        `chances` has a row for each of HOLDINGS, and a row of zeros leaves a holding free. The
        layout must merge no suits that they tell apart.
        """
        assert node.player is not None and not self.iterations
        depth = node.street - self.layout.root.street
        for board in self.layout.boards[depth]:
            holdings = board.holdings[node.player]
            blocks = self.layout.blocks(self.tree.regrets, node, board)
            blocks[np.divmod(np.arange(len(holdings)), WIDTH)] = LOCKED * chances[holdings]
        earlier = sum(len(street.nodes) for street in self.layout.streets[:depth])
        self.tree.nodes["has_locks"][earlier + self.layout.streets[depth].rows[node]] = 1

    def next_walk(self, player: int) -> Walk:
        """That by which the player is to learn in the next iteration."""
        positive, negative = (1 - 1 / (self.iterations**power + 1) for power in (ALPHA, BETA))
        positive = positive or 1.0  # at first there are no regrets but the locks
        return Walk(player, LEARN, positive, negative, (self.iterations + 1.0) ** GAMMA)

    def iterate(self) -> list[Array]:
        """The players learn by turns, the second from the first's new strategy. See `walk`."""
        values = [self.walk(self.next_walk(player)) for player in (0, 1)]
        self.iterations += 1
        return values

    def holding_values(self, player: int) -> dict[Node, Array]:
        """As `walk` gives them in the average strategy, at every node of the first street."""
        self.walk(Walk(player, FOLLOW))
        rows, holdings = self.layout.streets[0].rows, self.layout.board.holdings[player]
        values = np.zeros((len(rows), len(HOLDINGS)), np.float32)
        values[:, holdings] = self._first[: len(rows), : len(holdings)]
        return dict(zip(rows, values, strict=True))

    def street_rows(self, player: int, boards: tuple[Board, ...]) -> tuple[Array, Array]:
        """A street's rows of the opponent's reach, and of the player's values as `walk` has them.

        That is in the average strategy, on the last of the `boards`, which lead there from the
        root's. Only what follows that board is walked.
        """
        walk, (arrays, scratch, _) = Walk(player, FOLLOW), self._space(0)
        numbers, above = [0], self.weights[1 - player, None]
        for board, child in pairwise(boards):
            numbers.append(
                self.tree.boards["children"][numbers[-1], 0] + board.children.index(child)
            )
        for number, rows in zip(numbers, arrays, strict=False):
            go_down(self.tree, walk, number, above, rows)
            above = rows
        reaches = rows.copy()
        if len(boards) == 1:
            self.walk(walk)
        elif len(boards) == 2:
            walk_boards(
                self.tree, walk, arrays, scratch, self._by_board, numbers[1] - 1, numbers[1]
            )
        else:
            go_up(self.tree, walk, numbers[2], arrays[3], rows, scratch, arrays[3])
        return reaches, rows.copy()

    def finish(self) -> Array:
        """The totals of the average strategy. Nothing else may be asked afterwards."""
        return self.tree.totals

    def values(self, aim: int = FOLLOW) -> list[float]:
        """What each player expects against the average strategy, in pots."""
        reaches = self._reaches
        pairs = reaches[0] @ Showdown(self.layout.board.cards).facing(reaches[1])
        sums = [self.walk(Walk(p, aim)) @ reaches[p] * reaches[1 - p].max() for p in (0, 1)]
        return [float(each / pairs) for each in sums]

    def exploitability(self) -> float:
        """Of the average strategy, in percent of the pot."""
        shared = sum(self.values()) if self.layout.root.hand.table.rake else 1.0
        return max(0.0, 100 * (sum(self.values(RESPOND)) - shared) / 2)
