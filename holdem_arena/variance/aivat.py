"""Full AIVAT (Burch et al., 2018), for two players of whom one or both can be asked about ranges.

The result of a hand is averaged over every holding with which such a player might have played it.
Then the luck of each deal and each known choice is taken out: a guess at the value of what came,
less the mean of that guess over all that could have come. A poor guess cannot bias the result.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from holdem_arena.players.player import move_of
from holdem_arena.variance.values import LINE, add_move_value, riding_on_cards
from holdem_env import Action, Hand, PublicState
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_INDEX, HOLDINGS
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.preflop import preflop_matchups
from holdem_env.cards.showdowns import Showdown
from holdem_env.game.agents import record_of
from holdem_env.table.setup import set_up
from holdem_solver.ranges.asking import Play
from holdem_solver.ranges.tracker import RangeTracker
from holdem_solver.tree.runouts import Runouts

# A searching agent's `opponent_values`.
Solved: TypeAlias = Callable[[PublicState, int], Mapping[Action | None, Array] | None]


class _Board:
    """Sums over ranges on the cards that are out. `rng` samples two cards that are to come."""

    def __init__(self, cards: list[int], size: int, rng: np.random.Generator) -> None:
        self.cards, self.showdown, self.missing = cards, Showdown(cards), size - len(cards)
        self._holdings = np.flatnonzero(self.showdown.possible)
        self._runouts = Runouts(cards, size, self._holdings, rng) if 0 < self.missing < 3 else None
        self.is_known = not 2 < self.missing < 5  # no table holds the equities of a shorter game

    def wins(self, reach: Array) -> Array:
        """For each holding, the weight of this reach that it beats if checked down, ties half."""
        if self.missing == 5:
            return np.einsum("ij,j", preflop_matchups(), reach)  # `@` would depend on threads
        if not self.missing:
            return self.showdown.values(reach, 1, 0.5, 0)
        wins = self.showdown.facing(reach) / 2
        if self._runouts:
            wins[self._holdings] += self._runouts.margins_against(reach[self._holdings]) / 2
        return wins


class Aivat:
    """Follows one heads-up hand from its deal.

    Args:
        trackers: By seat, for its range. A seat that has None counts with the cards that it holds.
        solved: By seat, for a player that knows what its opponent's holdings are worth.
    """

    def __init__(
        self,
        hand: Hand,
        trackers: Sequence[RangeTracker | None],
        solved: Sequence[Solved | None],
        rng: np.random.Generator,
    ) -> None:
        self._trackers, self._solved, self._rng = trackers, solved, rng
        self._rules, self._size = set_up(hand.table).rules[0], hand.table.streets + 1
        self.holdings = [HOLDING_INDEX[*parse_cards(cards)] for cards in hand.hole_cards]
        self._board = _Board([], self._size, rng)
        self._luck = self._stake(hand) * (self._equity() - 0.5)  # seat 0's, as all that follow

    def _reach(self, seat: int) -> Array:
        tracker = self._trackers[seat]
        weights = tracker.weights if tracker else np.arange(len(HOLDINGS)) == self.holdings[seat]
        return weights * self._board.showdown.possible / weights.max()

    def _equity(self) -> float:
        own, other, board = self._reach(0), self._reach(1), self._board
        return float(own @ board.wins(other) / (own @ board.showdown.facing(other)))

    def _stake(self, hand: Hand) -> float:
        """The chips that ride on the next cards."""
        return hand.pot if hand.done else riding_on_cards(self._rules, record_of(hand))[0]

    def _guesses(self, hand: Hand, play: Play, pairs: Array) -> Array:
        """The actor's net chips after each action. `pairs` weighs them by the actor's holding."""
        assert hand.actor is not None
        actor, other, facing = hand.actor, 1 - hand.actor, self._board.showdown.facing
        reaches, sums = [self._reach(actor) * each for each in play.values()], []
        for seat in (actor, other):
            if (ask := self._solved[seat]) and (values := ask(PublicState(hand), seat)):
                for action, reach, weights in zip(play, reaches, pairs, strict=True):
                    chips = values.get(action, values[None])
                    if seat == actor:  # then they are the other's chips, by the other's holding
                        sums.append(-((self._reach(other) * facing(reach)) @ chips))
                    else:
                        sums.append(weights @ chips)
                return np.array(sums) / pairs.sum(axis=1)
        wins, line = self._board.wins(self._reach(other)), np.zeros(1, LINE)[0]
        chips = np.zeros((len(play), 2))
        for action, reach, weights, out in zip(play, reaches, pairs, chips, strict=True):
            share = min(max(reach @ wins / weights.sum(), 0), 1)
            line["shares"][[actor, other]] = share, 1 - share
            add_move_value(self._rules, record_of(hand), line, move_of(action), 1.0, out)
        return chips[:, actor]

    def step(self, hand: Hand, play: Play, action: Action) -> None:
        """Plays the action, which was drawn by the actor's `play`."""
        assert hand.actor is not None
        actor = hand.actor
        own = self._reach(actor) * self._board.showdown.facing(self._reach(1 - actor)).clip(0)
        play = {each: chances for each, chances in play.items() if own @ chances > 0}
        if len(play) > 1 and action in play:
            pairs = own * np.array(list(play.values()))
            guesses, chances = self._guesses(hand, play, pairs), pairs.sum(axis=1)
            luck = guesses[list(play).index(action)] - chances @ guesses / chances.sum()
            self._luck += -luck if actor else luck
        if tracker := self._trackers[actor]:
            tracker.weigh(play.get(action, 1.0))
        hand.step(action)
        if len(hand.board) > len(self._board.cards):
            known, before = self._board.is_known, self._equity()
            self._board = _Board(parse_cards(hand.board), self._size, self._rng)
            self._luck += known * self._stake(hand) * (self._equity() - before)

    def result(self, payoffs: Sequence[Sequence[int]]) -> Array:
        """Each seat's corrected chips. `payoffs` are by seat, for a win, a tie and a loss."""
        reaches, showdown = (self._reach(0), self._reach(1)), self._board.showdown
        sums = [reaches[s] @ showdown.values(reaches[1 - s], *payoffs[s]) for s in (0, 1)]
        pairs = reaches[0] @ showdown.facing(reaches[1])
        return np.array(sums) / pairs - (self._luck, -self._luck)
