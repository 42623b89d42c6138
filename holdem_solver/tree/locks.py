"""Locks: play that is fixed at some decisions, by betting line and then by range."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from holdem_env import HoldemError, RaiseTo, Range
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.files import quoted
from holdem_solver.tree.following import node_after
from holdem_solver.tree.nodes import Node

Locks: TypeAlias = Mapping[str, Mapping["str | Range", Sequence[float]]]
PlainLocks: TypeAlias = dict[str, dict[str, list[float]]]

# In place of a chance of 0, so that the solve still has ranges, and an answer, in the line.
LEAST_CHANCE = 1e-9


def plain_locks(locks: Locks | None) -> PlainLocks:
    """With the ranges as text, as a file can hold them."""
    try:
        return {
            line.strip(): {
                Range(held).text(): list(map(float, chances)) for held, chances in play.items()
            }
            for line, play in (locks or {}).items()
        }
    except HoldemError as error:
        raise HoldemError(f"locks: {error}") from None
    except (AttributeError, TypeError, ValueError):
        raise HoldemError(
            'give locks by line and then by range, as in {"k": {"AA": [0, 1]}}'
        ) from None


def _chances(node: Node, given: list[float]) -> Array:
    if len(given) != len(node.children):
        passive = "fold", "call" if node.hand.legal.call_amount else "check"
        actions = [
            f"raise to {each.amount}" if isinstance(each, RaiseTo) else passive[each]
            for each in node.children
        ]
        raise HoldemError(
            f"give {len(actions)} chances, for {', '.join(actions)}; not {len(given)}"
        )
    if not (min(given) >= 0 and abs(sum(given) - 1) < 0.011):
        raise HoldemError(f"the chances must be from 0 to 1 and add up to 1, unlike {given}")
    return np.maximum(np.divide(given, sum(given)), LEAST_CHANCE)


def locked_play(locks: PlainLocks, root: Node, ranges: Sequence[Range]) -> dict[Node, Array]:
    """For each locked decision, a row of chances for each of HOLDINGS: zeros for a free one."""
    found: dict[Node, Array] = {}
    for line, play in locks.items():
        try:
            if (node := node_after(root, line)).player is None:
                raise HoldemError("the line ends the hand")
            rows = found.setdefault(node, np.zeros((len(HOLDINGS), len(node.children))))
            for text, chances in play.items():
                if not ((named := Range(text).weights > 0) * ranges[node.player].weights).any():
                    raise HoldemError(f"the player to act has none of {quoted(text)}")
                rows[named] = _chances(node, chances)
        except HoldemError as error:
            raise HoldemError(f"the lock at {quoted(line)}: {error}") from None
    return found
