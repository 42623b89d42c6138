"""Players that run in this process with no guard: an agent's mistake is an error that names it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from holdem_arena.players.faults import describe
from holdem_arena.players.player import Choice, Player, certain, policy_choice
from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.game.agents import bot_move, distributions
from holdem_env.game.hand import Hand
from holdem_env.game.protocols import Agent, raise_sizes_of
from holdem_env.game.tables import Tables
from holdem_env.table.config import TableConfig
from holdem_env.table.sizes import size_array


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    try:
        yield
    except HoldemError as error:
        raise type(error)(f"{name}: {error}") from error
    except (Exception, SystemExit) as error:
        raise HoldemError(f"{name} raised {describe(error)}") from error


class PolicyPlayer(Player):
    """A policy. It has no memory, so it can play many hands at once."""

    def __init__(self, name: str, policy: Agent, table: TableConfig) -> None:
        self.name, self._policy = name, policy
        self._sizes = raise_sizes_of(policy, table)
        self._size_array = size_array(self._sizes)

    def _chances(self, observations: Array, masks: Array) -> Array:
        with _blamed_on(self.name):
            return distributions(self._policy, observations, masks)

    def choose(self, hand: Hand) -> Choice:
        """The policy's distribution for the seat whose turn it is."""
        return policy_choice(hand, self._sizes, self._chances)

    def choose_rows(self, tables: Tables, rows: Array, seats: Array) -> Choice:
        """Its distribution at each of these rows, where `seats` are to act."""
        masks, moves = tables.menu(rows, self._size_array)
        return Choice(self._chances(tables.observe(rows, seats.astype(np.int64)), masks), moves)


class BotPlayer(Player):
    """A bot. `rebuild`, if there is a way to, makes another that remembers nothing."""

    def __init__(self, name: str, bot: Agent, rebuild: Callable[[], Agent] | None = None) -> None:
        self.name, self._bot, self._rebuild = name, bot, rebuild
        self._used = False

    def start_afresh(self) -> None:
        """Replaces a bot that has played, where it can, and resets it."""
        if self._rebuild and self._used:
            self._bot = self._rebuild()
        self._used = True
        self.reset()

    def reset(self) -> None:
        """Calls the bot's `reset`, if it has one."""
        if hasattr(self._bot, "reset"):
            with _blamed_on(self.name):
                self._bot.reset()

    def choose(self, hand: Hand) -> Choice:
        """The bot's answer to its view."""
        with _blamed_on(self.name):
            return certain(bot_move(self._bot, hand))

    def hand_over(self, hand: Hand, seat: int) -> None:
        """Calls the bot's `hand_over`, if it has one."""
        if hasattr(self._bot, "hand_over"):
            with _blamed_on(self.name):
                self._bot.hand_over(hand.view(seat))
