"""RangeTracker: what an agent's actions say about its cards."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from holdem_env import Action, Agent, PublicState, RaiseTo
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS, HOLDINGS
from holdem_env.cards.sets import card_sets
from holdem_env.game.translation import translate
from holdem_env.table.endgame import opening_of
from holdem_solver.ranges.asking import Play, ask

_MOST_SHARED = 1000  # answers before the flop


def _as_dealt(state: PublicState, seat: int) -> tuple[int, Array | float]:
    """As an agent's `starting_range`: from the hand's first action, with the table's range."""
    return 0, opening_of(state.table).ranges[seat == state.button] if state.table.endgame else 1.0


class RangeTracker:
    """One seat's range in one hand, by Bayes' rule, if a policy or a range player has the seat.

    Trackers that are given one dict as `preflop` share the agent's answers before the flop.
    For a seat that only roughly plays as the agent does, `doubt` is added to every chance.

    Attributes:
        weights: For each holding, the chance that the agent plays it as the seat has played.
        dealt: The weights that `follow` began with.
    """

    def __init__(
        self, agent: Agent, preflop: dict[PublicState, Play] | None = None, doubt: float = 0.0
    ) -> None:
        self._agent, self._asked = agent, dict[PublicState, Play]()
        self._doubt = doubt
        self._preflop = {} if preflop is None else preflop
        self.dealt = self.weights = np.ones(len(HOLDINGS))

    def rule_out(self, cards: Sequence[int]) -> None:
        """Drops the holdings that need one of these cards."""
        self.weights = self.weights * (HOLDING_SETS & card_sets(np.array(cards)) == 0)

    def play(self, state: PublicState) -> Play:
        """How the agent plays the holdings that it may have, at one of the seat's decisions."""
        shared = not state.street and (state in self._preflop or len(self._preflop) < _MOST_SHARED)
        if state not in (known := self._preflop if shared else self._asked):
            known[state] = ask(self._agent, state, self.weights > 0 if state.street else None)
        return known[state]

    def _chance(self, state: PublicState, action: Action) -> Array | float:
        """A raise that is none of the agent's is translated into those that it makes."""
        play = self.play(state)
        if action in play or not isinstance(action, RaiseTo):
            return play.get(action, 0.0)
        made = [a for a, p in play.items() if isinstance(a, RaiseTo) and self.weights @ p]
        if not made:
            return 0.0
        totals, pot = np.array([a.amount for a in made]), state.pot + state.legal.call_amount
        lower, upper, share = translate(totals, action.amount, pot, max(state.bets))
        return share * play[made[lower]] + (1 - share) * play[made[upper]]

    def update(self, state: PublicState, action: Action) -> bool:
        """Takes in the seat's action. If no holding takes it, False and no change."""
        return self.weigh(np.minimum(self._chance(state, action) + self._doubt, 1))

    def weigh(self, chances: Array | float) -> bool:
        """As `update`, given each holding's chance of the action."""
        weights = self.weights * chances
        self.weights = weights if (taken := bool(weights.any())) else self.weights
        return taken

    def follow(self, state: PublicState, seat: int) -> list[int]:
        """Takes in a hand up to `state`. Returns the numbers of the actions that no holding takes.

        An agent that plays only from a spot says by `starting_range` where, and with what range.
        """
        start, weights = getattr(self._agent, "starting_range", _as_dealt)(state, seat)
        self.dealt = self.weights = self.weights * weights * state.possible
        steps = islice(enumerate(state.path(), 1), start, None)
        return [n for n, (at, action) in steps if at.actor == seat and not self.update(at, action)]
