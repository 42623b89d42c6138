"""Asks a policy about every holding at once, and follows its range along a betting line."""

import math
from collections.abc import Sequence

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.notation import Cards, parse_cards
from holdem_env.cards.ranges import Range
from holdem_env.errors import HoldemError
from holdem_env.game.actions import Action, RaiseTo
from holdem_env.game.agents import distributions, seated_agent
from holdem_env.game.events import played_actions
from holdem_env.game.hand import Hand
from holdem_env.game.lines import hand_after, line_of
from holdem_env.game.protocols import Agent, AgentLike, is_policy, raise_sizes_of
from holdem_env.layout import observation_layout
from holdem_env.settings import whole_number
from holdem_env.table.config import TableConfig, TableLike

# The cards come first in an observation, in the same places at any table.
HOLE, FLOP, TURN, RIVER = (observation_layout(2)[k] for k in ("hole", "flop", "turn", "river"))
CARDS = slice(HOLE.start, RIVER.stop)


def board_in(observation: Array) -> tuple[int, ...]:
    """The board that an observation shows, the flop in ascending order."""
    return tuple((np.flatnonzero(observation[FLOP.start : RIVER.stop]) % 52).tolist())


def by_holding(policy: Agent, observation: Array, mask: Array, possible: Array) -> Array:
    """(1326, actions): the policy for the `possible` holdings, and zeros for the others."""
    out, rows = np.zeros((len(HOLDINGS), len(mask))), np.flatnonzero(possible)
    if len(rows):
        observations = np.tile(observation, (len(rows), 1))
        observations[:, HOLE] = 0
        observations[np.arange(len(rows))[:, None], HOLDINGS[rows]] = 1
        out[rows] = distributions(policy, observations, np.tile(mask, (len(rows), 1)))
    return out


def ask(policy: Agent, hand: Hand, board: Sequence[int], possible: Array) -> dict[Action, Array]:
    """Each holding's chance of each of the policy's actions, were this the hand's board."""
    assert hand.actor is not None
    sizes = raise_sizes_of(policy, hand.table)
    observation, mask = hand.observe(hand.actor, sizes).values()
    observation[CARDS] = 0
    for place, card in zip((FLOP, FLOP, FLOP, TURN, RIVER), board, strict=False):
        observation[place][card] = 1
    chances = by_holding(policy, observation, mask, possible)
    return {action: chances[:, number] for number, action in hand.legal_actions(sizes).items()}


def require_policy(agent: Agent) -> Agent:
    if not is_policy(agent):
        raise HoldemError(
            "this needs a policy, with probabilities(observations, action_masks); a bot's "
            "act(view) does not say how it would play its other holdings. "
            "`holdem exploit --method learned` takes bots"
        )
    return agent


def _chance_of(action: Action, chances: dict[Action, Array]) -> Array:
    """A raise that the policy does not have stands for the nearest that it makes."""
    if action in chances or not isinstance(action, RaiseTo):
        return chances.get(action, np.zeros(len(HOLDINGS)))
    made = {a.amount: p for a, p in chances.items() if isinstance(a, RaiseTo) and p.any()}
    nearest = min(made, key=lambda amount: abs(math.log(amount / action.amount)), default=0)
    return made.get(nearest, np.zeros(len(HOLDINGS)))


def agent_range(
    agent: AgentLike, table: TableLike, line: str, board: Cards = "", seat: int | None = None
) -> Range:
    """The range with which an agent plays one seat's part of a betting line.

    Each holding's weight is the chance that the agent takes all those actions with it. A raise
    of a size that the agent does not have counts as the nearest that it makes.

    >>> str(agent_range("equity", "no-limit", "r6", seat=1))
    'QQ+'

    Args:
        agent: A policy, or anything that names one to `holdem_agents.load_agent`.
        table: A preset's name, a table file or a TableConfig.
        line: Everybody's actions from the first on, as in "r6 c / k". It must not end the hand.
        board: The cards that are out by the end of the line.
        seat: By default the one to act. The button has the last seat.

    Raises:
        HoldemError: For bad input, and if the agent never plays this way.
    """
    table = TableConfig.load(table)
    policy, end = require_policy(seated_agent(agent, table)), hand_after(table, line, board)
    seat = end.actor if seat is None else whole_number(seat, 0, table.num_players - 1, "seat")
    hand, weights = Hand(table, 0, board=end.board), Range("any").without(end.board).weights
    for number, action in enumerate(played_actions(end.events()), 1):
        if hand.actor == seat:
            chances = ask(policy, hand, parse_cards(hand.board), weights > 0)
            weights = weights * np.minimum(_chance_of(action, chances), 1)
        hand.step(action)
        if not weights.any():
            raise HoldemError(
                f"the agent never takes action {number} of the line, the last of "
                f"'{line_of(hand).rstrip(' /')[-200:]}', so it has no range there"
            )
    return Range(weights)
