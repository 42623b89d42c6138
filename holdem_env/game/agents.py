"""What an agent is, and how one is asked for a move."""

from typing import Any, Protocol, TypeAlias

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.choices import normalise, pick_rows
from holdem_env.errors import ConfigError, HoldemError, IllegalAction
from holdem_env.game.actions import Action, action_of, split_action
from holdem_env.game.hand import Hand
from holdem_env.game.moves import legal_move, offered_moves
from holdem_env.game.tables import Tables
from holdem_env.game.view import View
from holdem_env.layout import OBSERVATION_VERSION
from holdem_env.table.config import TableConfig
from holdem_env.table.sizes import RaiseSize, parse_sizes, size_array


class Policy(Protocol):
    """Maps observations to distributions, the same view always to the same one.

    It may also declare `raise_sizes`, `observation_version`, `suit_symmetric` and the `table`
    that it was made for.
    """

    def probabilities(self, observations: Array, action_masks: Array) -> Array: ...


class Bot(Protocol):
    """Answers a view with 0 (fold), 1 (check or call), a numbered raise or a RaiseTo.

    One that remembers may have `reset()`, to start afresh, and `hand_over(view)`.
    """

    def act(self, view: View) -> Action: ...


Agent: TypeAlias = Policy | Bot


def is_policy(agent: Any) -> bool:
    return callable(getattr(agent, "probabilities", None))


def raise_sizes_of(agent: Any, table: TableConfig) -> tuple[RaiseSize, ...]:
    """The sizes behind the agent's numbered actions: its own, or else the table's."""
    sizes = getattr(agent, "raise_sizes", None)
    try:
        return table.raise_sizes if sizes is None else parse_sizes(sizes)
    except ConfigError as error:
        raise ConfigError(f"the agent's raise_sizes: {error}") from None


def check_fit(agent: Any, table: TableConfig, name: str = "the agent") -> None:
    """Raises unless the agent can play at this table."""
    if not is_policy(agent) and not callable(getattr(agent, "act", None)):
        raise HoldemError(f"{name} needs probabilities(observations, action_masks) or act(view)")
    if (
        version := getattr(agent, "observation_version", OBSERVATION_VERSION)
    ) != OBSERVATION_VERSION:
        raise HoldemError(
            f"{name} reads observation version {version!r}, and this release gives version "
            f"{OBSERVATION_VERSION}; upgrade holdem-env"
        )
    own = getattr(agent, "table", None)
    if isinstance(own, TableConfig):
        made, given = (
            f"{t.num_players}-player {t.betting.replace('_', ' ')}" for t in (own, table)
        )
        if made != given:
            raise HoldemError(
                f"{name} was made for {made} and does not fit this {given} table; "
                "choose a table with the same betting structure and number of players"
            )
    raise_sizes_of(agent, table)


def distributions(policy: Any, observations: Array, masks: Array) -> Array:
    """The policy's answer, checked to be one distribution over the legal actions a row."""
    answer = policy.probabilities(observations, masks.copy())
    if hasattr(answer, "detach"):
        answer = answer.detach().cpu().numpy()
    try:
        weights = np.array(answer, np.float64, order="C")
    except (TypeError, ValueError):
        raise HoldemError("probabilities() must return an array of numbers") from None
    if weights.shape != masks.shape:
        raise HoldemError(
            f"probabilities() must return the shape {masks.shape}, not {weights.shape}"
        )
    if (row := normalise(weights, masks)) >= 0:
        raise IllegalAction(
            f"probabilities() must sum to 1 over the legal actions, but gave "
            f"{weights[row].round(4).tolist()} for the mask {masks[row].tolist()}"
        )
    return weights


def sample(weights: Array, uniforms: Array) -> Array:
    """An action from each row's distribution, never one of probability 0."""
    chosen = np.zeros(len(weights), np.int64)
    pick_rows(weights, uniforms, chosen)
    return chosen


def bot_move(bot: Any, hand: Hand) -> int:
    """Asks a bot to act for the seat whose turn it is. An illegal answer raises IllegalAction."""
    assert hand.actor is not None
    return legal_move(hand, bot.act(hand.view(hand.actor)), raise_sizes_of(bot, hand.table))


def _exact(bot: Any, hand: Hand, answer: Any) -> Action:
    """A bot's answer in a form that any table takes. An illegal one is the table's to refuse."""
    if getattr(bot, "raise_sizes", None) is None or split_action(answer)[0] < 2:
        return answer
    try:
        return action_of(legal_move(hand, answer, raise_sizes_of(bot, hand.table)))
    except IllegalAction:
        return -1


def choose_action(agent: Agent, hand: Hand, rng: np.random.Generator | None = None) -> Action:
    """Asks a policy or a bot to act for the seat whose turn it is, showing it only that view."""
    seat = hand.actor
    if seat is None:
        raise IllegalAction("the hand is over")
    check_fit(agent, hand.table)
    if not is_policy(agent):
        return _exact(agent, hand, agent.act(hand.view(seat)))  # type: ignore[union-attr]
    sizes = raise_sizes_of(agent, hand.table)
    seen = hand.observe(seat, sizes)
    weights = distributions(agent, seen["observation"][None], seen["action_mask"][None])
    number = sample(weights, (rng or np.random.default_rng()).random(1))[0]
    return action_of(offered_moves(hand, sizes)[number])


def choose_moves(agent: Agent, tables: Tables, rows: Array, rng: np.random.Generator) -> Array:
    """The agent's move at each of these rows."""
    if not is_policy(agent):
        return np.array([bot_move(agent, tables.hand(row)) for row in rows], np.int64)
    masks, moves = tables.menu(rows, size_array(raise_sizes_of(agent, tables.setup.table)))
    weights = distributions(agent, tables.observe(rows, tables.actors[rows]), masks)
    return moves[np.arange(len(rows)), sample(weights, rng.random(len(rows)))]
