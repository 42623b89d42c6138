"""`ask`: the one way to learn how an agent plays every holding."""

from typing import TypeAlias

import numpy as np

from holdem_env import Action, Agent, HoldemError, PublicState, observation_layout
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.game.actions import action_of
from holdem_env.game.agents import distributions, one_torch_thread, range_chances
from holdem_env.game.protocols import is_bot, is_range_player, raise_sizes_of

Play: TypeAlias = dict[Action, Array]  # by action, from the fold up: each holding's chance of it

# The cards come first in an observation, in the same places at any table.
HOLE, CARDS = observation_layout(2)["hole"], slice(0, observation_layout(2)["river"].stop)


def board_in(observation: Array) -> tuple[int, ...]:
    """The board that an observation shows, the flop in ascending order."""
    return tuple((np.flatnonzero(observation[HOLE.stop : CARDS.stop]) % 52).tolist())


def require_chances(agent: Agent) -> Agent:
    """The agent, unless it is a bot."""
    if is_bot(agent):
        raise HoldemError(
            "this needs a policy or a range player; a bot's act(view) does not say how it would "
            "play its other holdings. `holdem exploit --method learned` takes bots"
        )
    return agent


def _policy_play(policy: Agent, state: PublicState, holdings: Array) -> Play:
    """A policy as a range player: it is shown the state with each holding, in one batch."""
    hand, sizes = state.hand(), raise_sizes_of(policy, state.table)
    observation, mask = hand.observe(state.actor, sizes).values()
    observation[HOLE], chances = 0, np.zeros((len(mask), len(HOLDINGS)))
    if count := len(holdings):
        observations = np.tile(observation, (count, 1))
        observations[np.arange(count)[:, None], HOLDINGS[holdings]] = 1
        with one_torch_thread():
            chances[:, holdings] = distributions(policy, observations, np.tile(mask, (count, 1))).T
    return {action: chances[number] for number, action in hand.legal_actions(sizes).items()}


def ask(agent: Agent, state: PublicState, wanted: Array | None = None) -> Play:
    """How a range player or a policy plays a decision.

    `wanted` marks the holdings that matter, among all that the board leaves. It spares a policy
    work. A range player is not told of it, as it could give away the asker's cards.
    """
    if is_range_player(agent):
        return {action_of(move): each for move, each in range_chances(agent, state).items()}
    wanted = state.possible if wanted is None else wanted & state.possible
    return _policy_play(agent, state, np.flatnonzero(wanted))
