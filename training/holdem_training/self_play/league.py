"""The league: whom the actor meets besides itself, and who sits where.

Each seat has an owner: one of the three networks below, or a fixed opponent by its number from 0.
"""

import copy
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field
from torch import nn

from holdem_arena.players.player import Player
from holdem_arena.players.seating import seat_agent
from holdem_env import Agent, TableConfig
from holdem_env.arrays import Array
from holdem_env.settings import Settings
from holdem_training.sections.values import Count, Share
from holdem_training.self_play.variety import random_seats
from holdem_training.tensors import move_toward

ACTOR, EXPLOITER, PAST_SELF = -1, -2, -3
NETWORK_OF = {ACTOR: "actor", EXPLOITER: "exploiter", PAST_SELF: "past_self"}


class LeagueSettings(Settings):
    """The shares of the tables with past selves and with an exploiter. At 0 each is left out."""

    pool_share: Share = 0.0
    pool_size: Annotated[int, Field(ge=1, le=100)] = 8
    pool_every: Count = 100  # iterations
    exploiter_share: Share = 0.0
    exploiter_every: Count = 100  # iterations, after which it starts again from the agent


class Lineup(NamedTuple):
    """The actor's opponents."""

    shares: dict[int, float]  # of the tables, by owner
    fixed: list[Player]
    roles: int  # how many of the critic's inputs say who sits at a table


class League:
    """The `fixed` opponents, a pool of past selves, and an exploiter that learns to beat the actor.

    `exploiter` holds that network by name, or nothing.
    """

    def __init__(
        self,
        settings: LeagueSettings,
        fixed: Sequence[tuple[Agent, float]],
        table: TableConfig,
        actor: nn.Module,
    ) -> None:
        self._settings = settings
        players = [seat_agent(agent, table, None) for agent, _ in fixed]
        for player in players:
            player.reset()
        shares = {number: share for number, (_, share) in enumerate(fixed)}
        self.exploiter: dict[str, nn.Module] = {}
        if settings.exploiter_share:
            shares[EXPLOITER] = settings.exploiter_share
            self.exploiter[NETWORK_OF[EXPLOITER]] = copy.deepcopy(actor)
        # The critic is not told of a past self, which plays nearly as the actor does.
        roles = len(shares) + table.num_players if shares else 0
        self.pool = nn.ModuleList()
        if settings.pool_share:
            shares[PAST_SELF] = settings.pool_share
            self.pool.extend(copy.deepcopy(actor) for _ in range(settings.pool_size))
        self.lineup = Lineup(shares, players, roles)

    def past_self(self, iteration: int, rng: np.random.Generator) -> dict[str, nn.Module]:
        """One of those kept so far, by name, for one shard. Without a pool there is none."""
        kept = list(self.pool)[: 1 + iteration // self._settings.pool_every]
        return {NETWORK_OF[PAST_SELF]: kept[rng.integers(len(kept))]} if kept else {}

    def refresh(self, iterations: int, average: nn.Module) -> None:
        """After so many iterations, perhaps keeps the agent, or starts the exploiter from it."""
        turns, rest = divmod(iterations, self._settings.pool_every)
        if self.pool and not rest:
            move_toward(self.pool[turns % len(self.pool)], average, 1)
        if self.exploiter and iterations % self._settings.exploiter_every == 0:
            move_toward(self.exploiter[NETWORK_OF[EXPLOITER]], average, 1)


class Seating:
    """The `owners` of a shard's seats, by table and seat.

    The exploiter takes one seat at its tables. Any other opponent takes all the seats but one.
    """

    def __init__(self, lineup: Lineup, stacks: Array, rng: np.random.Generator) -> None:
        count, players = stacks.shape
        self.lineup, self.owners = lineup, np.full(stacks.shape, ACTOR)
        if not lineup.shares:
            return
        # The random offset gives a share of less than one table its due over many shards.
        edges = np.cumsum(list(lineup.shares.values()))
        places = np.searchsorted(edges, (np.arange(count) + rng.random()) / count, side="right")
        self._lone = random_seats(stacks, rng)[:, None]  # whoever is alone of their kind
        alone = self._lone == np.arange(players)
        for place, owner in enumerate(lineup.shares):
            self.owners[(places == place)[:, None] & (alone == (owner == EXPLOITER))] = owner
        self._opponent = places[:, None] == np.arange(max(0, lineup.roles - players))

    def describe(self, seats: Array, out: Array) -> None:
        """Writes the critic's role inputs: the table's opponent, and the lone one among `seats`."""
        if self.lineup.roles:
            lone = (seats == self._lone) & self._opponent.any(axis=1, keepdims=True)
            out[:] = np.hstack([self._opponent, lone])
