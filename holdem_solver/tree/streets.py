"""Cuts a betting tree into streets, and numbers each street's nodes for the kernels.

A street's nodes are numbered from its roots, each of which follows a DEAL node of the street
before, and a node's children are neighbours.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from holdem_env import HoldemError
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.records import DEAL, END, NODE

# Beyond this, 32-bit floats cannot tell a pot from the rounding of the largest result.
_MOST_POTS = 20_000


class Root(NamedTuple):
    """Where a street's play starts."""

    node: Node
    above: tuple[int, int] = (0, 0)  # the rows of the street before that hold the players' reach


def in_pots(end: Node, start: Node) -> list[list[float]]:
    """Each player's payoffs at an end, counted from `start` on and in units of the pot there."""
    paid, pot = start.hand.committed, start.hand.pot
    return [
        [(chips + paid[seat]) / pot for chips in payoffs]
        for seat, payoffs in zip(start.seats, end.payoffs, strict=True)
    ]


class Street:
    """The part of a tree that is played on one `street`, from these roots. `start` is the tree's.

    Attributes:
        nodes: A NODE record for each.
        rows: Each node's place among them.
        roots: How many there are.
        actions: By player, those of all their decisions together.
        onward: The next street's roots.
    """

    def __init__(self, roots: Sequence[Root], street: int, start: Node) -> None:
        self.roots, self.actions, self.onward = len(roots), [0, 0], list[Root]()
        queue = [(node, (row, row), above) for row, (node, above) in enumerate(roots)]
        records, nothing = [], [[0.0] * 3] * 2
        for node, reach, above in queue:  # which grows meanwhile
            kind, child, children, first_action, payoffs = END, 0, 0, 0, nothing
            if node.street > street:
                kind, child = DEAL, len(self.onward)
                self.onward.append(Root(node, reach))
            elif node.player is None:
                payoffs = in_pots(node, start)
            else:
                kind, child, children = node.player, len(queue), len(node.children)
                first_action = self.actions[kind]
                self.actions[kind] += children
                for row, each in enumerate(node.children.values(), child):
                    queue.append((each, (reach[0], row) if kind else (row, reach[1]), (0, 0)))
            records.append((kind, child, children, first_action, reach, above, 0, payoffs))
        self.nodes = np.array(records, NODE)
        self.rows = {node: row for row, (node, _, _) in enumerate(queue)}
        if self.nodes["payoffs"].max(initial=0) > _MOST_POTS:
            raise HoldemError(
                f"the bets can grow to over {_MOST_POTS:,} times the pot, which is too deep to "
                "solve; use smaller stacks or set max_raises"
            )
