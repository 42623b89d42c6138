"""Finds a decision in a tree: by a line of the tree's own, or by a hand whose bets it may lack."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from holdem_env import (
    Action,
    Hand,
    HoldemError,
    IllegalAction,
    PublicState,
    RaiseTo,
    observation_layout,
)
from holdem_env.arrays import Array
from holdem_env.game.lines import read_line
from holdem_env.game.translation import translate
from holdem_env.kernels import CALLED, CHECKED, RAISED
from holdem_env.layout import ACTION_WIDTH, BIG_BLINDS_PER_UNIT
from holdem_solver.ranges.asking import CARDS
from holdem_solver.tree.nodes import Node

Path: TypeAlias = tuple[Node, ...]  # from the root


def node_after(root: Node, line: str) -> Node:
    """Where a line leads from the root. It must keep to the tree."""
    node = root
    for number, action in enumerate(read_line(root.hand, line), 1):
        if action not in node.children:
            amounts = [str(each.amount) for each in node.children if isinstance(each, RaiseTo)]
            raise HoldemError(
                f"action {number} of the line is not in the solved tree, which there has "
                + (f"raises to {', '.join(amounts)}" if amounts else "no raise")
            )
        node = node.children[action]
    return node


def _pot_fraction(at: Hand | PublicState, action: Action) -> float:
    """0 for what is no raise."""
    by = action.amount - max(at.bets) if isinstance(action, RaiseTo) else 0
    return by / (at.pot + at.legal.call_amount)


def paths_for(
    path: Path, steps: Sequence[tuple[PublicState, Action]], share: float = 1.0
) -> Iterator[tuple[Path, float]]:
    """The decisions that these further actions stand for, and the share of each.

    The shares fall short of 1 where the hand goes on past the tree's last raise or its end.
    """
    if (node := path[-1]).player is None or not share:
        return
    if not steps:
        yield path, share
    elif not isinstance(action := steps[0][1], RaiseTo):
        if action in node.children:
            yield from paths_for((*path, node.children[action]), steps[1:], share)
    elif (sizes := np.array([_pot_fraction(node.hand, each) for each in node.children])).any():
        lower, upper, chance = translate(sizes, _pot_fraction(*steps[0]), 1.0, 0.0)
        for place, part in ((lower, chance), (upper, 1 - chance)):
            child = list(node.children.values())[place]
            yield from paths_for((*path, child), steps[1:], share * part)


def betting_of(hand: Hand) -> Array:
    """What the actor observes besides the cards."""
    return hand.observe(hand.actor or 0)["observation"][CARDS.stop :]


def require_same_betting(hand: Hand, betting: Array) -> None:
    """Raises unless a hand in play looks so to its actor, but for the rounding of large amounts."""
    own = betting_of(hand)
    if hand.done or own.shape != betting.shape or not np.allclose(own, betting, 1e-4, 1e-6):
        raise HoldemError("this hand has other stakes or another line")


def _history(betting: Array, hand: Hand) -> list[tuple[int, int]]:
    """The kind and street total of each action that it shows from the hand's street on."""
    entries = betting[observation_layout(hand.table.num_players)["history"].start - CARDS.stop :]
    unit = BIG_BLINDS_PER_UNIT * hand.table.big_blind
    return [
        (round(4 * kind) - 1, round(total * unit))
        for _, street, kind, total in entries.reshape(-1, ACTION_WIDTH).tolist()
        if round(4 * street) - 1 >= hand.street
    ]


def observed_state(root: Node, betting: Array) -> PublicState:
    """The decision after the root that is observed so, on a stand-in board."""
    hand = root.hand.copy()
    try:
        for kind, total in _history(betting, hand)[len(_history(betting_of(hand), hand)) :]:
            least, most = hand.legal.raise_to or (0, 0)
            raised = RaiseTo(min(max(total, least), most))  # large amounts come rounded
            hand.step(raised if kind == RAISED else int(kind in (CHECKED, CALLED)))
    except IllegalAction:
        betting = betting[:0]
    require_same_betting(hand, betting)
    return PublicState(hand)
