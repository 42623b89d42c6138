"""Asks any agent how it would play some holdings, and names its choices."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from holdem_env import Action, Agent, Hand, PublicState, RaiseTo, Range
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.game.actions import action_of
from holdem_env.game.agents import bot_move, tell
from holdem_env.game.protocols import is_bot
from holdem_env.game.public import with_cards
from holdem_solver.ranges.asking import Play, ask


@dataclass(frozen=True, slots=True)
class Choice:
    """`action` is fold, check, call or raise; `amount` a call's price or a raise's street total."""

    action: str
    amount: int
    label: str
    probability: float


def choice_of(hand: Hand | PublicState, action: Action, probability: float) -> Choice:
    """An action of the seat whose turn it is, with its name."""
    assert hand.actor is not None
    if isinstance(action, RaiseTo):
        words = "raise to" if hand.street == 0 or any(hand.bets) else "bet"
        all_in = action.amount == hand.stacks[hand.actor] + hand.bets[hand.actor]
        label = f"{'all-in' if all_in else words} {action.amount:,}"
        return Choice("raise", action.amount, label, probability)
    if action == 0:
        return Choice("fold", 0, "fold", probability)
    if price := hand.legal.call_amount:
        return Choice("call", price, f"call {price:,}", probability)
    return Choice("check", 0, "check", probability)


def _sampled_play(bot: Agent, state: PublicState, held: Range, samples: int) -> Play:
    none, board = np.zeros(len(HOLDING_NAMES)).copy, parse_cards(state.board)
    counts: Play = defaultdict(none, {n: none() for n in state.legal_actions() if n < 2})
    for holding in np.flatnonzero(held.weights)[::-1]:
        hand = with_cards(state.hand(), board, {state.actor: HOLDING_NAMES[holding]})
        for _ in range(samples):
            tell(bot, "reset")
            counts[action_of(bot_move(bot, hand))][holding] += 1
    order = sorted(counts, key=lambda action: getattr(action, "amount", 0))
    return {action: counts[action] / samples for action in order}


def play_of(agent: Agent, state: PublicState, held: Range, samples: int = 1) -> Play:
    """How the agent plays these holdings. A bot gives no chances, so it is asked many times."""
    if is_bot(agent):
        return _sampled_play(agent, state, held, samples)
    return ask(agent, state, held.weights > 0)


def choices(state: PublicState, play: Play, held: Range) -> list[Choice]:
    """The actions, each with how often this range takes it."""
    return [choice_of(state, a, float(held.weights @ p) / held.combos) for a, p in play.items()]
