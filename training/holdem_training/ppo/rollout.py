"""Plays a shard of self-play and turns it into training data.

A shard depends only on its job, so it gives the same data in any thread or on any machine.
"""

import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from holdem_agents.inputs.features import features
from holdem_agents.networks.policy import MASKED_LOGIT
from holdem_env.arrays import Array
from holdem_env.envs.batch import TableBatch
from holdem_env.game.agents import sample
from holdem_training.config import TrainConfig
from holdem_training.ppo import advantages
from holdem_training.ppo.critic import Inspector, critic_size
from holdem_training.ppo.variety import jitter_raises, varied_stacks

_ALL_IN_BOARDS = 32


@dataclass(frozen=True)
class Job:
    config: TrainConfig
    actor: nn.Module
    critic: nn.Module
    rival: nn.Module | None  # a past agent, who takes all seats but one at some tables
    exploration: float
    seed: tuple[int, ...]

    def on_cpu(self) -> "Job":
        """A copy for a machine that may have no GPU."""
        job = copy.deepcopy(self)
        for module in filter(None, (job.actor, job.critic, job.rival)):
            module.cpu()
        return job


class Rollout(NamedTuple):
    """A row a decision. The critic's inputs begin with the actor's features."""

    critic_inputs: Array
    observations: Array  # empty rows unless the network takes them instead of features
    masks: Array
    policy: Array
    actions: Array
    advantages: Array
    targets: Array
    weights: Array


def _run(module: nn.Module, inputs: Array) -> torch.Tensor:
    return module(torch.from_numpy(inputs).to(next(module.parameters()).device))


def _distribution(actor: nn.Module, inputs: Array, masks: Array) -> Array:
    logits = _run(actor, inputs).cpu().masked_fill(torch.from_numpy(masks == 0), MASKED_LOGIT)
    return logits.T.contiguous().softmax(0).T.contiguous().numpy()


@torch.inference_mode()
def collect(job: Job) -> Rollout:
    table, config = job.config.table, job.config.self_play
    steps, count, players, width = config.steps, config.tables, table.num_players, table.num_actions
    rng = np.random.default_rng(job.seed)
    stacks = varied_stacks(table, config, rng)
    batch = TableBatch(
        table, count, int(rng.integers(2**63)), stacks=stacks, all_in_ev=_ALL_IN_BOARDS
    )
    tables, raw = batch._tables, job.config.network.inputs == "observation"
    inspector = Inspector(tables, rng)

    def buffer(*shape: int, dtype: type = np.float32) -> Array:
        return np.empty((steps, count, *shape), dtype)

    inputs, observations = buffer(critic_size(players)), buffer(raw * tables.setup.observation_size)
    masks, policy, scales = buffer(width, dtype=np.int8), buffer(width), buffer(width)
    actions, actors, dones = buffer(dtype=np.int64), buffer(dtype=np.int64), buffer(dtype=bool)
    priors, rewards, chances = buffer(2, players), buffer(players), buffer()
    corrections, learning = buffer(width, players), np.ones((steps, count), bool)
    settled = buffer(2, dtype=bool)
    rival_tables = tables.all_rows < (config.pool_share * count if job.rival else 0)
    jitter = np.exp(rng.normal(0, config.size_jitter, (steps, count)) * (tables.all_rows % 2))
    amounts = np.zeros(count, np.int64)

    now = batch.reset()
    for step in range(steps):
        seen = features(now.observations, table)
        inputs[step, :, : seen.shape[1]] = seen
        inspector.inspect(inputs[step], priors[step], scales[step], settled[step])
        corrections[step] = _run(job.critic, inputs[step]).cpu().numpy().reshape(count, width, -1)
        if raw:
            seen = observations[step] = now.observations
        mask = masks[step] = now.action_masks
        policy[step] = _distribution(job.actor, seen, mask)
        if job.rival is not None:
            theirs = rival_tables & (now.actors != 0)
            policy[step, theirs] = _distribution(job.rival, seen[theirs], mask[theirs])
            learning[step] = ~theirs
        uniform = mask / (mask @ np.ones((width, 1), np.float32))
        behaviour = policy[step] + job.exploration * (uniform - policy[step])
        actions[step], actors[step] = sample(behaviour, rng.random(count)), now.actors
        chances[step] = behaviour[tables.all_rows, actions[step]]
        jitter_raises(tables.records, tables.setup.sizes, actions[step], jitter[step], amounts)
        now = batch.step(actions[step], raise_to=amounts)
        rewards[step], dones[step] = now.rewards, now.dones

    gains, targets = buffer(width), buffer(players)
    played = (policy, chances, actions, actors, rewards, dones)
    mixing = (config.trace, config.sampled_share, np.zeros(players))
    advantages.estimate(corrections, priors, scales, settled, *played, *mixing, gains, targets)
    weights = scales[..., 0] ** np.float32(config.pot_weight) * learning
    arrays = (inputs, observations, masks, policy, actions, gains, targets, weights)
    return Rollout(*(array.reshape(steps * count, *array.shape[2:]) for array in arrays))
