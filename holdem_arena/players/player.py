"""Player: what a match, a dealer or a table asks of whoever has a seat."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from holdem_arena.players.faults import FaultError, FaultKind
from holdem_env import Hand, PublicState, RaiseTo
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_INDEX, HOLDINGS
from holdem_env.cards.notation import parse_cards
from holdem_env.game.actions import Action, action_of
from holdem_env.game.agents import bot_move, offered_moves, sample
from holdem_env.game.protocols import Agent, is_bot
from holdem_env.kernels import CALL, FOLD
from holdem_env.table.sizes import RaiseSize
from holdem_solver.ranges.asking import ask

_DETAIL_LENGTH = 300
_COUNTING = threading.Lock()  # a bot may be in many hands at once


class Choice(NamedTuple):
    """The engine's moves and the chance of each, a row for each decision."""

    chances: Array
    moves: Array

    def draw(self, rng: np.random.Generator) -> Action:
        """An action for the first decision, drawn by its chances."""
        return action_of(self.moves[0, sample(self.chances, rng.random(1))[0]])

    def by_action(self) -> dict[Action, float]:
        """The chance of each action that the first decision offers."""
        pairs = zip(self.moves[0].tolist(), self.chances[0].tolist(), strict=True)
        offered = ((move, chance) for move, chance in pairs if move in (FOLD, CALL) or move > 0)
        return {action_of(move): chance for move, chance in offered}


def move_of(action: Action) -> int:
    """The engine's move for 0, 1 or a RaiseTo."""
    return action.amount if isinstance(action, RaiseTo) else CALL if action else FOLD


def certain(move: int) -> Choice:
    """The choice of one move."""
    return Choice(np.ones((1, 1)), np.array([[move]], np.int64))


def check_or_fold(hand: Hand) -> Choice:
    """The choice of a player at fault: a check where that is free, and otherwise a fold."""
    return certain(FOLD if hand.legal.can_fold else CALL)


def policy_choice(
    hand: Hand, raise_sizes: Sequence[RaiseSize], chances_of: Callable[[Array, Array], Array]
) -> Choice:
    """The choice of a policy that answers the actor's observation and mask with `chances_of`."""
    assert hand.actor is not None
    seen = hand.observe(hand.actor, raise_sizes)
    chances = chances_of(seen["observation"][None], seen["action_mask"][None])
    return Choice(chances, np.array([offered_moves(hand, raise_sizes)], np.int64))


def agent_choice(agent: Agent, hand: Hand) -> Choice:
    """The choice of any agent in this process. An illegal answer raises IllegalAction."""
    if is_bot(agent):
        return certain(bot_move(agent, hand))
    assert hand.actor is not None
    holding = HOLDING_INDEX[*parse_cards(hand.hole_cards[hand.actor])]
    play = ask(agent, PublicState(hand), np.arange(len(HOLDINGS)) == holding)
    chances = [each[holding] for each in play.values()]
    return Choice(np.array([chances]), np.array([list(map(move_of, play))], np.int64))


class Player:
    """Has a seat, and may remember what it has seen since `start_afresh`.

    `faults` counts by kind the faults that play went on after, and `first_fault` quotes the first.
    """

    forgets = True  # False where `start_afresh` may leave it a memory
    is_user_code = True  # if so, it may have one all the same
    speaks_acpc = False

    def __init__(self, name: str) -> None:
        self.name, self.faults = name, Counter[FaultKind]()
        self.first_fault: str | None = None
        self.imports: dict[str, str | None] = {}  # digests of the user's files that it has loaded

    def count_fault(self, fault: FaultError) -> None:
        """Adds to `faults`."""
        with _COUNTING:
            self.faults[fault.kind] += 1
            self.first_fault = self.first_fault or f"{fault.kind}: {fault.detail}"[:_DETAIL_LENGTH]

    def varies(self, situations: int) -> bool:
        """Whether it is a policy that fails a spot check, in at most so many situations."""
        return False

    def start_afresh(self) -> None:
        """Forgets everything, as the deals to come may have been seen from another seat."""

    def reset(self) -> None:
        """Hears that a new game begins, with new deals."""

    def watch(self, hand: Hand, seat: int) -> None:
        """Sees a hand in play, from a dealer that tells of each action as it happens."""

    def choose(self, hand: Hand) -> Choice:
        """Its legal choice for the seat whose turn it is."""
        raise NotImplementedError

    def hand_over(self, hand: Hand, seat: int) -> None:
        """Sees how a hand ended."""

    def close(self) -> None:
        """Ends any process or connection."""
