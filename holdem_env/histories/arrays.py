"""Turns hand histories into arrays for imitation and offline learning."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike
from holdem_env.game.actions import Action, RaiseTo
from holdem_env.histories.playback import Playback
from holdem_env.histories.reader import read_histories
from holdem_env.histories.script import Script
from holdem_env.layout import observation_size
from holdem_env.table.config import TableLike
from holdem_env.table.sizes import RaiseSize, parse_sizes


class Decisions(NamedTuple):
    """A row for each decision. `rewards` is what the whole hand paid the actor, in big blinds."""

    observations: Array
    action_masks: Array
    actions: Array
    rewards: Array


def _nearest(action: Action, moves: list[int]) -> int:
    """The offered action that is most like this one; of two raises as near, the smaller."""
    if not isinstance(action, RaiseTo):
        return int(action)
    raises = [number for number, move in enumerate(moves) if move > 0]
    return min(raises, key=lambda number: abs(moves[number] - action.amount), default=-1)


def _rows(
    script: Script, payoffs: list[int], sizes: Sequence[RaiseSize], players: Sequence[str] | None
) -> Iterator[tuple[Array, Array, int, float]]:
    playback = Playback(script)
    hand, own_sizes = playback.hand, None if sizes == script.table.raise_sizes else sizes
    for action in playback.decisions():
        seat = hand._actor
        if not script.knows(seat) or UNKNOWN in script.board[: playback.board_cards]:
            continue
        if players is not None and script.players[seat] not in players:
            continue
        if (number := _nearest(action, hand._moves(own_sizes))) >= 0:
            seen = hand.observe(seat, own_sizes)
            reward = payoffs[seat] / script.table.big_blind
            yield seen["observation"], seen["action_mask"], number, reward


def history_arrays(
    paths: PathLike | Iterable[PathLike],
    *,
    num_players: int | None = None,
    raise_sizes: Sequence[RaiseSize] | None = None,
    players: Sequence[str] | None = None,
    table: TableLike | None = None,
) -> Decisions:
    """The decisions in the files' finished, matched hands whose actor's cards are known.

    `num_players` keeps the hands of one table size, and `players` the decisions of those names.
    A raise becomes the nearest one offered under `raise_sizes` (by default the tables' own).
    """
    hands = [
        (replay._script, replay.payoffs)
        for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
        for replay in read_histories(path, table)
        if replay._script and replay.payoffs and num_players in (None, len(replay.payoffs))
    ]
    counts = sorted({len(payoffs) for _, payoffs in hands})
    if not counts:
        wanted = f" of {num_players} players" if num_players else ""
        raise HoldemError(f"the files hold no finished, matched hand{wanted}")
    if len(counts) > 1:
        raise HoldemError(
            f"the hands have {counts} players, and an observation's size depends on that; "
            "choose with num_players"
        )
    if raise_sizes is None:
        raise_sizes = max((script.table.raise_sizes for script, _ in hands), key=len)
    sizes, names = parse_sizes(raise_sizes), [players] if isinstance(players, str) else players
    rows = [row for script, payoffs in hands for row in _rows(script, payoffs, sizes, names)]
    observations, masks, actions, rewards = zip(*rows, strict=True) if rows else ((),) * 4
    return Decisions(
        np.array(observations, np.float32).reshape(-1, observation_size(counts[0])),
        np.array(masks, np.int8).reshape(-1, len(sizes) + 2),
        np.array(actions, np.int64),
        np.array(rewards, np.float32),
    )
