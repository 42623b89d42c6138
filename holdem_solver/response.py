"""The best response to an agent, for all 1,326 holdings at once, card removal included.

The agent is asked as the walk comes to each of its decisions, so nothing needs to fit in memory.
A reach is by holding: its weight times the chance that it is played to here. Values are by the
responder's holding: its net chips in the hand, times the agent's reach, summed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from holdem_env import Action, Agent, HoldemError, PublicState, RaiseTo
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.preflop import preflop_matchups
from holdem_env.cards.showdowns import Showdown
from holdem_solver.ranges.asking import Play, ask
from holdem_solver.tree.nodes import Node

Map: TypeAlias = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

WON, CEILING = range(2)  # the rows of values: the response's, and the most that any could have
MAX_QUESTIONS = 500_000  # each is about a whole range, and takes a network a few milliseconds
_DEEPEST = 100  # actions. Past them the responder stops raising, or some trees would have no end
_RARE = 1e-7  # a decision that self-play comes to less often than this is not looked into


@dataclass(frozen=True)
class Task:
    """Who responds to whom, and how thoroughly.

    Attributes:
        agent: The opponent.
        player: The responder: 0 or 1.
        cutoff: The responder raises no more where the agent's reach is less than this. It is
            first divided by the responder's number of choices at each of its earlier raises.
        deck, held: The cards that may come, and how many of them the players hold.
        keeps_choices: Whether the walk's `choices` take in those on later boards.
        one_card: Deal a single card in place of all, to estimate the work. Too much is refused.
    """

    agent: Agent
    player: int
    cutoff: float = 0.0
    one_card: bool = False
    deck: Sequence[int] = range(52)
    held: int = 4
    keeps_choices: bool = False


class Walk:
    """A walk on one board. `spread` maps a function over the next cards, perhaps in threads.

    Attributes:
        choices: By the responder's decision and the board there, its actions by holding.
        gains: For each of its decisions in self-play and each action, on all boards: what the
            response gains by taking it, how often it does, how often the agent does in that seat,
            and how often the decision comes up.
        rake: What the house takes in self-play.
        questions: How often the agent was asked about a range.
    """

    def __init__(self, task: Task, board: Sequence[int] = (), spread: Map = map) -> None:
        self.task, self.board, self._spread = task, tuple(board), spread
        self._street, self._showdown = max(0, len(board) - 2), Showdown(board)
        self.possible = self._showdown.possible
        self.choices: dict[tuple[Node, tuple[int, ...]], Array] = {}
        self.gains: dict[tuple[Node, Action], Array] = {}
        self.rake, self.questions = 0.0, 0

    def values(self, node: Node, reach: Array, own: Array | None = None, part: float = 1) -> Array:
        """(2, 1326) from here on. With `own`, the responder's reach in self-play, it notes gains.

        `part` is 1 over the product of the responder's choices at its earlier raises.
        """
        if not reach.any():
            return np.zeros((2, len(HOLDINGS)))
        if own is not None and own.sum() * reach.sum() < _RARE:
            own = None
        all_in_for_five = not self.board and node.street == 3
        if node.street > self._street and not all_in_for_five:
            return self.deal(node, reach, own, part)
        if node.player is None:
            return np.tile(self._end(node, reach, own), (2, 1))
        if node.player == self.task.player:
            return self._choose(node, reach, own, part)
        chances = self._ask(node, reach).items()
        return np.sum([self.values(node.after(a), reach * p, own, part) for a, p in chances], 0)

    def _ask(self, node: Node, reach: Array) -> Play:
        self.questions += 1
        return ask(self.task.agent, PublicState(node.hand, self.board), reach > 0)

    def _end(self, node: Node, reach: Array, own: Array | None) -> Array:
        win, tie, lose = node.payoffs[self.task.player]
        if own is not None and node.hand.table.rake:
            self.rake += node.hand.rake * float(own @ self._showdown.facing(reach))
        if self.board or win == lose:
            return self._showdown.values(reach, win, tie, lose)
        wins = np.einsum("ij,j", preflop_matchups(), reach)  # `@` would depend on BLAS's threads
        return lose * self._showdown.facing(reach) + (win - lose) * wins

    def _ceiling(self, node: Node, reach: Array) -> Array:
        """No raise wins more than the pot with a worse hand, or all the chips with a better."""
        hand, (me, other) = node.hand, node.seats[:: -1 if self.task.player else 1]
        stacks, bets = hand.stacks, hand.bets
        pot = hand.pot - hand.committed[me]
        most = pot + min(stacks[other], stacks[me] + bets[me] - bets[other])
        behind = pot if node.street == hand.table.streets - 1 else most
        return self._showdown.values(reach, most, behind, behind)

    def _choose(self, node: Node, reach: Array, own: Array | None, part: float) -> Array:
        play = {} if own is None else self._ask(node, own)
        offered = list(node.children | play)  # a range player's bets need not be on any menu
        raises = [action for action in offered if isinstance(action, RaiseTo)]
        cut = bool(raises) and (reach.sum() * part < self.task.cutoff or node.depth > _DEEPEST)
        actions = [action for action in offered if not (cut and action in raises)]
        played = np.zeros((len(actions), len(HOLDINGS)))  # the reach after each, in self-play
        for action, chance in play.items():
            played[actions.index(action if action in actions else 1)] += own * chance
        outcomes = np.array(
            [
                self.values(
                    node.after(action),
                    reach,
                    None if own is None else onward,
                    part / len(raises) if action in raises else part,
                )
                for action, onward in zip(actions, played, strict=True)
            ]
        )
        values = outcomes.max(axis=0)
        best = self.choices[node, self.board] = outcomes[:, WON].argmax(axis=0).astype(np.uint8)
        if cut:
            values[CEILING] = np.maximum(values[CEILING], self._ceiling(node, reach))
        if own is not None:
            gained = ((values[WON] - outcomes[:, WON]) * played).sum(axis=0)
            facing = self._showdown.facing(reach)
            for place, action in enumerate(actions):
                rows = (
                    gained * (best == place),
                    own * facing * (best == place),
                    played[place] * facing,
                )
                self.gains[node, action] = np.sum([*rows, own * facing], axis=1)
        return values

    def deal(self, node: Node, reach: Array, own: Array | None, part: float) -> Array:
        """The values before the turn or the river is dealt."""
        deck = [card for card in self.task.deck if card not in self.board]
        cards = deck[len(deck) // 2 :][:1] if self.task.one_card else deck
        copies = len(deck) // len(cards)
        chance = copies / (len(deck) - self.task.held)

        def after(card: int) -> tuple[Walk, Array]:
            walk = Walk(self.task, (*self.board, card))
            left = None if own is None else own * walk.possible
            return walk, walk.values(node, reach * walk.possible, left, part)

        total = np.zeros((2, len(HOLDINGS)))
        for walk, values in self._spread(after, cards):
            total += chance * values
            self.rake += chance * walk.rake
            self.choices |= walk.choices if self.task.keeps_choices else {}
            self.questions += copies * walk.questions
            for decision, gains in walk.gains.items():
                self.gains[decision] = self.gains.get(decision, 0) + chance * gains
        if self.task.one_card and self.questions > MAX_QUESTIONS:
            raise HoldemError(
                f"an exact response here would ask the agent about over {MAX_QUESTIONS:,} ranges "
                "a seat; take a later street, or fewer sizes"
            )
        return total
