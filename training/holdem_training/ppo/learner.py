"""Our trainer: masked PPO, in self-play and against a league."""

import copy
import math
from collections.abc import Iterable

import numpy as np
import torch
from torch import nn

from holdem_agents.cores import safe_in_threads
from holdem_agents.networks.policy import NetworkPolicy, perceptron
from holdem_arena.workers.cluster import RayWorkers
from holdem_env.arrays import Array
from holdem_training.algorithms import Assignment
from holdem_training.ppo.league import League
from holdem_training.ppo.lessons import Lesson, combine, momenta_of, study, take
from holdem_training.ppo.remote import on_workers, send_by_value
from holdem_training.ppo.rollout import Job, Rollout, collect, critic_size
from holdem_training.ppo.updates import Objective, Pupils, minibatches
from holdem_training.sections.values import scheduled
from holdem_training.tensors import Parts, flatten, move_toward, restore

_FASTEST = 4.0  # times the learning rates, however many shards there are


def _zero_last_layer(module: nn.Module) -> torch.Tensor:
    """Returns its biases, which are then the module's answer to any input."""
    *_, weights, biases = module.parameters()
    nn.init.zeros_(weights)
    return nn.init.zeros_(biases).detach()


def _pace(shards: int) -> float:
    """How much longer each copy's steps are, as their mean is taken and not their sum.

    Two copies then go as far as one learner would. With more, the growth is a cautious guess.
    """
    return min(shards, math.sqrt(2 * shards), _FASTEST)


class SelfPlay:
    """A `Learner`. The agent that it hands over is a running average of the actor's weights."""

    def __init__(self, assignment: Assignment) -> None:
        self._config = config = assignment.config
        self._threads, self._own_class = assignment.threads, assignment.own_class
        agents, self._workers = [agent for agent, _ in assignment.opponents], assignment.workers
        self._safe_in_threads = all(map(safe_in_threads, agents))
        if isinstance(self._workers, RayWorkers):
            modules = [getattr(agent, "module", None) for agent in agents]
            send_by_value([assignment.network, *agents, *modules])
        table, settings, device = config.table, config.self_play, assignment.device

        actor = config.network.build(table, assignment.network).to(device).eval()
        if assignment.start is not None:
            actor.load_state_dict(assignment.start.module.state_dict())
        elif assignment.network is None:
            logits = _zero_last_layer(actor)  # uniform play
            if settings.raises_as_one:
                logits[2:] = -math.log(len(logits) - 2)
        self._magnet, self._average = copy.deepcopy(actor), copy.deepcopy(actor)
        self._league = League(assignment, actor)

        inputs = critic_size(config, len(rivals := self._league.lasting))
        outputs = table.num_actions * table.num_players
        critic = perceptron(inputs, settings.critic_hidden, outputs).to(device)
        _zero_last_layer(critic)  # the priors' values
        self._pupils = Pupils(
            config, Pupils.networks_of(actor, critic, rivals), self._magnet, rivals
        )

    def _parts(self) -> Parts:
        others = {"pool": self._league.pool, "magnet": self._magnet, "average": self._average}
        return {**others, **self._pupils.networks, **self._pupils.optimisers()}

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

    def _jobs(self, iteration: int, progress: float, rng: np.random.Generator) -> list[Job]:
        config, settings = self._config, self._config.self_play
        return [
            Job(
                config,
                self._pupils.networks["actor"],
                self._pupils.networks["critic"],
                self._league.rivals(iteration, rng),
                scheduled(settings.exploration, progress),
                (config.seed, iteration, shard + 1),
            )
            for shard in range(settings.shards)
        ]

    def _objective(self, decisions: int, progress: float) -> Objective:
        settings = self._config.self_play
        warmth = min(1.0, decisions / max(settings.warm_up, 1))
        pace = _pace(settings.shards) if settings.data_parallel else 1.0
        return Objective(
            learning_rate=scheduled(settings.learning_rate, progress) * warmth * pace,
            critic_learning_rate=scheduled(settings.critic_learning_rate, progress) * pace,
            clip=settings.clip,
            entropy=scheduled(settings.entropy, progress),
            barrier=scheduled(settings.barrier, progress),
            magnet=scheduled(settings.magnet, progress),
            raises_as_one=settings.raises_as_one,
        )

    def _play(self, jobs: list[Job]) -> Iterable[Rollout]:
        if self._workers:
            # Ray's arrays are read-only, which torch warns about.
            shards = on_workers(self._workers, collect, jobs)
            return [Rollout(*(array.copy() for array in shard)) for shard in shards]
        return self._threads.map(collect, jobs) if self._safe_in_threads else map(collect, jobs)

    def _learn_apart(self, jobs: list[Job], objective: Objective) -> dict[str, float]:
        momenta = momenta_of(self._pupils)
        lessons = [Lesson(job, self._magnet, objective, momenta) for job in jobs]
        if self._workers:
            learned = on_workers(self._workers, take, lessons)
        elif self._safe_in_threads:
            learned = list(self._threads.map(take, lessons))
        else:
            learned = list(self._threads.map(study, lessons, self._play(jobs)))
        return combine(self._pupils, learned)

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        settings, actor = self._config.self_play, self._pupils.networks["actor"]
        decisions = settings.shards * settings.tables * settings.steps
        rng = np.random.default_rng((self._config.seed, iteration))
        jobs = self._jobs(iteration, progress, rng)
        objective = self._objective((iteration + 1) * decisions, progress)
        if settings.data_parallel:
            figures = self._learn_apart(jobs, objective)
        else:
            batches = minibatches(self._play(jobs), settings, rng)
            figures = self._pupils.train(batches, objective, self._threads.map)
        move_toward(self._magnet, actor, 1 / settings.magnet_lag)
        move_toward(self._average, actor, 1 / (1 + settings.averaging * iteration))
        self._league.refresh(iteration + 1, self._average)
        return decisions, figures
