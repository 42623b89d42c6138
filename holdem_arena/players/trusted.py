"""Players that run in this process with no guard: an agent's mistake is an error that names it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from holdem_agents.chat import ChatBot, ChatServerError
from holdem_arena.fairness.spot_check import answers_vary, is_ours
from holdem_arena.players.faults import describe, fault_of
from holdem_arena.players.player import (
    Choice,
    Player,
    agent_choice,
    check_or_fold,
    policy_choice,
)
from holdem_env import Hand, HoldemError, IllegalAction, PublicState, TableConfig
from holdem_env.arrays import Array
from holdem_env.game.agents import distributions, tell
from holdem_env.game.protocols import Agent, is_bot, raise_sizes_of, remembers
from holdem_env.game.tables import Tables
from holdem_env.table.sizes import size_array
from holdem_solver.ranges.asking import Play
from holdem_solver.ranges.tracker import RangeTracker


class TrustedPlayer(Player):
    """With `plays_on`, a mistake of a user's agent counts as a fault, and it checks or folds."""

    def __init__(self, name: str, agent: Agent, plays_on: bool) -> None:
        super().__init__(name)
        self.agent, self.forgets = agent, not remembers(agent)
        self.speaks_acpc = getattr(agent, "speaks_acpc", False)
        self.is_user_code = not is_ours(agent)
        self.plays_on = (plays_on and self.is_user_code) or isinstance(agent, ChatBot)
        self._preflop: dict[PublicState, Play] = {}

    @property
    def has_range(self) -> bool:
        """Whether it can be asked about holdings that it was not dealt, with no harm done."""
        return self.forgets and not self.plays_on and not is_bot(self.agent)

    def tracker(self) -> RangeTracker:
        """One for a new hand."""
        return RangeTracker(self.agent, self._preflop)

    def _is_bad_play(self, error: BaseException) -> bool:
        """A language model answers for its words, and not for its server or the disk."""
        wrong_words = isinstance(error, IllegalAction) or not isinstance(self.agent, ChatBot)
        return wrong_words and not isinstance(error, ChatServerError)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Meanwhile an error is the agent's."""
        try:
            yield
        except (Exception, SystemExit) as error:
            if self.plays_on and self._is_bad_play(error):
                self.count_fault(fault_of(error))
            elif isinstance(error, HoldemError):
                raise type(error)(f"{self.name}: {error}") from error
            else:
                raise HoldemError(f"{self.name} raised {describe(error)}") from error


class PolicyPlayer(TrustedPlayer):
    """A policy, which can play many hands at once."""

    def __init__(self, name: str, policy: Agent, table: TableConfig, plays_on: bool) -> None:
        super().__init__(name, policy, plays_on)
        self._table, self._sizes = table, raise_sizes_of(policy, table)
        self._size_array = size_array(self._sizes)

    def varies(self, situations: int) -> bool:
        """Spot-checks a user's policy."""
        return self.is_user_code and answers_vary(self.agent, self._table, situations)

    def _chances(self, observations: Array, masks: Array) -> Array:
        with self.blamed():
            return distributions(self.agent, observations, masks)
        return np.eye(masks.shape[1])[1 - masks[:, 0]]

    def _chances_despite_faults(self, observations: Array, masks: Array) -> Array:
        """Where a batch fails, only the rows that fail by themselves are checked or folded."""
        try:
            return distributions(self.agent, observations.copy(), masks)
        except (Exception, SystemExit) as error:
            earlier = self.faults.total()
            rows = [self._chances(observations[[row]], masks[[row]]) for row in range(len(masks))]
            if self.faults.total() == earlier:
                self.count_fault(fault_of(error))
            return np.concatenate(rows)

    def choose(self, hand: Hand) -> Choice:
        """The policy's distribution for the seat whose turn it is."""
        return policy_choice(hand, self._sizes, self._chances)

    def choose_rows(self, tables: Tables, rows: Array, seats: Array) -> Choice:
        """Its distribution at each of these rows, where `seats` are to act."""
        masks, moves = tables.menu(rows, self._size_array)
        ask = self._chances_despite_faults if self.plays_on else self._chances
        return Choice(ask(tables.observe(rows, seats.astype(np.int64)), masks), moves)


class BotPlayer(TrustedPlayer):
    """A bot or a range player. `rebuild`, where that can be, makes one that remembers nothing."""

    def __init__(
        self, name: str, bot: Agent, rebuild: Callable[[], Agent] | None, plays_on: bool
    ) -> None:
        super().__init__(name, bot, plays_on)
        self._rebuild, self._used = rebuild, False

    def start_afresh(self) -> None:
        """Replaces a bot that has played, where it can, and resets it."""
        if self._rebuild and self._used:
            self.agent = self._rebuild()
        self._used = True
        self.reset()

    def reset(self) -> None:
        """Calls the bot's `reset`, if it has one."""
        with self.blamed():
            tell(self.agent, "reset")

    def choose(self, hand: Hand) -> Choice:
        """Its answer for the seat whose turn it is."""
        with self.blamed():
            return agent_choice(self.agent, hand)
        return check_or_fold(hand)

    def hand_over(self, hand: Hand, seat: int) -> None:
        """Calls the bot's `hand_over`, if it has one."""
        if hasattr(self.agent, "hand_over"):
            with self.blamed():
                tell(self.agent, "hand_over", hand.view(seat))
