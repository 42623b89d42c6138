"""The choices of the `tag` baseline: few hands, more of them in late position, mostly raised.

Its numbers are rules of thumb. As with any baseline, results rest on them, so they never change.
"""

from enum import IntEnum
from functools import cache

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.preflop import preflop_equities
from holdem_env.features.slots import CARD_FEATURES, Card
from holdem_env.features.v2.slots import (
    SITUATION_START,
    STREETS_START,
    Detail,
    Position,
    Situation,
    Street,
)

_SHORT_STACK = 12  # big blinds, up to which it moves in rather than raise
_PREMIUM = 0.026  # the share of hands that never fold before the flop


class Intent(IntEnum):
    """What it would do, if that is legal. A fold checks where it can."""

    FOLD = 0
    CALL = 1
    BET = 2  # three quarters of the pot
    RAISE = 3  # the pot
    ALL_IN = 4


@cache
def _better_hands() -> Array:
    """By starting hand: the share of all holdings that are better to play."""
    first, second = np.indices((13, 13))
    pair, suited = first == second, first > second
    connected = ~pair * np.maximum(0, 4 - abs(first - second))
    worth = preflop_equities() + (0.04 * pair + 0.02 * suited + 0.007 * connected).ravel()
    combinations = np.where(pair, 6, np.where(suited, 4, 12)).ravel()
    return (worth > worth[:, None]) @ combinations / combinations.sum()


def _starting_hands(cards: Array) -> Array:
    high, low = (
        np.rint(6 * cards[:, rank] + 6).astype(int) for rank in (Card.HIGH_CARD, Card.LOW_CARD)
    )
    return np.where(cards[:, Card.SUITED], 13 * high + low, 13 * low + high)


def _opening_share(position: Array) -> Array:
    """The share of hands that a player raises when first in."""
    small_blind = np.where(position[:, Position.BUTTON], 0.7, 0.45)  # 0.7 is for heads-up
    by_seat = 0.82 / np.rint(np.exp(position[:, Position.EARLINESS]))
    others = np.where(position[:, Position.BIG_BLIND], 0.3, by_seat)
    return np.where(position[:, Position.SMALL_BLIND], small_blind, others)


def _before_flop(inputs: Array, call: Array, stack: Array) -> Array:
    situation, betting = inputs[:, SITUATION_START:], inputs[:, STREETS_START:]
    better = _better_hands()[_starting_hands(inputs)]
    limpers = betting[:, Street.CHECKS + 1] > 0
    opens = better < _opening_share(situation[:, Situation.POSITION :]) * np.where(limpers, 0.7, 1)

    # Each further raise, and a very large one, stands for a much narrower range.
    reraises = situation[:, Situation.FACING_RAISE] + situation[:, Situation.FACING_RERAISE]
    theirs = _opening_share(situation[:, Situation.VILLAIN_POSITION :]) * 0.3**reraises
    theirs *= (_SHORT_STACK / np.maximum(call, _SHORT_STACK)) ** 0.7
    price = np.clip(2.2 - situation[:, Situation.POT_ODDS], 0.3, 1.2)

    raised = betting[:, Street.AGGRESSOR] != 0
    raises = np.where(raised, better < theirs / 4, opens)
    calls = raised & (better < np.maximum(theirs * price, _PREMIUM))
    size = np.where(stack < _SHORT_STACK + 0.01, Intent.ALL_IN, Intent.RAISE)
    return np.where(raises, size, np.where(calls, Intent.CALL, Intent.FOLD))


def _after_flop(inputs: Array, street: Array) -> Array:
    details, situation = inputs[:, CARD_FEATURES:], inputs[:, SITUATION_START:]
    opponents = np.rint(np.exp(situation[:, Situation.OPPONENTS]))
    ahead = (0.5 + details[:, Detail.AGAINST_LOOSE] / 4) ** opponents
    draw = (inputs[:, Card.FLUSH_DRAW] > 0) | (inputs[:, Card.STRAIGHT_OUTS] >= 1)
    raised_before = inputs[:, STREETS_START + Street.AGGRESSOR] > 0
    follows_up = raised_before & (street == 1) & (opponents == 1)
    follows_up &= (ahead > 0.5) | (inputs[:, Card.OVERCARDS] > 0)
    bets = (ahead > 0.7) | (draw & (opponents <= 2)) | follows_up

    odds = situation[:, Situation.POT_ODDS] / 4
    reraises = situation[:, Situation.FACING_RAISE] + situation[:, Situation.FACING_RERAISE]
    calls = ahead > 0.12 + 1.1 * odds + 0.04 * street + 0.1 * reraises
    calls |= (inputs[:, Card.UNBEATEN] > 0) | (draw & (odds < np.where(street == 1, 0.34, 0.25)))
    answer = np.where(calls, Intent.CALL, Intent.FOLD)
    answer = np.where(ahead > 1 - 0.06 / (1 + 2 * reraises), Intent.RAISE, answer)
    facing = situation[:, Situation.FACING_BET] > 0
    return np.where(facing, answer, np.where(bets, Intent.BET, Intent.CALL))


def intents(inputs: Array, call: Array) -> Array:
    """An Intent for each row of version 2 features. `call` is its price in big blinds."""
    situation = inputs[:, SITUATION_START:]
    street = situation[:, Situation.STREET_ONE_HOT :][:, :4].argmax(axis=1)
    stack = 20 / situation[:, Situation.SHORT_STACK] - 5
    return np.where(street == 0, _before_flop(inputs, call, stack), _after_flop(inputs, street))
