"""Turns hand histories into arrays for imitation and offline learning."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.state import NO_MOVE, UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike, quoted
from holdem_env.game.actions import Action, RaiseTo
from holdem_env.game.hand import Hand
from holdem_env.game.translation import likeliest
from holdem_env.histories.playback import Playback
from holdem_env.histories.reader import read_histories
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import Script
from holdem_env.layout import observation_size
from holdem_env.table.config import Betting, TableLike
from holdem_env.table.sizes import RaiseSize, parse_sizes


class _Arrays(NamedTuple):
    observations: Array
    action_masks: Array
    actions: Array
    rewards: Array


class Decisions(_Arrays):
    """Four arrays with a row for each decision, which unpack as a tuple does.

    `observations` and `action_masks` are what the actor saw, and `actions` what they did.
    `rewards` is what the whole hand paid them, in big blinds. `left_out` counts, by reason, the
    hands that gave no row.
    """

    left_out: Mapping[str, int] = MappingProxyType({})


def _numbered(action: Action, hand: Hand, moves: list[int]) -> int | None:
    """The offered action that this one stands for.

    A raise where the rules offer none plays as a call. Nothing is like a fold when a check is free.
    """
    if not isinstance(action, RaiseTo):
        return None if moves[int(action)] == NO_MOVE else int(action)
    if (legal := hand.legal).raise_to is None:
        return 1
    number = likeliest(np.array(moves), action.amount, hand.pot + legal.call_amount, max(hand.bets))
    return None if number < 0 else number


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
        number = _numbered(action, hand, hand._moves(own_sizes))
        if number is not None:
            seen = hand.observe(seat, own_sizes)
            reward = payoffs[seat] / script.table.big_blind
            yield seen["observation"], seen["action_mask"], number, reward


def _unusable(replay: Replay, num_players: int | None, betting: Betting | None) -> str | None:
    if replay.status != "matched":
        return replay.status
    if replay.payoffs is None or replay._script is None:
        return "without a known result"
    if replay.duplicate:
        return "read before"
    if betting not in (None, replay._script.table.betting):
        return "of another betting structure"
    return None if num_players in (None, len(replay.payoffs)) else "with another number of players"


def _told(left_out: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in left_out.most_common())


def history_arrays(
    paths: PathLike | Iterable[PathLike],
    *,
    num_players: int | None = None,
    betting: Betting | None = None,
    raise_sizes: Sequence[RaiseSize] | None = None,
    players: Sequence[str] | None = None,
    table: TableLike | None = None,
) -> Decisions:
    """The decisions in the files' finished, matched hands whose actor's cards are known.

    `paths` are files or folders. `num_players` and `betting` keep the hands of one table size and
    structure, and `players` the decisions of those names. A raise becomes one of `raise_sizes` (by
    default the tables' own). If hands are left out, a warning and `left_out` say how many and why.
    """
    hands, left_out, seated, structures = [], Counter[str](), set[str](), set[str]()
    for replay in read_histories(paths, table):
        seated.update(replay.players)
        structures.update([replay._script.table.betting] if replay._script else [])
        if reason := _unusable(replay, num_players, betting):
            left_out[reason] += 1
        elif replay._script and replay.payoffs:
            hands.append((replay._script, replay.payoffs))
    total = len(hands) + left_out.total()
    counts = sorted({len(payoffs) for _, payoffs in hands})
    if betting and structures and betting not in structures:
        held, wanted = (name.replace("_", " ") for name in (min(structures), betting))
        raise HoldemError(f"the history holds {held} hands, and the table is {wanted}")
    if not counts:
        wanted = f" of {num_players} players" if num_players else ""
        why = f": {_told(left_out)}" if left_out else ""
        raise HoldemError(f"the files hold no finished, matched hand{wanted}{why}")
    if len(counts) > 1:
        raise HoldemError(
            f"the hands have {counts} players, and an observation's size depends on that; "
            "choose with num_players"
        )
    if raise_sizes is None:
        raise_sizes = max((script.table.raise_sizes for script, _ in hands), key=len)
    sizes, names = parse_sizes(raise_sizes), [players] if isinstance(players, str) else players
    for name in (name for name in names or () if name not in seated):
        hint = "".join(f"; did you mean {quoted(n)}?" for n in get_close_matches(name, seated, 1))
        warnings.warn(f"{quoted(name)} is in none of the hands{hint}", stacklevel=2)
    rows: list[tuple[Array, Array, int, float]] = []
    for script, payoffs in hands:
        rows += (found := list(_rows(script, payoffs, sizes, names)))
        if not found:
            whose = "the chosen players' " if names else ""
            left_out[f"without a decision made with {whose}known cards"] += 1
    if left_out:
        warnings.warn(
            f"left out {left_out.total():,} of {total:,} hands: {_told(left_out)}", stacklevel=2
        )
    observations, masks, actions, rewards = zip(*rows, strict=True) if rows else ((),) * 4
    decisions = Decisions(
        np.array(observations, np.float32).reshape(-1, observation_size(counts[0])),
        np.array(masks, np.int8).reshape(-1, len(sizes) + 2),
        np.array(actions, np.int64),
        np.array(rewards, np.float32),
    )
    decisions.left_out = dict(left_out)
    return decisions
