"""Exploration: reaches the lines, sizes and boards that the policy alone would seldom meet.

A bet made at random is made with random cards. Whoever learned from answering it would call such
bets too lightly, so the other seats' later decisions count only as far as it was on the policy.
"""

import math
from functools import cache
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_INDEX, HOLDING_SETS
from holdem_env.cards.preflop import preflop_equities
from holdem_env.cards.sets import starting_hand
from holdem_env.game.tables import Tables
from holdem_env.kernels import inlined, pick, raise_amount, threaded
from holdem_env.settings import Settings
from holdem_training.sections.values import Schedule, Share, scheduled
from holdem_training.self_play.rare_boards import RareBoards
from holdem_training.self_play.wild_hands import WildSeats

_LEAST_NUDGE, _MOST_NUDGE = 1.0, 5.0  # added to the logit
_LARGE_RAISE = 0.25  # of the amount of an all-in
_PREMIUM_PER_POT = 4  # the share of starting hands that count as such, for a stack of one pot


class ExplorationSettings(Settings):
    """How much of each kind of exploration there is. At 0 each is left out."""

    exploration: Schedule = (0.08, 0.04)  # the share of actions that are drawn uniformly
    nudges: Share = 0.15
    shoves: Share = 0.0
    premium_shoves: Share = 0.0
    wild_hands: Share = 0.6
    wild_tables: Share = 0.0
    rare_boards: Share = 0.04
    size_jitter: Annotated[float, Field(ge=0, le=2)] = 0.3


class Exploration:
    """Explores for so many `steps` at a shard's tables, `progress` of the way through a run.

    `on_policy` says, by table and seat, how far the others' actions in this hand came from their
    policy. It is the weight that the actor gives to that seat's next decision.
    """

    def __init__(
        self,
        tables: Tables,
        steps: int,
        settings: ExplorationSettings,
        progress: float,
        rng: np.random.Generator,
    ) -> None:
        self._tables, self._rng, setup = tables, rng, tables.setup
        self._shares = scheduled(settings.exploration, progress), settings.nudges
        may_shove = setup.table.betting == "no_limit" and np.isinf(setup.sizes[-1:]).any()
        self._shoves = settings.shoves if may_shove else 0.0
        self._premium_shoves = settings.premium_shoves if may_shove else 0.0
        wild = settings.wild_hands, settings.wild_tables
        self.wild = WildSeats(*wild, tables, rng) if any(wild) else None
        rare = 0 if setup.table.endgame else settings.rare_boards
        self.boards = RareBoards(rare, tables, rng) if rare else None
        jitter = rng.normal(0, settings.size_jitter, (steps, len(tables.all_rows)))
        self._size_factors = np.exp(jitter * (tables.all_rows % 2))
        self.on_policy = np.ones(tables.stacks.shape, np.float32)

    @property
    def fair(self) -> Array | bool:
        """Whether all the cards still to come at each table are random."""
        return self.boards.fair if self.boards else True

    def draw(
        self, rows: Array | slice, policy: Array, masks: Array, menus: Array
    ) -> tuple[Array, Array]:
        """An action for the actor at each of these rows, and the chance with which it was drawn."""
        if self._shoves:
            large = menus[:, 2:-1] >= _LARGE_RAISE * menus[:, -1:]
            policy = _with_shoves(policy, masks, self._shoves, large)
        if self._premium_shoves:
            premium = self._premium(rows, menus[:, -1])[:, None]
            policy = _with_shoves(policy, masks, self._premium_shoves, premium)
        own, whole = self.wild.split(rows, policy, masks) if self.wild else (policy, policy)
        actions, chances, on_policy = draw_actions(whole, masks, *self._shares, self._rng)
        if self.wild:
            at = np.arange(len(actions))
            on_policy = on_policy * own[at, actions] / (whole[at, actions] + 1e-20)
        actors = self._tables.all_rows[rows], self._tables.actors[rows]
        kept = self.on_policy[actors]  # one's own exploring misleads only the others
        self.on_policy[rows] *= on_policy[:, None]
        self.on_policy[actors] = kept
        return actions, chances

    def _premium(self, rows: Array | slice, all_ins: Array) -> Array:
        """Whether no flop is out, and the actor's hand is among the best for so large an all-in."""
        records, rows = self._tables.records, self._tables.all_rows[rows]
        first = 2 * self._tables.actors[rows]
        holdings = HOLDING_INDEX[records["cards"][rows, first], records["cards"][rows, first + 1]]
        best = _share_better()[holdings] * all_ins < _PREMIUM_PER_POT * records["pot"][rows]
        return best & (records["street"][rows] == 0)

    def jitter(self, step: int, actions: Array, moves: Array) -> None:
        """At half the tables, changes the move of a pot-fraction raise to one of a nearby size.

        The bettor still chose the size roughly, so the others meet a range that goes with it.
        """
        tables = self._tables
        _scale_raises(tables.records, tables.setup.sizes, actions, self._size_factors[step], moves)

    def begin_hands(self, rows: Array) -> None:
        """Chooses anew for the tables that have just been dealt."""
        self.on_policy[rows] = 1
        for kind in (self.wild, self.boards):
            if kind:
                kind.draw(rows)


