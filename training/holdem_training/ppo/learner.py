"""Our trainer: masked PPO, in self-play and against a league."""

import copy
import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from holdem_agents.cores import safe_in_threads
from holdem_agents.networks.policy import NetworkPolicy, perceptron
from holdem_env.arrays import Array
from holdem_training.algorithms import Assignment
from holdem_training.ppo.league import League
from holdem_training.ppo.remote import Gather, ray_gather
from holdem_training.ppo.rollout import Job, Rollout, collect, critic_size
from holdem_training.ppo.seating import LEARNER
from holdem_training.ppo.updates import Actor, Critic, Objective
from holdem_training.sections.values import scheduled
from holdem_training.tensors import Parts, flatten, move_toward, restore


def _zero_last_layer(module: nn.Module) -> torch.Tensor:
    """Returns its biases, which are then the module's answer to any input."""
    *_, weights, biases = module.parameters()
    nn.init.zeros_(weights)
    return nn.init.zeros_(biases).detach()


def _gatherer(assignment: Assignment) -> Gather:
    agents = [agent for agent, _ in assignment.opponents]
    if assignment.workers:
        modules = [getattr(agent, "module", None) for agent in agents]
        return ray_gather(assignment.workers, [assignment.network, *agents, *modules])
    return assignment.threads.map if all(map(safe_in_threads, agents)) else map


class SelfPlay:
    """A `Learner`. The agent that it hands over is a running average of the actor's weights."""

    def __init__(self, assignment: Assignment) -> None:
        self._config = config = assignment.config
        self._threads, self._own_class = assignment.threads, assignment.own_class
        self.gather = _gatherer(assignment)
        table, settings, device = config.table, config.self_play, assignment.device

        actor = config.network.build(table, assignment.network).to(device).eval()
        if assignment.start is not None:
            actor.load_state_dict(assignment.start.module.state_dict())
        elif assignment.network is None:
            logits = _zero_last_layer(actor)  # uniform play
            if settings.raises_as_one:
                logits[2:] = -math.log(len(logits) - 2)
        self._magnet, self._average = copy.deepcopy(actor), copy.deepcopy(actor)
        seen = config.network.input_size(table)
        self._actor = Actor(actor, seen, LEARNER, self._magnet, settings.whitening)
        self._league = League(assignment, actor)

        inputs = critic_size(config, self._league.distinct_rivals)
        outputs = table.num_actions * table.num_players
        critic = perceptron(inputs, settings.critic_hidden, outputs).to(device)
        _zero_last_layer(critic)  # the priors' values
        self._critic = Critic(critic, settings.whitening)

    def _parts(self) -> Parts:
        return self._league.parts() | {
            "actor": self._actor.network,
            "critic": self._critic.network,
            "magnet": self._magnet,
            "average": self._average,
            "actor_optimiser": self._actor.optimiser,
            "critic_optimiser": self._critic.optimiser,
        }

    def arrays(self) -> dict[str, Array]:
        return flatten(self._parts())

    def restore(self, arrays: dict[str, Array]) -> None:
        restore(self._parts(), arrays)

    def agent(self) -> NetworkPolicy:
        config, settings = self._config, self._config.self_play
        return NetworkPolicy(
            copy.deepcopy(self._average).cpu(),
            config.table,
            config.network,
            self._own_class,
            any_seats=settings.short_handed > 0 and config.network.features_version > 1,
        )

    def _play(self, iteration: int, progress: float) -> list[Rollout]:
        """Minibatches in a random order. Each is a run of one shard's steps, so none is copied."""
        config, settings = self._config, self._config.self_play
        rng = np.random.default_rng((config.seed, iteration))
        jobs = [
            Job(
                config,
                self._actor.network,
                self._critic.network,
                self._league.rivals(iteration, rng),
                scheduled(settings.exploration, progress),
                (config.seed, iteration, shard + 1),
            )
            for shard in range(settings.shards)
        ]
        batches = [
            Rollout(*(array[at : at + settings.minibatch] for array in shard))
            for shard in self.gather(collect, jobs)
            for at in range(0, len(shard.actions), settings.minibatch)
        ]
        return [batches[at] for _ in range(settings.epochs) for at in rng.permutation(len(batches))]

    def _learn(
        self, batches: Sequence[Rollout], progress: float, warmth: float
    ) -> dict[str, float]:
        settings = self._config.self_play
        objective = Objective(
            learning_rate=scheduled(settings.learning_rate, progress) * warmth,
            clip=settings.clip,
            entropy=scheduled(settings.entropy, progress),
            barrier=scheduled(settings.barrier, progress),
            magnet=scheduled(settings.magnet, progress),
            raises_as_one=settings.raises_as_one,
        )
        rate = scheduled(settings.critic_learning_rate, progress)
        critic = self._threads.submit(self._critic.train, batches, rate)
        actor = self._threads.submit(self._actor.train, batches, objective)
        if exploiter := self._league.exploiter:
            self._threads.submit(exploiter.train, batches, objective._replace(magnet=0)).result()
        return actor.result() | critic.result()

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        settings, actor = self._config.self_play, self._actor.network
        decisions = settings.shards * settings.tables * settings.steps
        warmth = min(1.0, (iteration + 1) * decisions / max(settings.warm_up, 1))
        figures = self._learn(self._play(iteration, progress), progress, warmth)
        move_toward(self._magnet, actor, 1 / settings.magnet_lag)
        move_toward(self._average, actor, 1 / (1 + settings.averaging * iteration))
        self._league.refresh(iteration + 1, self._average)
        return decisions, figures
