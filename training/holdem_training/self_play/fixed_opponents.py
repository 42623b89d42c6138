"""Asks a fixed opponent for its moves, and puts them in the actor's terms for the critic."""

from typing import Any

import numpy as np

from holdem_arena.players.player import Choice, Player
from holdem_arena.players.trusted import PolicyPlayer
from holdem_env.arrays import Array
from holdem_env.game.tables import Tables
from holdem_env.game.translation import likeliest
from holdem_env.kernels import FOLD, Record, inlined, pick, pot_after_call, threaded


def play_fixed(
    player: Player, tables: Tables, rows: Array, menus: Array, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """The moves at these rows, and what they and the player's policy are on the actor's `menus`.

    The action is drawn with exactly the chance that the policy gives it, so the critic's values
    take the luck out of the opponent's choices without a bias, however ill the sizes match.
    """
    moves, actions = np.zeros((2, len(rows)), np.int64)
    out = moves, actions, np.zeros(menus.shape, np.float32)
    _draw(tables.records, rows, _ask(player, tables, rows), rng.random(len(rows)), menus, out)
    return out


def _ask(player: Player, tables: Tables, rows: Array) -> Choice:
    if isinstance(player, PolicyPlayer):
        return player.choose_rows(tables, rows, tables.actors[rows])
    answers = [player.choose(tables.hand(row)) for row in rows.tolist()]
    shape = len(rows), max(moves.size for _, moves in answers)  # a range player's differ in length
    out = Choice(np.zeros(shape), np.zeros(shape, np.int64))
    for at, (chances, moves) in enumerate(answers):
        out.chances[at, : moves.size], out.moves[at, : moves.size] = chances, moves
    return out


@inlined
def _action_of(t: Record, menu: Array, move: int) -> int:
    if move <= 0:
        return 0 if move == FOLD else 1
    # Where the actor has no raise on offer, the critic hears of its last one.
    return likeliest(menu, move, pot_after_call(t), t.current_bet) % len(menu)


@threaded
def _draw(
    tables: Array, rows: Array, choice: Choice, uniforms: Array, menus: Array, out: Any
) -> None:
    moves, actions, policy = out
    for at, row in enumerate(rows):
        t, chances, offered = tables[row], choice.chances[at], choice.moves[at]
        for place, chance in enumerate(chances):
            if chance > 0:
                policy[at, _action_of(t, menus[at], offered[place])] += chance
        moves[at] = offered[pick(chances, uniforms[at])]
        actions[at] = _action_of(t, menus[at], moves[at])