def draw_actions(
    policy: Array, masks: Array, uniform_share: float, nudges: float, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Draws from the policy, but uniformly in one share of rows and after a nudge in another.

    Returns the actions, the chance that each had, and the share of it that came from the policy.
    """
    rows, width = policy.shape
    out = np.empty(rows, np.int64), np.empty(rows, np.float32), np.empty(rows, np.float32)
    _draw(policy, masks, (uniform_share, nudges), rng.random((rows, 4)), np.empty(width), out)
    return out


@inlined
def _nudge(masks: Array, uniforms: Array, chances: Array) -> None:
    """Favours one legal action whatever the cards, so the hands that then take it still suit it."""
    turn = int(uniforms[0] * masks.sum())
    for action in range(len(masks)):
        turn -= masks[action]
        if turn < 0:
            chances[action] *= math.exp(_LEAST_NUDGE + (_MOST_NUDGE - _LEAST_NUDGE) * uniforms[1])
            return


@threaded
def _draw(
    policy: Array, masks: Array, shares: Any, uniforms: Array, chances: Array, out: Any
) -> None:
    (uniform_share, nudges), (actions, drawn_with, on_policy) = shares, out
    for row in range(len(policy)):
        for action in range(len(chances)):
            chances[action] = policy[row, action]
        if uniforms[row, 1] < nudges:
            _nudge(masks[row], uniforms[row, 2:], chances)
        scale, floor = (1 - uniform_share) / chances.sum(), uniform_share / masks[row].sum()
        for action in range(len(chances)):
            chances[action] = chances[action] * scale + floor * masks[row, action]
        taken = actions[row] = pick(chances, uniforms[row, 0])
        drawn_with[row], on_policy[row] = chances[taken], max(0.0, 1 - floor / chances[taken])


@cache
def _share_better() -> Array:
    """For each holding, the share of holdings with more equity against a random one."""
    equities = preflop_equities()[list(map(starting_hand, HOLDING_SETS.tolist()))]
    return (equities > equities[:, None]).mean(axis=1)


def _with_shoves(policy: Array, masks: Array, share: float, chosen: Array) -> Array:
    """The policy, with a share of each chosen raise's chance moved to the last action: the all-in.

    A policy that never moves in gives the others no sensible range to learn to answer.
    """
    moved = share * policy[:, 2:-1] * chosen * masks[:, -1:]  # unlimited stacks have no all-in
    shoving = policy.copy()
    shoving[:, 2:-1] -= moved
    shoving[:, -1] += moved.sum(axis=1)
    return shoving


@threaded
def _scale_raises(
    tables: Array, sizes: Array, actions: Array, factors: Array, moves: Array
) -> None:
    for row in range(len(tables)):
        size = sizes[actions[row] - 2] if actions[row] >= 2 else 0.0
        if 0 < size < np.inf:
            moves[row] = raise_amount(tables[row], size * factors[row])
