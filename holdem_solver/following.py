"""Finds a decision in a tree: by a line, or by an observation whose bets the tree may lack."""

import math

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.notation import Cards
from holdem_env.errors import HoldemError, IllegalAction
from holdem_env.game.actions import Action, RaiseTo
from holdem_env.game.hand import Hand
from holdem_env.game.lines import hand_after, line_of, read_line
from holdem_env.kernels import CALLED, CHECKED, RAISED
from holdem_env.layout import ACTION_WIDTH, BIG_BLINDS_PER_UNIT, observation_layout
from holdem_solver.asking import CARDS
from holdem_solver.tree import Node


def along(root: Node, line: str, board: Cards) -> tuple[list[tuple[Node, Action]], Node, Hand]:
    """The steps of a line from the root, the decision that it leads to, and that on the board."""
    node, path = root, list[tuple[Node, Action]]()
    for number, action in enumerate(read_line(root.hand, line), 1):
        if action not in node.children:
            amounts = [str(each.amount) for each in node.children if isinstance(each, RaiseTo)]
            raise HoldemError(
                f"action {number} of the line is not in the solved tree, which there has "
                + (f"raises to {', '.join(amounts)}" if amounts else "no raise")
            )
        path.append((node, action))
        node = node.children[action]
    return path, node, hand_after(root.hand.table, line_of(node.hand), board)


def _history(observation: Array, hand: Hand) -> list[tuple[int, int]]:
    """The kind and street total of each action that it shows from the hand's street on."""
    entries = observation[observation_layout(hand.table.num_players)["history"]]
    unit = BIG_BLINDS_PER_UNIT * hand.table.big_blind
    return [
        (round(4 * kind) - 1, round(total * unit))
        for _, street, kind, total in entries.reshape(-1, ACTION_WIDTH).tolist()
        if round(4 * street) - 1 >= hand.street
    ]


def _pot_fraction(hand: Hand, amount: int) -> float:
    return (amount - max(hand.bets)) / (hand.pot + hand.legal.call_amount)


def _nearest_child(node: Node, hand: Hand, action: Action) -> Node | None:
    """A raise counts as the one whose share of the pot is the nearest, by their ratio."""
    if not isinstance(action, RaiseTo):
        return node.children.get(action)
    real = _pot_fraction(hand, action.amount)
    distances = {
        child: abs(math.log(_pot_fraction(node.hand, each.amount) / real))
        for each, child in node.children.items()
        if isinstance(each, RaiseTo)
    }
    return min(distances, key=distances.__getitem__, default=None)


def node_for(root: Node, observation: Array) -> Node | None:
    """The decision that stands for the observed one, or None if the tree has nothing like it.

    Raises HoldemError if the observed hand did not pass through the root.
    """
    hand = root.hand
    node: Node | None = root
    assert hand.actor is not None
    before = len(_history(hand.observe(hand.actor)["observation"], hand))
    try:
        for kind, total in _history(observation, hand)[before:]:
            action: Action = int(kind in (CHECKED, CALLED))
            if kind == RAISED:
                least, most = hand.legal.raise_to or (0, 0)
                action = RaiseTo(min(max(total, least), most))  # large amounts come rounded
            played = hand.copy()
            played.step(action)
            node, hand = node and _nearest_child(node, hand, action), played
        replayed = hand.observe(hand.actor or 0)["observation"]
    except IllegalAction:
        replayed = np.full_like(observation, np.nan)
    if hand.done or not np.allclose(replayed[CARDS.stop :], observation[CARDS.stop :], 1e-4, 1e-6):
        raise HoldemError("this hand has other stakes or another line")
    return node if node and node.player is not None else None


def offered_number(number: int, mask: Array) -> int:
    """The numbered action itself if the mask has it, or else the nearest raise, or else a call."""
    raises = 2 + np.flatnonzero(mask[2:])
    if mask[number] or number < 2 or not len(raises):
        return number if mask[number] else 1
    return int(raises[np.abs(raises - number).argmin()])
