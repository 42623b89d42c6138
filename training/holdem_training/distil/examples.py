"""Examples for a network: decisions, each with a teacher's play of a sample of its holdings."""

from typing import NamedTuple

import numpy as np

from holdem_env import Action, Agent, Hand, PublicState, RaiseTo, choose_action
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.game.agents import offered_moves
from holdem_env.game.translation import translate
from holdem_solver.ranges.asking import HOLE, Play, ask

HOLDINGS_EACH = 96
# By street: how often it is played from its start, and how many of those go on to the next.
# Playing a street again is cheap, as most of its solves are kept.
_PLAYS, _GOING_ON = (4, 4, 4, 4), (1, 1, 2, 0)
_ANY_HOLDING = 0.15  # the share of a sample that is drawn without regard to the range
_ODD_OWN, _ODD_OTHER = 0.04, 0.35  # the shares of each seat's actions that are drawn at random
_ODD_CALLS, _ODD_ALL_INS, _ODD_SIZES = 0.35, 0.25, (0.1, 12)  # of the opponent's; then in pots


class Examples(NamedTuple):
    """A row for each decision."""

    observations: Array  # without hole cards
    masks: Array
    holdings: Array  # places in HOLDINGS
    chances: Array  # by holding and numbered action


def _numbered(hand: Hand, play: Play, holdings: Array) -> Array:
    """The chances of the table's numbered actions, into which other raises are translated."""
    moves, pot = np.array(offered_moves(hand)), hand.pot + hand.legal.call_amount
    chances = np.zeros((len(holdings), len(moves)))
    for action, each in play.items():
        if isinstance(action, RaiseTo):
            lower, upper, share = translate(moves, action.amount, pot, max(hand.bets))
        else:
            lower, upper, share = int(action), int(action), 1.0
        chances[:, lower] += share * each[holdings]
        chances[:, upper] += (1 - share) * each[holdings]
    return chances


class _Walk:
    """Plays lines of one hand, with the teacher in `seat`. Nobody folds, so that they go on."""

    def __init__(
        self, teacher: Agent, opponent: Agent, seat: int, rng: np.random.Generator, same_cards: bool
    ) -> None:
        self._teacher, self._opponent, self._seat, self._rng = teacher, opponent, seat, rng
        self._same_cards = same_cards
        self.found: dict[PublicState, tuple[Array, ...]] = {}

    def _note(self, hand: Hand, state: PublicState, play: Play, reach: Array) -> None:
        anyone = state.possible / state.possible.sum()
        weights = (1 - _ANY_HOLDING) * reach + _ANY_HOLDING * anyone
        holdings = self._rng.choice(len(reach), HOLDINGS_EACH, p=weights / weights.sum())
        observation, mask = hand.observe(self._seat).values()
        observation[HOLE] = 0
        chances = _numbered(hand, play, holdings).astype(np.float16)
        self.found[state] = observation, mask, holdings.astype(np.int16), chances

    def _own_turn(self, hand: Hand, reach: Array) -> Array:
        """Returns the teacher's reach after it."""
        state = PublicState(hand)
        play, reach = ask(self._teacher, state), reach * state.possible + 1e-12
        if state not in self.found:
            self._note(hand, state, play, reach * state.possible / reach.sum())
        actions = [action for action in play if action != 0]
        shares = np.array([play[action] @ reach for action in actions]) + 1e-12
        chances = (1 - _ODD_OWN) * shares / shares.sum() + _ODD_OWN / len(actions)
        hand.step(action := actions[self._rng.choice(len(actions), p=chances)])
        return (onward := reach * play[action] + 1e-12) / onward.sum()

    def _other_action(self, hand: Hand) -> Action:
        rng = self._rng
        if rng.random() >= _ODD_OTHER:
            return choose_action(self._opponent, hand, rng) or 1
        kind, size = rng.random(), float(np.exp(rng.uniform(*np.log(_ODD_SIZES))))
        raised = hand.legal_actions(["max" if kind > 1 - _ODD_ALL_INS else size]).get(2, 1)
        return 1 if kind < _ODD_CALLS else raised

    def from_street(self, start: Hand, reach: Array) -> None:
        """Each play deals the opponent's cards and those to come anew, unless they are kept."""
        endings = []
        for _ in range(_PLAYS[start.street]):
            seed, left = int(self._rng.integers(2**63)), reach
            hand = start.copy() if self._same_cards else start.resample(self._seat, seed)
            while not hand.done and hand.street == start.street:
                if hand.actor == self._seat:
                    left = self._own_turn(hand, left)
                else:
                    hand.step(self._other_action(hand))
            endings += [] if hand.done else [(hand, left)]
        for ending in endings[: _GOING_ON[start.street]]:
            self.from_street(*ending)


def examples_from(
    hand: Hand, teacher: Agent, opponent: Agent, rng: np.random.Generator, same_cards: bool = False
) -> Examples | None:
    """From a few dozen decisions of one seat in a heads-up hand, or None if it gets none."""
    walk = _Walk(teacher, opponent, int(rng.integers(2)), rng, same_cards)
    if not hand.done:
        walk.from_street(hand, np.ones(len(HOLDINGS)) / len(HOLDINGS))
    return Examples(*map(np.array, zip(*walk.found.values(), strict=True))) if walk.found else None
