"""Who sits where in a shard of tables: the learner, and its rivals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import nn

from holdem_arena.players.player import Player
from holdem_env.arrays import Array

LEARNER = -1  # in place of a rival's number


@dataclass(frozen=True)
class Rival:
    """Shares a part of the tables with the learner. It is a `network` or else a `player`."""

    share: float
    network: nn.Module | None = None  # with the learner's own inputs and actions
    player: Player | None = None  # a fixed agent, with raise sizes of its own
    # An exploiter learns too, in one seat against the learner in all the others. Any other rival
    # never explores, and takes all the seats but one.
    exploits: bool = False

    @property
    def distinct(self) -> bool:
        """Whether the critic must be told of it. A past self plays nearly as the learner does."""
        return self.exploits or self.player is not None


def random_seats(stacks: Array, rng: np.random.Generator) -> Array:
    """One seat with chips at each table."""
    return (rng.random(stacks.shape) + (stacks > 0)).argmax(axis=1)


def random_turns(stacks: Array, rng: np.random.Generator) -> Array:
    """Each seat's place, from 0, in a random order that has the empty seats last."""
    return (rng.random(stacks.shape) + (stacks == 0)).argsort(axis=1).argsort(axis=1)


def role_size(distinct_rivals: int, num_players: int) -> int:
    """How many of the critic's inputs say who sits at the table."""
    return distinct_rivals + num_players if distinct_rivals else 0


class Seating:
    """Gives each table a rival or none, and draws the seat of whoever is alone of their kind."""

    def __init__(self, rivals: Sequence[Rival], stacks: Array, rng: np.random.Generator) -> None:
        count, players = stacks.shape
        self._rows = np.arange(count)
        self.owners: Array = np.full(stacks.shape, LEARNER)  # by table and seat
        self._lone = np.zeros(count, np.int64)
        self._roles: Array = np.zeros((count, sum(rival.distinct for rival in rivals)), np.float32)
        if not rivals:
            return
        # The random offset gives a share of less than one table its due over many shards.
        edges = np.cumsum([rival.share for rival in rivals])
        numbers = np.searchsorted(edges, (self._rows + rng.random()) / count, side="right")
        self._lone = random_seats(stacks, rng)
        alone = self._lone[:, None] == np.arange(players)
        for number, rival in enumerate(rivals):
            self.owners[(numbers == number)[:, None] & (alone == rival.exploits)] = number
        distinct = [number for number, rival in enumerate(rivals) if rival.distinct]
        self._roles[:] = numbers[:, None] == distinct

    def to_act(self, actors: Array) -> Array:
        """The number of the rival who is to act at each table, or LEARNER."""
        return self.owners[self._rows, actors]

    def describe(self, seats: Array, out: Array) -> None:
        """Writes the critic's role inputs: the table's rival, and the lone seat among `seats`."""
        if kinds := self._roles.shape[1]:
            out[:, :kinds] = self._roles
            out[:, kinds:] = (seats == self._lone[:, None]) & self._roles.any(axis=1, keepdims=True)
