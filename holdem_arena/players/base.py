"""Players: agents as the arena seats them."""

import itertools
import os
import sys
import traceback
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from holdem_agents import load_agent
from holdem_agents.loading import is_user_code
from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike
from holdem_env.game.agents import check_fit, distributions, is_policy, raise_sizes_of
from holdem_env.game.hand import Hand
from holdem_env.game.moves import legal_move, offered_moves
from holdem_env.game.tables import Tables
from holdem_env.table.config import TableConfig
from holdem_env.table.sizes import size_array


class Choice(NamedTuple):
    """The engine's moves and the chance of each, a row for each decision."""

    chances: Array
    moves: Array


def certain(move: int) -> Choice:
    return Choice(np.ones((1, 1)), np.array([[move]], np.int64))


class Player:
    """Plays one hand at a time, and may remember what it has seen since `start_afresh`."""

    name: str
    forgets = True  # whether `start_afresh` can be trusted

    def start_afresh(self) -> None:
        """Forgets everything, as the deals to come may have been seen from another seat."""

    def reset(self) -> None:
        """Hears that a new game begins, with new deals."""

    def choose(self, hand: Hand) -> Choice:
        raise NotImplementedError

    def hand_over(self, hand: Hand, seat: int) -> None:
        """Sees how a hand ended."""

    def close(self) -> None:
        """Ends any process or connection."""


def describe(error: BaseException) -> str:
    """An agent's exception, with the line that raised it."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    try:
        yield
    except HoldemError as error:
        raise type(error)(f"{name}: {error}") from error
    except (Exception, SystemExit) as error:
        raise HoldemError(f"{name} raised {describe(error)}") from error


class PolicyPlayer(Player):
    """A policy in this process. It has no memory, so it can play many hands at once."""

    def __init__(self, name: str, policy: Any, table: TableConfig) -> None:
        self.name, self._policy = name, policy
        self._sizes = raise_sizes_of(policy, table)
        self._size_array = size_array(self._sizes)

    def _chances(self, observations: Array, masks: Array) -> Array:
        with _blamed_on(self.name):
            return distributions(self._policy, observations, masks)

    def choose(self, hand: Hand) -> Choice:
        assert hand.actor is not None
        seen = hand.observe(hand.actor, self._sizes)
        chances = self._chances(seen["observation"][None], seen["action_mask"][None])
        return Choice(chances, np.array([offered_moves(hand, self._sizes)], np.int64))

    def choose_rows(self, tables: Tables, rows: Array, seats: Array) -> Choice:
        masks, moves = tables.menu(rows, self._size_array)
        return Choice(self._chances(tables.observe(rows, seats.astype(np.int64)), masks), moves)


class BotPlayer(Player):
    """A bot in this process. One that came from a `spec` is built anew to start afresh."""

    def __init__(self, name: str, bot: Any, table: TableConfig, spec: str | None = None) -> None:
        self.name, self._bot, self._table, self._spec = name, bot, table, spec
        self._sizes = raise_sizes_of(bot, table)
        self._used = False

    def start_afresh(self) -> None:
        if self._spec and self._used:
            self._bot = _load_anew(self._spec, self._table)
        self._used = True
        self.reset()

    def reset(self) -> None:
        if hasattr(self._bot, "reset"):
            with _blamed_on(self.name):
                self._bot.reset()

    def choose(self, hand: Hand) -> Choice:
        assert hand.actor is not None
        with _blamed_on(self.name):
            return certain(legal_move(hand, self._bot.act(hand.view(hand.actor)), self._sizes))

    def hand_over(self, hand: Hand, seat: int) -> None:
        if hasattr(self._bot, "hand_over"):
            with _blamed_on(self.name):
                self._bot.hand_over(hand.view(seat))


def _load_anew(spec: PathLike, table: TableConfig, network: Any = None) -> Any:
    """Runs a `file.py:name` again, so that what it keeps in its globals is not shared."""
    if is_user_code(spec):
        file = str(Path(str(spec).rpartition(":")[0]).resolve())
        for name, module in list(sys.modules.items()):
            keys = getattr(module, "__dict__", {})
            if name != "__main__" and keys.get("__file__") == file and not keys.get("__spec__"):
                del sys.modules[name]
    return load_agent(spec, table, network=network)


def numbered_apart(names: Sequence[str], taken: Collection[str | None] = ()) -> list[str]:
    """The names, with (2), (3) and so on after those that repeat or are taken."""
    distinct: list[str] = []
    for name in names:
        tries = (f"{name} ({copy})" if copy > 1 else name for copy in itertools.count(1))
        distinct.append(next(each for each in tries if each not in distinct and each not in taken))
    return distinct


def seat_agent(agent: Any, table: TableConfig, name: str | None, network: Any = None) -> Player:
    """A player in this process for an agent, or for anything that `load_agent` takes."""
    spec = None
    if isinstance(agent, str | os.PathLike):
        spec = os.fspath(agent)
        agent = _load_anew(agent, table, network)
    name = name or spec or type(agent).__name__
    check_fit(agent, table, name)
    if is_policy(agent):
        return PolicyPlayer(name, agent, table)
    return BotPlayer(name, agent, table, spec)
