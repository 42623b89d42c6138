"""The league: whom the learner meets besides itself."""

import copy

import numpy as np
from torch import nn

from holdem_arena.players.seating import seat_agent
from holdem_training.algorithms import Assignment
from holdem_training.ppo.seating import Rival
from holdem_training.ppo.updates import Actor
from holdem_training.tensors import Parts, move_toward


class League:
    """Fixed opponents, a pool of the learner's past selves, and an exploiter that learns."""

    def __init__(self, assignment: Assignment, actor: nn.Module) -> None:
        config = assignment.config
        self._settings = settings = config.self_play
        self._lasting: list[Rival] = []
        for agent, share in assignment.opponents:
            player = seat_agent(agent, config.table, None)
            player.reset()
            self._lasting.append(Rival(share, player=player))
        self.exploiter: Actor | None = None
        if settings.exploiter_share:
            network, inputs = copy.deepcopy(actor), config.network.input_size(config.table)
            self.exploiter = Actor(network, inputs, len(self._lasting), network, settings.whitening)
            self._lasting.append(Rival(settings.exploiter_share, network, exploits=True))
        self.distinct_rivals = len(self._lasting)
        pool_size = settings.pool_size if settings.pool_share else 0
        self._pool = [copy.deepcopy(actor) for _ in range(pool_size)]

    def rivals(self, iteration: int, rng: np.random.Generator) -> tuple[Rival, ...]:
        """Those of one shard, with one of the past selves drawn for it."""
        filled = self._pool[: 1 + iteration // self._settings.pool_every]
        if not filled:
            return tuple(self._lasting)
        return *self._lasting, Rival(self._settings.pool_share, filled[rng.integers(len(filled))])

    def refresh(self, iterations: int, average: nn.Module) -> None:
        """After so many iterations, perhaps keeps the agent, or starts the exploiter from it."""
        turns, rest = divmod(iterations, self._settings.pool_every)
        if self._pool and not rest:
            move_toward(self._pool[turns % len(self._pool)], average, 1)
        if self.exploiter and iterations % self._settings.exploiter_every == 0:
            move_toward(self.exploiter.network, average, 1)

    def parts(self) -> Parts:
        parts: Parts = {"pool": nn.ModuleList(self._pool)}
        if self.exploiter:
            parts["exploiter"] = self.exploiter.network
            parts["exploiter_optimiser"] = self.exploiter.optimiser
        return parts
