"""TabularPolicy: a table of strategies as an agent."""

import numpy as np

from holdem_env import OBSERVATION_VERSION, HoldemError, TableConfig, information_keys
from holdem_env.arrays import Array
from holdem_env.table.config import TableLike


class TabularPolicy:
    """A policy that looks each decision up by its information state. `save_agent` takes it.

    It plays in proportion to the legal actions' weights, and all of them alike in a state that it
    lacks or has no weight for. It fits only its own table.

    >>> from holdem_env import Hand
    >>> seen, mask = Hand("kuhn", seed=0).observe(0).values()
    >>> policy = TabularPolicy(information_keys([seen]), [[0, 3, 1]], "kuhn")
    >>> policy.probabilities([seen], [mask]).tolist()
    [[0.0, 0.75, 0.25]]

    Args:
        keys: From `information_keys`, each once.
        weights: A row for each key, with a number from 0 up for each of the table's actions.
        table: A preset's name, a file or a TableConfig.
    """

    observation_version = OBSERVATION_VERSION
    only_its_table = True

    def __init__(self, keys: Array, weights: Array, table: TableLike) -> None:
        self.table = TableConfig.load(table)
        self.raise_sizes = self.table.raise_sizes
        self.keys, order = np.unique(np.asarray(keys, np.uint64), return_index=True)
        weights, shape = np.asarray(weights, np.float64), (len(self.keys), self.table.num_actions)
        if weights.shape != shape or not ((weights >= 0) & (weights < np.inf)).all():
            raise HoldemError(
                f"give distinct keys, and for each a row of {shape[1]} finite weights from 0 up"
            )
        self.weights = weights[order]

    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        """The chance of each action: a row for each observation, and 0 where its mask is 0."""
        keys, masks = information_keys(observations), np.asarray(action_masks)
        rows, weights = np.searchsorted(self.keys, keys), np.zeros(masks.shape)
        known = rows < np.searchsorted(self.keys, keys, side="right")
        weights[known] = self.weights[rows[known]] * masks[known]
        weights = np.where(weights.any(axis=1, keepdims=True), weights, masks)
        return weights / weights.sum(axis=1, keepdims=True)
