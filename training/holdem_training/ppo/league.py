"""The league: whom the learner meets besides itself."""

import copy

import numpy as np
from torch import nn

from holdem_arena.players.seating import seat_agent
from holdem_training.algorithms import Assignment
from holdem_training.ppo.seating import Rival
from holdem_training.tensors import move_toward


class League:
    """Fixed opponents, a pool of the learner's past selves, and an exploiter that learns."""

    def __init__(self, assignment: Assignment, actor: nn.Module) -> None:
        config = assignment.config
        self._settings = settings = config.self_play
        self.lasting: list[Rival] = []  # those that every shard has
        for agent, share in assignment.opponents:
            player = seat_agent(agent, config.table, None)
            player.reset()
            self.lasting.append(Rival(share, player=player))
        self._exploiter = copy.deepcopy(actor) if settings.exploiter_share else None
        if self._exploiter is not None:
            self.lasting.append(Rival(settings.exploiter_share, self._exploiter, exploits=True))
        pool_size = settings.pool_size if settings.pool_share else 0
        self.pool = nn.ModuleList(copy.deepcopy(actor) for _ in range(pool_size))

    def rivals(self, iteration: int, rng: np.random.Generator) -> tuple[Rival, ...]:
        """Those of one shard, with one of the past selves drawn for it."""
        filled = list(self.pool)[: 1 + iteration // self._settings.pool_every]
        if not filled:
            return tuple(self.lasting)
        return *self.lasting, Rival(self._settings.pool_share, filled[rng.integers(len(filled))])

    def refresh(self, iterations: int, average: nn.Module) -> None:
        """After so many iterations, perhaps keeps the agent, or starts the exploiter from it."""
        turns, rest = divmod(iterations, self._settings.pool_every)
        if self.pool and not rest:
            move_toward(self.pool[turns % len(self.pool)], average, 1)
        if self._exploiter is not None and iterations % self._settings.exploiter_every == 0:
            move_toward(self._exploiter, average, 1)
