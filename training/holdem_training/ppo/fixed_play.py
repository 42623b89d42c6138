"""Asks a fixed agent for its moves, and puts them in the learner's terms for the critic."""

from typing import NamedTuple

import numpy as np

from holdem_arena.players.player import Choice, Player
from holdem_arena.players.trusted import PolicyPlayer
from holdem_env.arrays import Array
from holdem_env.game.tables import Tables
from holdem_env.kernels import FOLD, inlined, pick, threaded


class Played(NamedTuple):
    """A row a decision: the move itself, and what it and the policy are on the learner's menu."""

    moves: Array
    actions: Array
    policy: Array


@inlined
def _nearest(menu: Array, move: int) -> int:
    """The learner's action that is most like a move. A raise goes by the ratio of the amounts."""
    if move <= 0:
        return 0 if move == FOLD else 1
    nearest, least = len(menu) - 1, np.inf
    for action in range(2, len(menu)):
        ratio = max(menu[action] / move, move / menu[action]) if menu[action] > 0 else np.inf
        if ratio < least:
            nearest, least = action, ratio
    return nearest


@threaded
def _translate(chances: Array, moves: Array, uniforms: Array, menus: Array, out: Played) -> None:
    for row in range(len(chances)):
        for action, chance in enumerate(chances[row]):
            if chance > 0:
                out.policy[row, _nearest(menus[row], moves[row, action])] += chance
        out.moves[row] = moves[row, pick(chances[row], uniforms[row])]
        out.actions[row] = _nearest(menus[row], out.moves[row])


def _ask(player: Player, tables: Tables, rows: Array) -> Choice:
    if isinstance(player, PolicyPlayer):
        return player.choose_rows(tables, rows, tables.actors[rows])
    answers = [player.choose(tables.hand(row)) for row in rows.tolist()]
    return Choice(*map(np.concatenate, zip(*answers, strict=True)))


def play_fixed(
    player: Player, tables: Tables, rows: Array, menus: Array, rng: np.random.Generator
) -> Played:
    """`menus` has the move behind each of the learner's actions at these rows.

    The action is drawn with exactly the chance that `policy` gives it, so the critic's values
    take the luck out of the agent's choices without a bias, however ill the sizes match.
    """
    chances, moves = _ask(player, tables, rows)
    numbers = np.zeros((2, len(rows)), np.int64)
    out = Played(numbers[0], numbers[1], np.zeros(menus.shape, np.float32))
    _translate(chances, moves, rng.random(len(rows)), menus, out)
    return out
