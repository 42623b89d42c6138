"""Schedule: which cards a match deals, and who sits where."""

import hmac
from dataclasses import dataclass

import numpy as np

from holdem_env import TableConfig
from holdem_env.arrays import Array


def secret_number(secret: bytes, *purpose: object) -> int:
    """62 bits for one purpose, which tell nothing of the secret or of those for any other."""
    return int.from_bytes(hmac.digest(secret, repr(purpose).encode(), "sha256")[:8]) >> 2


def hands_a_deal(table: TableConfig) -> int:
    """The hands of each deal that a player is dealt into: it sits out its turn at an empty seat."""
    return sum(map(bool, table.starting_stacks))


@dataclass(frozen=True)
class Schedule:
    """Each numbered deal is played once for each seat. These are its plays, numbered from 0.

    With `fresh`, each play has cards of its own. With `watched`, the cards repeat before agents
    that might remember them, so all first plays come before any repeat, and are kept apart.
    With a `secret`, no hand's cards can be worked out from the seed or from other hands.
    """

    table: TableConfig
    seed: int
    deals: range
    fresh: bool = False
    watched: bool = False
    secret: bytes | None = None

    @property
    def passes(self) -> list[range]:
        """The plays of each pass through the deals. Players start afresh between two passes."""
        plays = range(self.table.num_players)
        return [range(play, play + 1) for play in plays] if self.watched else [plays]

    def rotations(self, deals: Array, plays: Array) -> Array:
        """By how many seats the players have moved round in each of these hands."""
        seats = self.table.num_players
        if not self.watched or len(set(self.table.starting_stacks)) == 1:
            return plays
        # Where seats differ, a player's first plays must come from each of them alike.
        return (plays + (deals - self.deals.start) * seats // len(self.deals)) % seats

    def cards(self, deals: Array, rotations: Array) -> Array:
        """The number that each hand is dealt by. No fresh one is a duplicate match's too."""
        orbit = self.table.num_players  # numbers move by whole orbits, so that the button stays
        numbers = deals + (1 + rotations) * (orbit << 32) if self.fresh else deals
        if self.secret:
            drawn = np.array([secret_number(self.secret, each) for each in numbers.tolist()])
            return drawn - drawn % orbit + numbers % orbit
        return numbers
