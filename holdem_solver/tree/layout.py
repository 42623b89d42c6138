"""Lays a tree and its boards out as the flat arrays that the kernels walk.

Every board of a street has its own regrets for the street's nodes: for each, blocks of WIDTH
holdings, action after action.
"""

from itertools import islice
from typing import Self

import numpy as np

from holdem_env import HoldemError, Range
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.showdowns import RANKED
from holdem_solver.tree.boards import Board
from holdem_solver.tree.locks import PlainLocks
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.records import BOARD, NODE, WIDTH, FlatTree
from holdem_solver.tree.sizes import Bets
from holdem_solver.tree.spot import Spot
from holdem_solver.tree.streets import Root, Street

MAX_NODES = 50_000
_FEWER = "use fewer or larger sizes, above all on the later streets, or set max_raises"


def padded(holdings: int) -> int:
    """Whole blocks, with room for the entry that ends a line-up."""
    return (holdings // WIDTH + 1) * WIDTH


class Layout:
    """A tree and its boards, and where each decision's numbers lie.

    It ends with the last street for which `board` has children.

    Attributes:
        streets, boards: Each street's part of the tree, and the boards on which it is played.
        size: How many regrets there are. Those of the last street begin at `last_start`.
    """

    def __init__(self, root: Node, board: Board) -> None:
        self.root, self.board, self.width = root, board, padded(max(map(len, board.holdings)))
        self.streets, self.boards = list[Street](), list[list[Board]]()
        self._starts, self.size = dict[tuple[Board, int], int](), 0
        roots, boards = [Root(root)], [board]
        while roots and boards:
            self.streets.append(street := Street(roots, root.street + len(self.streets), root))
            self.boards.append(boards)
            self.last_start = self.size
            for each in boards:
                for player, actions in enumerate(street.actions):
                    self._starts[each, player] = self.size
                    self.size += actions * padded(len(each.holdings[player]))
            roots, boards = street.onward, [child for each in boards for child in each.children]

    @classmethod
    def of(cls, spot: Spot, bets: Bets, locks: PlainLocks | None = None) -> Self:
        """A spot's, to the end of the hand, with only the holdings that are in its ranges."""
        root = Node.root(spot.state(), bets)
        if next(islice(root.walk(), MAX_NODES, None), None):
            raise HoldemError(f"the betting tree has more than {MAX_NODES:,} nodes; {_FEWER}")
        locked = (Range(text) for play in (locks or {}).values() for text in play)
        weights = np.array([each.weights for each in (*spot.ranges, *locked)])
        return cls(root, Board.root(parse_cards(spot.board), weights, spot.table.streets + 1))

    def blocks(self, flat: Array, node: Node, board: Board) -> Array:
        """A view of a decision's part of an array that is laid out as the regrets.

        It goes by block, holding and action.
        """
        assert node.player is not None
        street, width = self.streets[node.street - self.root.street], len(node.children)
        holdings = padded(len(board.holdings[node.player]))
        first = street.nodes["first_action"][street.rows[node]]
        start = self._starts[board, node.player] + first * holdings
        return flat[start : start + width * holdings].reshape(-1, width, WIDTH).transpose(0, 2, 1)

    def chances(self, totals: Array, node: Node, board: Board) -> Array:
        """(holdings, actions): a decision's average strategy, in the board's order of holdings."""
        assert node.player is not None
        sums = self.blocks(totals, node, board).reshape(-1, len(node.children)).astype(np.float64)
        sums[sums.sum(axis=1) == 0] = 1  # in no solve, but a file may hold anything
        return (sums / sums.sum(axis=1, keepdims=True))[: len(board.holdings[node.player])]

    def flat(self, regrets: Array, totals: Array) -> FlatTree:
        """The arrays for the kernels."""
        boards = [board for street in self.boards for board in street]
        numbers = {board: number for number, board in enumerate(boards)}
        records = np.zeros(len(boards), BOARD)
        line_ups = np.zeros((len(boards), 2, self.width), RANKED)
        # A board's places, once for each card that it stands for. The root's are in HOLDINGS.
        places = {self.board: [self.board.holdings]}
        first_node = 0
        records["chance"] = 1
        for street, its_boards in zip(self.streets, self.boards, strict=True):
            for board in its_boards:
                record, followed = records[numbers[board]], street is not self.streets[-1]
                record["nodes"] = first_node, first_node + len(street.nodes)
                record["roots"] = street.roots
                record["holdings"] = list(map(len, board.holdings))
                record["start"] = [self._starts[board, player] // WIDTH for player in (0, 1)]
                for player, ranked in enumerate(board.line_ups):
                    line_ups[numbers[board], player, : len(ranked)] = ranked
                if followed:
                    first = numbers[board.children[0]]
                    record["children"] = first, first + len(board.children)
                    record["chance"] = 1 / (len(board.deals) - 4)  # the players hold four cards
                    places |= _places_in(board)
            first_node += len(street.nodes)
        ends = np.cumsum([0, *(len(places[board]) for board in boards)])
        records["deals"] = np.stack([ends[:-1], ends[1:]], axis=1)
        flat = np.zeros((ends[-1], 2, self.width), np.uint16)
        for row, deal in enumerate(deal for board in boards for deal in places[board]):
            for player, each in enumerate(deal):
                flat[row, player, : len(each)] = each
        nodes = np.concatenate([street.nodes for street in self.streets], dtype=NODE)
        return FlatTree(nodes, records, line_ups, flat, regrets, totals)


def _places_in(board: Board) -> dict[Board, list[list[Array]]]:
    """For each child and card that it stands for: where its holdings are among the board's."""
    place_of = np.zeros((2, len(HOLDINGS)), np.uint16)
    for player, holdings in enumerate(board.holdings):
        place_of[player, holdings] = np.arange(len(holdings))
    places: dict[Board, list[list[Array]]] = {child: [] for child in board.children}
    for child, swap in board.deals.values():
        places[child].append([place_of[player, child.swapped(player, swap)] for player in (0, 1)])
    return places
