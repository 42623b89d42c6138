"""Data-parallel learning: each shard trains its own copy of the networks, and these are averaged.

This is local SGD (Stich, arXiv 1805.09767). A shard's decisions stay where they were played, and
only weights and the optimisers' momenta travel. Workers keep nothing, so a shard whose worker dies
is simply done again.
"""

import copy
import math
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from holdem_env.arrays import Array
from holdem_env.settings import Settings
from holdem_training.sections.values import Count
from holdem_training.self_play.optimiser import MOMENTS, Muon, optimisers_for
from holdem_training.self_play.trajectory import Batch
from holdem_training.self_play.update import Update
from holdem_training.self_play.workers import Shard, Workers
from holdem_training.tensors import flatten, restore

_FASTEST = 4.0  # times the learning rates, however many shards there are


class ParallelSettings(Settings):
    """How many shards an iteration plays side by side, and whether each learns by itself too."""

    shards: Count = 2
    data_parallel: bool = False


class LocalUpdate(NamedTuple):
    """What one shard did to its copy of the weights and momenta, as bfloat16, and its figures."""

    changes: dict[str, Array]
    momenta: dict[str, Array]
    figures: dict[str, float]


def pace(settings: ParallelSettings) -> float:
    """How much longer each copy's steps are, as their mean is taken and not their sum.

    Two copies then go as far as one learner would. With more, the growth is a cautious guess.
    """
    copies = settings.shards if settings.data_parallel else 1
    return min(copies, math.sqrt(2 * copies), _FASTEST)


def update_in_parallel(
    update: Update,
    networks: Mapping[str, nn.Module],
    optimisers: Mapping[str, Muon],
    workers: Workers,
    collect: Callable[[Shard], Batch],
    shards: Sequence[Shard],
) -> dict[str, float]:
    """Gives the networks the mean of what their copies learn, and returns the mean figures."""
    local = workers.map(collect, shards, partial(_update_copies, update, _momenta(optimisers)))
    weights = flatten(networks)
    for name, change in _means([each.changes for each in local]).items():
        weights[name] = np.asarray(weights[name] + change)
    restore(networks, weights)
    restore(optimisers, _means([each.momenta for each in local]))
    logs = [each.figures for each in local]
    return {name: fmean(log[name] for log in logs if name in log) for name in ChainMap(*logs)}


def _update_copies(
    update: Update, momenta: dict[str, Array], shard: Shard, batch: Batch
) -> LocalUpdate:
    copies = copy.deepcopy(shard.networks)
    optimisers = optimisers_for(copies, update.settings)
    restore(optimisers, {name: _from_bfloat16(bits) for name, bits in momenta.items()})
    figures = update.run(copies, optimisers, [batch], np.random.default_rng((*shard.seed, 1)))
    before, after = flatten(shard.networks), flatten({name: copies[name] for name in optimisers})
    changes = {
        name: _to_bfloat16(array - before[name])
        for name, array in after.items()
        if array.dtype.kind == "f"
    }
    return LocalUpdate(changes, _momenta(optimisers), figures)


def _momenta(optimisers: Mapping[str, Muon]) -> dict[str, Array]:
    """The optimisers' state, but for whitening's, which a shard measures for itself."""
    state = flatten(optimisers)
    return {name: _to_bfloat16(each) for name, each in state.items() if not name.endswith(MOMENTS)}


def _means(sets: Sequence[dict[str, Array]]) -> dict[str, Array]:
    """By name. A network that had no decision in a shard may have no momentum there."""
    means = {}
    for name in dict.fromkeys(name for each in sets for name in each):
        found = [each[name] for each in sets if name in each]
        means[name] = np.asarray(sum(map(_from_bfloat16, found)) / np.float32(len(found)))
    return means


def _to_bfloat16(array: Array) -> Array:
    """As bits, since NumPy lacks the type. Its three digits are plenty for a step."""
    return torch.from_numpy(np.asarray(array)).bfloat16().view(torch.int16).numpy()


def _from_bfloat16(bits: Array) -> Array:
    return np.asarray(bits.astype(np.int32) << 16).view(np.float32)
