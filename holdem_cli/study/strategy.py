"""Asks a policy or a bot how it would play, and names its choices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from holdem_env import Action, Agent, Hand, RaiseTo
from holdem_env.game.actions import action_of
from holdem_env.game.agents import bot_move, distributions, tell
from holdem_env.game.protocols import is_policy, raise_sizes_of


@dataclass(frozen=True, slots=True)
class Choice:
    """`action` is fold, check, call or raise; `amount` a call's price or a raise's street total."""

    action: str
    amount: int
    label: str
    probability: float


def choice_of(hand: Hand, action: Action, probability: float) -> Choice:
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


def _of_policy(policy: Agent, hands: Sequence[Hand]) -> list[dict[Action, float]]:
    seat, sizes = hands[0].actor, raise_sizes_of(policy, hands[0].table)
    assert seat is not None
    seen = [hand.observe(seat, sizes) for hand in hands]
    observations = np.stack([each["observation"] for each in seen])
    masks = np.stack([each["action_mask"] for each in seen])
    menu = hands[0].legal_actions(sizes)
    rows = distributions(policy, observations, masks).tolist()
    return [{action: row[number] for number, action in menu.items()} for row in rows]


def _of_bot(bot: Agent, hand: Hand, samples: int) -> dict[Action, float]:
    counts = Counter[Action]({number: 0 for number in hand.legal_actions() if number < 2})
    for _ in range(samples):
        tell(bot, "reset")
        counts[action_of(bot_move(bot, hand))] += 1
    return {action: count / samples for action, count in counts.items()}


def choices(agent: Agent, hands: Sequence[Hand], samples: int = 1) -> list[list[Choice]]:
    """The agent's distribution in hands that differ only in their cards, over the same actions.

    A bot has no distribution to read, so it is asked `samples` times in each.
    """
    if is_policy(agent):
        rows = _of_policy(agent, hands)
    else:
        rows = [_of_bot(agent, hand, samples) for hand in hands]
    actions = sorted(
        {action for row in rows for action in row},
        key=lambda action: action.amount + 1 if isinstance(action, RaiseTo) else int(action),
    )
    named = [choice_of(hands[0], action, 0.0) for action in actions]
    return [
        [
            Choice(choice.action, choice.amount, choice.label, row.get(action, 0.0))
            for action, choice in zip(actions, named, strict=True)
        ]
        for row in rows
    ]
