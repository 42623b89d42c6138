"""Stack depths and bet sizes beyond the table's own, so that an agent learns to answer them."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.kernels import raise_amount, threaded
from holdem_env.limits import MAX_CHIPS, UNLIMITED
from holdem_env.table.config import TableConfig
from holdem_training.sections.self_play import SelfPlayConfig


def varied_stacks(table: TableConfig, config: SelfPlayConfig, rng: np.random.Generator) -> Array:
    """Stacks by table and seat: the table's own, or at some tables a multiple of them."""
    usual = np.array(table.starting_stacks)
    least, most = np.log(config.stack_range)
    factors = np.exp(rng.uniform(least, most, (config.tables, 1)))
    if table.num_players > 2:  # with two, only the shorter stack matters
        factors = factors * rng.uniform(0.5, 1.5, (config.tables, table.num_players))
    varied = np.clip(usual * factors, 1, MAX_CHIPS).astype(np.int64)
    chosen = rng.random((config.tables, 1)) < config.varied_stacks
    return np.where(chosen & (usual != UNLIMITED), varied, usual)


@threaded
def jitter_raises(
    tables: Array, sizes: Array, actions: Array, factors: Array, amounts: Array
) -> None:
    """The amount for each pot-fraction raise with its size times a factor, and 0 for the rest.

    The bettor still chose the size roughly, so the other players meet a range that goes with it.
    """
    for row in range(len(tables)):
        size = sizes[actions[row] - 2] if actions[row] >= 2 else 0.0
        amounts[row] = raise_amount(tables[row], size * factors[row]) if 0 < size < np.inf else 0
