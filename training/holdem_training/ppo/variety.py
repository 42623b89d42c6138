"""Rules, depths, table sizes and bets beyond the table's own, so that an agent can answer them."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.kernels import raise_amount, threaded
from holdem_env.limits import MAX_CHIPS, UNLIMITED
from holdem_env.table.config import TableConfig
from holdem_training.ppo.seating import random_turns
from holdem_training.sections.self_play import SelfPlayConfig

_STACK_SPREAD = 0.7  # of the log of one seat's stack, where they are uneven


def varied_rules(
    table: TableConfig, config: SelfPlayConfig, rng: np.random.Generator
) -> TableConfig:
    """The table itself, or one of its variants."""
    if not config.variants:
        return table
    drawn = np.searchsorted(np.cumsum([each.share for each in config.variants]), rng.random())
    return config.variants[drawn].of(table) if drawn < len(config.variants) else table


def varied_stacks(table: TableConfig, config: SelfPlayConfig, rng: np.random.Generator) -> Array:
    """Stacks by table and seat: the table's own, or at some tables a multiple of them."""
    usual = np.array(table.starting_stacks)
    least, most = np.log(config.stack_range)
    depths, uneven = rng.uniform(least, most, (config.tables, 1)), rng.random((config.tables, 1))
    spreads = rng.normal(0, _STACK_SPREAD, (config.tables, table.num_players)) * (uneven < 0.5)
    factors = np.exp(np.clip(depths + spreads, least, most))
    varied = np.clip(usual * factors, 1, MAX_CHIPS).astype(np.int64)
    chosen = rng.random((config.tables, 1)) < config.varied_stacks
    stacks = np.where(chosen & (usual > 0) & (usual != UNLIMITED), varied, usual)
    return _with_empty_seats(stacks, config.short_handed, rng) if config.short_handed else stacks


def _with_empty_seats(stacks: Array, share: float, rng: np.random.Generator) -> Array:
    """At a share of the tables, only from two players to all but one stay, in random seats."""
    seated = int(np.count_nonzero(stacks[0]))
    fewer = rng.integers(2, max(3, seated), (len(stacks), 1))
    staying = np.where(rng.random((len(stacks), 1)) < share, fewer, seated)
    return np.where(random_turns(stacks, rng) < staying, stacks, 0)


@threaded
def jitter_raises(
    tables: Array, sizes: Array, actions: Array, factors: Array, moves: Array
) -> None:
    """Changes the move of each pot-fraction raise to one of its size times a factor.

    The bettor still chose the size roughly, so the other players meet a range that goes with it.
    """
    for row in range(len(tables)):
        size = sizes[actions[row] - 2] if actions[row] >= 2 else 0.0
        if 0 < size < np.inf:
            moves[row] = raise_amount(tables[row], size * factors[row])
