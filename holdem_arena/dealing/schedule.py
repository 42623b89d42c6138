"""Schedule: which cards a match deals, and who sits where."""

from dataclasses import dataclass

from holdem_env import TableConfig
from holdem_env.arrays import Array


def hands_a_deal(table: TableConfig) -> int:
    """The hands of each deal that a player is dealt into: it sits out its turn at an empty seat."""
    return sum(map(bool, table.starting_stacks))


@dataclass(frozen=True)
class Schedule:
    """Each numbered deal is played once for each seat. These are its plays, numbered from 0.

    With `fresh`, each play has cards of its own. With `watched`, the cards repeat before agents
    that might remember them, so all first plays come before any repeat, and are kept apart.
    """

    table: TableConfig
    seed: int
    deals: range
    fresh: bool = False
    watched: bool = False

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
        apart = self.table.num_players << 32  # whole orbits, so that the button stays
        return deals + (1 + rotations) * apart if self.fresh else deals
