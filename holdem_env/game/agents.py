"""Asks an agent for a move, showing it only what its seat knows.

A move is the engine's form of an action: FOLD, CALL or a street total to raise to.
"""

import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS, holding_index
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.engine.choices import normalise, pick_rows
from holdem_env.engine.state import FOLD, NO_MOVE
from holdem_env.errors import HoldemError, IllegalAction
from holdem_env.game.actions import Action, action_of, refusal, split_action
from holdem_env.game.awaiting import awaited
from holdem_env.game.hand import Hand
from holdem_env.game.protocols import Agent, AgentLike, check_fit, is_bot, is_policy, raise_sizes_of
from holdem_env.game.public import PublicState
from holdem_env.game.tables import Tables
from holdem_env.table.config import TableConfig
from holdem_env.table.sizes import RaiseSize, size_array


def seated_agent(agent: AgentLike, table: TableConfig, name: str = "the agent") -> Agent:
    """The agent, loaded if it is given by name, and checked to fit the table."""
    if isinstance(agent, str | os.PathLike):
        # Names belong to the package above this one, which is thus looked up only on demand.
        return importlib.import_module("holdem_agents.loading").shared_agent(agent, table)
    check_fit(agent, table, name)
    return agent


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """Meanwhile torch, if it is in use, splits no sum among threads, so its results repeat."""
    torch = sys.modules.get("torch")
    if torch is None or (usual := torch.get_num_threads()) == 1:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)


def require_numbers(chances: Array, source: str) -> None:
    """Raises if a network or a policy, called `source`, gave NaN for the chance of an action."""
    if np.isnan(chances).any():
        raise HoldemError(
            f"{source} gave NaN (not a number) for the chances of its actions. Either training has "
            "diverged, which a lower learning rate may prevent, or it computes 0/0 or the like"
        )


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
        require_numbers(weights[row], "probabilities()")
        raise IllegalAction(
            f"probabilities() must sum to 1 over the legal actions, but gave "
            f"{weights[row].round(4).tolist()} for the mask {masks[row].tolist()}"
        )
    return weights


def offered_moves(hand: Hand, raise_sizes: Sequence[RaiseSize] | None = None) -> list[int]:
    """The move behind each numbered action, and NO_MOVE for one that is not offered."""
    return hand._moves(raise_sizes)


def record_of(hand: Hand) -> Any:
    """The hand's record, for a kernel to read."""
    return hand._record[0]


def legal_move(hand: Hand, answer: Any, raise_sizes: Sequence[RaiseSize] | None = None) -> int:
    """The move behind a bot's answer, whose numbered raises go by `raise_sizes`.

    Raises IllegalAction, in the words of `Hand.step`, for an answer that is not legal.
    """
    (number, amount), moves = split_action(answer), hand._moves(raise_sizes)
    least, most = hand.legal.raise_to or (1, 0)
    if least <= amount <= most:
        return amount
    if not amount and 0 <= number < len(moves) and moves[number] != NO_MOVE:
        return moves[number]
    raise IllegalAction(refusal(answer, hand.legal, moves))


def range_chances(player: Any, state: PublicState) -> dict[int, Array]:
    """A range player's answer, checked: by legal move in order, each holding's chance of it."""
    answer, possible = player.range_strategy(state), state.possible
    try:
        given = [np.where(possible, np.asarray(each, float), 0) for each in answer.values()]
        by_action = np.array(given).reshape(len(answer), len(HOLDINGS))
    except (AttributeError, TypeError, ValueError):
        raise HoldemError(
            "range_strategy() must return a dict that gives each action a chance, or an array "
            f"of {len(HOLDINGS):,} such as Range.weights"
        ) from None
    totals = by_action.sum(axis=0)
    for at in np.flatnonzero(possible & ~((abs(totals - 1) < 0.01) & (by_action >= 0).all(axis=0))):
        raise IllegalAction(
            f"range_strategy() must give each holding chances that sum to 1, but gave "
            f"{HOLDING_NAMES[at]} {by_action[:, at].round(4).tolist()}"
        )
    hand, sizes = state.hand(), raise_sizes_of(player, state.table)
    by_move: dict[int, Array] = {}
    for action, chances in zip(answer, by_action / np.where(possible, totals, 1), strict=True):
        try:
            move = legal_move(hand, action, sizes)
            by_move[move] = by_move.get(move, 0) + chances
        except IllegalAction:
            if chances.any():
                raise
    return dict(sorted(by_move.items(), key=lambda item: (item[0] != FOLD, item[0])))


