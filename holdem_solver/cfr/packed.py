"""A solver that keeps the last street, which is nearly all of a tree, in 16 bits a number.

A board is unpacked into a thread's own 32-bit arrays, walked as usual, and packed again. A packed
number is a float with a sign, 5 bits of exponent and 10 of fraction. Its exponent counts down from
that of the largest number of its decision, so all are kept down to a billionth of that.
"""

from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.kernels import compiled, threaded
from holdem_solver.cfr.passes import LEARN, Scratch, Walk, clear, go_down, go_up
from holdem_solver.cfr.solver import Solver
from holdem_solver.cfr.vectors import floats
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.records import WIDTH, FlatTree

_DROPPED, _MAGNITUDE, _LARGEST = 13, 0x7FFFFFFF, 0x7FFF  # bits of a fraction; a float; a packed one
_GOLDEN = 0.618034


class _Packed(NamedTuple):
    """The regrets or the totals of the last street's boards, and a thread's for one board."""

    numbers: Array
    bases: Array  # by board and node: the bits that are taken off each float
    bits: Array  # the thread's floats, as integers


@compiled
def _unpack(numbers: Array, base: int, bits: Array) -> None:
    for at in range(len(numbers)):
        number = np.uint32(numbers[at])
        size = number & np.uint32(_LARGEST)
        whole = np.uint32((size << np.uint32(_DROPPED)) + np.uint32(base)) if size else np.uint32(0)
        bits[at] = whole | np.uint32((number >> np.uint32(15)) << np.uint32(31))


@compiled
def _pack(bits: Array, dither: int, numbers: Array) -> int:
    """Returns the base. The `dither` varies the rounding, or small steps would never add up."""
    top = np.int32(0)
    for at in range(len(bits)):
        top = max(top, np.int32(bits[at] & np.uint32(_MAGNITUDE)))
    base = max(0, ((int(top) >> _DROPPED) + 1 - _LARGEST) << _DROPPED)
    shift = np.int32(dither - base)
    for at in range(len(bits)):
        size = max(np.int32(np.int32(bits[at] & np.uint32(_MAGNITUDE)) + shift), np.int32(0))
        numbers[at] = size >> np.int32(_DROPPED) | (bits[at] >> np.uint32(31)) << np.uint32(15)
    return base


@compiled
def _move(
    tree: FlatTree, packed: _Packed, number: int, first: int, player: int, dither: int
) -> None:
    """Packs a player's numbers on a board, or with a negative `dither` unpacks them."""
    board = tree.boards[number]
    held, own = WIDTH * (board.holdings[player] // WIDTH + 1), WIDTH * board.start[0]
    numbers = packed.numbers[own - WIDTH * tree.boards[first].start[0] :]
    for row, node in enumerate(tree.nodes[board.nodes[0] : board.nodes[1]]):
        if node.kind == player:
            start = WIDTH * board.start[player] - own + node.first_action * held
            stop, bases = start + node.children * held, packed.bases[number - first]
            if dither < 0:
                _unpack(numbers[start:stop], bases[row], packed.bits[start:stop])
            else:
                bases[row] = _pack(packed.bits[start:stop], dither, numbers[start:stop])


class _Last(NamedTuple):
    """A thread's view of the last street."""

    tree: FlatTree  # in which every board's numbers start at the front of the thread's arrays
    regrets: _Packed
    totals: _Packed
    first: int  # the number of its first board


@compiled
def _walk_last(
    tree: FlatTree, last: _Last, walk: Walk, dither: int, number: int,
    above: Array, rows: Array, scratch: Scratch, out: Array,
) -> None:  # fmt: skip
    learns, other = walk.aim == LEARN, 1 - walk.player
    _move(tree, last.regrets if learns else last.totals, number, last.first, walk.player, -1)
    _move(tree, last.totals, number, last.first, other, -1)
    if learns:
        _move(tree, last.regrets, number, last.first, other, -1)
    go_down(last.tree, walk, number, above, rows)
    go_up(last.tree, walk, number, out, rows, scratch, out)
    if learns:
        _move(tree, last.regrets, number, last.first, walk.player, dither)
        _move(tree, last.totals, number, last.first, other, dither)


@threaded
def _walk_boards(
    tree: FlatTree, last: _Last, walk: Walk, dither: int,
    arrays: tuple[Array, ...], scratch: Scratch, out: Array, start: int, stop: int,
) -> None:  # fmt: skip
    """As `passes.walk_boards`."""
    first, second, third, dealt = arrays
    for index in range(start, stop):
        number = tree.boards[0].children[0] + index
        clear(out[index])
        if number >= last.first:
            _walk_last(tree, last, walk, dither, number, first, second, scratch, out[index])
            continue
        go_down(tree, walk, number, first, second)
        clear(dealt)
        for child in range(tree.boards[number].children[0], tree.boards[number].children[1]):
            _walk_last(tree, last, walk, dither, child, second, third, scratch, dealt)
        go_up(tree, walk, number, dealt, second, scratch, out[index])


def bytes_saved(layout: Layout, threads: int) -> int:
    """How much less memory it takes than a Solver. It needs a layout of several streets."""
    street, boards = layout.streets[-1], len(layout.boards[-1])
    own = 8 * boards * len(street.nodes) + 8 * threads * sum(street.actions) * layout.width
    return 4 * (layout.size - layout.last_start) - own


class PackedSolver(Solver):
    """A Solver in about half the memory. No decision of its last street can be locked."""

    def __init__(self, layout: Layout, reaches: list[Array], threads: int = 1) -> None:
        self._totals, early = floats(layout.size), layout.last_start
        super().__init__(layout, reaches, threads, (floats(early), self._totals))
        # Both lie where the last street's totals will, once they are unpacked.
        self._numbers = self._totals[early:].view(np.uint16).reshape(2, -1)
        shape = 2, len(layout.boards[-1]), len(layout.streets[-1].nodes)
        self._bases, self._lasts = np.zeros(shape, np.int32), dict[int, _Last]()

    def _last(self, start: int) -> _Last:
        if start not in self._lasts:
            boards, layout = self.tree.boards.copy(), self.layout
            boards["start"] -= self.tree.boards["start"][:, :1]
            own = floats(2, sum(layout.streets[-1].actions) * layout.width)
            regrets, totals = map(_Packed, self._numbers, self._bases, own.view(np.uint32))
            tree = self.tree._replace(boards=boards, regrets=own[0], totals=own[1])
            self._lasts[start] = _Last(tree, regrets, totals, len(boards) - len(layout.boards[-1]))
        return self._lasts[start]

    def _walk_boards(self, walk: Walk, start: int, stop: int) -> None:
        arrays, scratch, busy = self._space(start)
        dither = int(self.iterations * _GOLDEN % 1 * 2**_DROPPED)
        with busy:
            own = self._last(start), walk, dither, arrays, scratch
            _walk_boards(self.tree, *own, self._by_board, start, stop)

    def finish(self) -> Array:
        """Unpacks the totals where they lie. Each board is read before its place is written."""
        last, starts = self._last(0), [*WIDTH * self.tree.boards["start"][:, 0], self.layout.size]
        for number in range(last.first, len(self.tree.boards)):
            for player in (0, 1):
                _move(self.tree, last.totals, number, last.first, player, -1)
            start, stop = starts[number : number + 2]
            self._totals[start:stop] = last.tree.totals[: stop - start]
        return self._totals
