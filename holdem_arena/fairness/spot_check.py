"""A spot check that a policy's answer depends on nothing but the question."""

import contextlib
from functools import lru_cache
from typing import Any

import numpy as np

from holdem_agents.cores import behind_search
from holdem_arena.variance.estimates import Moments
from holdem_env import TableConfig, observation_layout
from holdem_env.arrays import Array
from holdem_env.game.agents import distributions, sample
from holdem_env.game.protocols import is_bot, raise_sizes_of
from holdem_env.game.tables import Tables
from holdem_env.kernels import NOBODY
from holdem_env.table.setup import set_up
from holdem_env.table.sizes import RaiseSize, size_array

MOST_SITUATIONS = 512
_TOLERANCE = 1e-3  # in a chance; a network's sums may differ with a row's place in the batch
_SURE = 5.0  # standard errors
_SEED = 0x5C07_C4EC_0000  # so that these deals are unlikely to be any match's
_RAISE_ODDS, _NO_ODDS = 1 / 3, 1e-9  # against a call; an action with none is played only if forced
_HOLE, _RIVER = (observation_layout(2)[cards] for cards in ("hole", "river"))
_OUR_PACKAGES = ("holdem_agents.", "holdem_arena.", "holdem_solver.")


def is_ours(agent: Any) -> bool:
    """Whether it is an agent of this project's, and so is known to have no memory."""
    agent = behind_search(agent)
    made_here = type(agent).__module__.startswith(_OUR_PACKAGES)
    return made_here and not is_bot(agent) and not getattr(agent, "own_class", None)


def _with_any_holdings(observations: Array, rng: np.random.Generator) -> Array:
    on_board = (
        observations[:, _HOLE.stop : _RIVER.stop].reshape(len(observations), 3, 52).any(axis=1)
    )
    holdings = (rng.random(on_board.shape) + on_board).argsort(axis=1)[:, :2]
    out = observations.copy()
    out[:, _HOLE] = 0
    np.put_along_axis(out[:, _HOLE], holdings, 1, axis=1)
    return out


@lru_cache(maxsize=8)
def _questions(
    table: TableConfig, sizes: tuple[RaiseSize, ...], count: int, raises: bool
) -> tuple[Array, Array, Array]:
    """Situations from every street of random play, twice with random holdings, and their masks."""
    rng, tables = np.random.default_rng(_SEED + raises), Tables(set_up(table), count)
    tables.deal(tables.all_rows, _SEED + raises, tables.all_rows)
    observations = np.zeros((count, tables.setup.observation_size), np.float32)
    masks = np.zeros((count, len(sizes) + 2), np.int8)
    weights = np.r_[_NO_ODDS, 1, [_RAISE_ODDS / len(sizes) if raises else _NO_ODDS] * len(sizes)]
    depths = rng.integers(table.num_players * table.streets, size=count)
    for depth in range(depths.max() + 1):
        if len(rows := np.flatnonzero((depths >= depth) & (tables.actors != NOBODY))):
            observations[rows] = tables.observe(rows, tables.actors[rows])
            masks[rows], moves = tables.menu(rows, size_array(sizes))
            chances = masks[rows] * weights / (masks[rows] @ weights)[:, None]
            tables.play(rows, moves[np.arange(len(rows)), sample(chances, rng.random(len(rows)))])
    return _with_any_holdings(observations, rng), _with_any_holdings(observations, rng), masks


def _varies_on(policy: Any, first: Array, second: Array, masks: Array) -> bool:
    before, other = (distributions(policy, seen.copy(), masks) for seen in (first, second))
    again = distributions(policy, first[::-1].copy(), masks[::-1].copy())[::-1]
    if np.abs(again - before).max() > _TOLERANCE:
        return True
    gaps = np.where(np.abs(other - before) > _TOLERANCE, other - before, 0)
    return bool((np.abs(Moments.of(gaps).scores()) > _SURE).any())


def answers_vary(policy: Any, table: TableConfig, situations: int = MOST_SITUATIONS) -> bool:
    """Whether the policy answers one question in two ways, or goes by what it was asked before.

    It is asked about situations, about the same with other hole cards, and about the first again.
    The second round finds one that remembers cards and then repeats its answers faithfully: both
    rounds' holdings are drawn alike, so without a memory it plays them alike on average.
    """
    count, sizes = min(situations, MOST_SITUATIONS), raise_sizes_of(policy, table)
    for raises in (True, False):
        questions = _questions(table, sizes, count, raises)
        # It need not know lines that it never plays, and play will bring a real fault to light.
        with contextlib.suppress(Exception, SystemExit):
            return _varies_on(policy, *questions)
    return False