def sample(weights: Array, uniforms: Array) -> Array:
    """An action from each row's distribution, never one of probability 0."""
    chosen = np.zeros(len(weights), np.int64)
    pick_rows(weights, uniforms, chosen)
    return chosen


def bot_move(bot: Any, hand: Hand) -> int:
    """Asks a bot to act for the seat whose turn it is. An illegal answer raises IllegalAction."""
    assert hand.actor is not None
    answer = awaited(bot.act(hand.view(hand.actor)))
    return legal_move(hand, answer, raise_sizes_of(bot, hand.table))


def tell(bot: Any, method: str, *arguments: object) -> None:
    """Calls a bot's `reset` or `hand_over`, if it has that method."""
    if hasattr(bot, method):
        awaited(getattr(bot, method)(*arguments))


def move_chances(agent: Agent, hand: Hand) -> tuple[Array, Array]:
    """Any agent's choice for the seat whose turn it is: a row of chances, and a row of moves."""
    assert hand.actor is not None
    if is_bot(agent):
        return np.ones((1, 1)), np.array([[bot_move(agent, hand)]], np.int64)
    if is_policy(agent):
        seen = hand.observe(hand.actor, sizes := raise_sizes_of(agent, hand.table))
        chances = distributions(agent, seen["observation"][None], seen["action_mask"][None])
        return chances, np.array([offered_moves(hand, sizes)], np.int64)
    by_move = range_chances(agent, PublicState(hand))
    holding = holding_index(np.array(parse_cards(hand.hole_cards[hand.actor])))
    chances = np.array([[each[holding] for each in by_move.values()]])
    return chances, np.array([list(by_move)], np.int64)


def _drawn_move(agent: Agent, hand: Hand, rng: np.random.Generator) -> int:
    chances, moves = move_chances(agent, hand)
    return moves[0, 0 if is_bot(agent) else sample(chances, rng.random(1))[0]]


def _exact(bot: Any, hand: Hand, answer: Any) -> Action:
    """A bot's answer in a form that any table takes. An illegal one is the table's to refuse."""
    if getattr(bot, "raise_sizes", None) is None or split_action(answer)[0] < 2:
        return answer
    try:
        return action_of(legal_move(hand, answer, raise_sizes_of(bot, hand.table)))
    except IllegalAction:
        return -1


def choose_action(agent: AgentLike, hand: Hand, rng: np.random.Generator | None = None) -> Action:
    """Asks an agent to act for the seat whose turn it is, showing it only that seat's view.

    `agent` is an agent or a name such as "equity". If it gives chances, `rng` draws from them.
    The hand is left as it is: play the answer with `hand.step`. A file or a class that is given
    by name is loaded anew at each call, so for a loop use `holdem_agents.load_agent` first.
    """
    seat = hand.actor
    if seat is None:
        raise IllegalAction("the hand is over")
    agent = seated_agent(agent, hand.table)
    if is_bot(agent):
        return _exact(agent, hand, awaited(agent.act(hand.view(seat))))  # type: ignore[union-attr]
    return action_of(_drawn_move(agent, hand, rng or np.random.default_rng()))


def choose_moves(agent: Agent, tables: Tables, rows: Array, rng: np.random.Generator) -> Array:
    """The agent's move at each of these rows."""
    if not is_policy(agent):
        return np.array([_drawn_move(agent, tables.hand(row), rng) for row in rows], np.int64)
    masks, moves = tables.menu(rows, size_array(raise_sizes_of(agent, tables.setup.table)))
    weights = distributions(agent, tables.observe(rows, tables.actors[rows]), masks)
    return moves[np.arange(len(rows)), sample(weights, rng.random(len(rows)))]
