"""Lays a spot's tree and boards out as the flat arrays that the kernels walk.

The tree is cut into streets. A street's nodes are numbered from its roots, each of which follows
a DEAL node of the street before, and a node's children are neighbours. Every board of a street
has its own regrets for those nodes: for each, blocks of WIDTH holdings, action after action.
"""

from itertools import islice
from typing import NamedTuple

import numpy as np

from holdem_env import HoldemError
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.showdowns import RANKED
from holdem_solver.tree.boards import Board
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.records import BOARD, DEAL, END, NODE, WIDTH, FlatTree
from holdem_solver.tree.sizes import Bets
from holdem_solver.tree.spot import Spot

MAX_NODES = 50_000
# Beyond this, 32-bit floats cannot tell a pot from the rounding of the largest result.
_MOST_POTS = 20_000
_FEWER = "use fewer or larger sizes, above all on the later streets, or set max_raises"


def padded(holdings: int) -> int:
    """Whole blocks, with room for the entry that ends a line-up."""
    return (holdings // WIDTH + 1) * WIDTH


class _Root(NamedTuple):
    node: Node
    above: tuple[int, int]  # the rows of the street before that hold the players' reach


class Street(NamedTuple):
    """A street's part of the tree, and the boards on which it is played."""

    nodes: Array
    roots: int
    actions: list[int]  # of all a player's decisions together
    boards: list[Board]


class Layout:
    """A spot's tree and boards, and where each decision's numbers lie.

    Attributes:
        size: How many regrets there are.
    """

    def __init__(self, spot: Spot, bets: Bets) -> None:
        self.spot, self.bets, self.root = spot, bets, Node.root(spot.state(), bets)
        if next(islice(self.root.walk(), MAX_NODES, None), None):
            raise HoldemError(f"the betting tree has more than {MAX_NODES:,} nodes; {_FEWER}")
        weights = np.array([each.weights for each in spot.ranges])
        self.board = Board.root(parse_cards(spot.board), weights, spot.table.streets + 1)
        self.width = padded(max(map(len, self.board.holdings)))
        self.streets: list[Street] = []
        self._first_actions: dict[Node, int] = {}
        roots, boards = [_Root(self.root, (0, 0))], [self.board]
        while roots:
            roots = self._add_street(roots, boards)
            boards = [child for board in boards for child in board.children]
        self._starts: dict[tuple[Board, int], int] = {}
        self.size = 0
        for street in self.streets:
            for board in street.boards:
                for player, actions in enumerate(street.actions):
                    self._starts[board, player] = self.size
                    self.size += actions * padded(len(board.holdings[player]))

    def _add_street(self, roots: list[_Root], boards: list[Board]) -> list[_Root]:
        """Returns the next street's roots."""
        street, onward, actions = self.root.street + len(self.streets), list[_Root](), [0, 0]
        queue = [(node, (row, row), above) for row, (node, above) in enumerate(roots)]
        paid = np.array([[self.root.hand.committed[seat]] for seat in self.root.seats])
        records = []
        for node, reach, above in queue:  # which grows meanwhile
            kind, child, children, first_action = END, 0, 0, 0
            payoffs = np.zeros((2, 3))
            if node.street > street:
                kind, child = DEAL, len(onward)
                onward.append(_Root(node, reach))
            elif node.player is None:
                payoffs = (node.payoffs + paid) / self.spot.pot
            else:
                kind, child, children = node.player, len(queue), len(node.children)
                first_action = self._first_actions[node] = actions[kind]
                actions[kind] += children
                for row, each in enumerate(node.children.values(), child):
                    queue.append((each, (reach[0], row) if kind else (row, reach[1]), (0, 0)))
            records.append((kind, child, children, first_action, reach, above, payoffs))
        nodes = np.array(records, NODE)
        if nodes["payoffs"].max() > _MOST_POTS:
            raise HoldemError(
                f"the bets can grow to over {_MOST_POTS:,} times the pot, which is too deep to "
                "solve; use smaller stacks or set max_raises"
            )
        self.streets.append(Street(nodes, len(roots), actions, boards))
        return onward

    def numbers(self, flat: Array, node: Node, board: Board) -> Array:
        """(holdings, actions): a decision's part of an array that is laid out as the regrets."""
        assert node.player is not None
        holdings, actions = len(board.holdings[node.player]), len(node.children)
        start = self._starts[board, node.player] + self._first_actions[node] * padded(holdings)
        blocks = flat[start : start + actions * padded(holdings)].reshape(-1, actions, WIDTH)
        return blocks.transpose(0, 2, 1).reshape(-1, actions)[:holdings]

    def flat(self, regrets: Array, totals: Array) -> FlatTree:
        """The arrays for the kernels."""
        boards = [board for street in self.streets for board in street.boards]
        numbers = {board: number for number, board in enumerate(boards)}
        records = np.zeros(len(boards), BOARD)
        line_ups = np.zeros((len(boards), 2, self.width), RANKED)
        # A board's places, once for each card that it stands for. The root's are in HOLDINGS.
        places = {self.board: [self.board.holdings]}
        first_node = 0
        for street in self.streets:
            for board in street.boards:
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
