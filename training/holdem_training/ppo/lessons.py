"""Data-parallel learning: each shard trains its own copy of the networks, and these are averaged.

This is local SGD (Stich, arXiv 1805.09767). A shard's decisions stay where they were played, and
only weights and the optimisers' momenta travel. What comes of a lesson depends on the lesson alone,
so one whose worker dies is simply given again.
"""

import copy
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from holdem_env.arrays import Array
from holdem_training.ppo.rollout import Job, Rollout, collect
from holdem_training.ppo.updates import Objective, Pupils, minibatches
from holdem_training.ppo.whitening import MOMENTS
from holdem_training.tensors import flatten, on_cpu, restore


@dataclass(frozen=True)
class Lesson:
    """A shard to play, and all that is needed to learn from it."""

    job: Job
    magnet: nn.Module
    objective: Objective
    momenta: dict[str, Array]  # halved

    def on_cpu(self) -> "Lesson":
        """A copy for a machine that may have no GPU."""
        return replace(self, job=self.job.on_cpu(), magnet=on_cpu(self.magnet))


class Learned(NamedTuple):
    """What a lesson did to the weights and the momenta, halved, and its figures for the log."""

    changes: dict[str, Array]
    momenta: dict[str, Array]
    figures: dict[str, float]


def _halved(array: Array) -> Array:
    """The bits of a bfloat16, which NumPy lacks. Its three digits are plenty for a step."""
    return torch.from_numpy(np.asarray(array)).bfloat16().view(torch.int16).numpy()


def _whole(bits: Array) -> Array:
    return np.asarray(bits.astype(np.int32) << 16).view(np.float32)


def momenta_of(pupils: Pupils) -> dict[str, Array]:
    """The optimisers' state, halved, but for whitening's, which a shard measures for itself."""
    state = flatten(pupils.optimisers())
    return {name: _halved(array) for name, array in state.items() if not name.endswith(MOMENTS)}


def study(lesson: Lesson, rollout: Rollout) -> Learned:
    """Trains copies of the lesson's networks on its shard."""
    job = lesson.job
    networks = Pupils.networks_of(job.actor, job.critic, job.rivals)
    pupils = Pupils(job.config, copy.deepcopy(networks), lesson.magnet, job.rivals)
    restore(pupils.optimisers(), {name: _whole(bits) for name, bits in lesson.momenta.items()})
    rng = np.random.default_rng((*job.seed, 1))
    figures = pupils.train(minibatches([rollout], job.config.self_play, rng), lesson.objective, map)
    before, after = flatten(networks), flatten(pupils.networks)
    changes = {
        name: _halved(array - before[name])
        for name, array in after.items()
        if array.dtype.kind == "f"
    }
    return Learned(changes, momenta_of(pupils), figures)


def take(lesson: Lesson) -> Learned:
    """Plays the lesson's shard and learns from it."""
    return study(lesson, collect(lesson.job))


def _means(sets: Sequence[dict[str, Array]]) -> dict[str, Array]:
    """By name. A network that had no decision in a shard may have no momentum there."""
    means = {}
    for name in dict.fromkeys(name for each in sets for name in each):
        found = [each[name] for each in sets if name in each]
        means[name] = np.asarray(sum(map(_whole, found)) / np.float32(len(found)))
    return means


def combine(pupils: Pupils, learned: Sequence[Learned]) -> dict[str, float]:
    """Gives the pupils the mean of what their copies learned, and returns their mean figures."""
    weights = flatten(pupils.networks)
    for name, change in _means([each.changes for each in learned]).items():
        weights[name] = np.asarray(weights[name] + change)
    restore(pupils.networks, weights)
    restore(pupils.optimisers(), _means([each.momenta for each in learned]))
    logs = [each.figures for each in learned]
    return {name: fmean(log[name] for log in logs if name in log) for name in ChainMap(*logs)}
