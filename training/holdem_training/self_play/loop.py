"""The self-play trainer: an all-action clipped policy gradient with a critic and a magnet.

The actor follows PPO's clipped objective, summed over all actions as in Mean Actor Critic. The
critic, which sees every hole card, learns by Expected SARSA(λ). The magnet, a trailing copy of the
actor, keeps self-play from going in circles, as in magnetic mirror descent. docs/training.md has
the papers.
"""

import copy
import math

import numpy as np
import torch
from torch import nn

from holdem_agents.networks.policy import NetworkPolicy, perceptron
from holdem_training.learners import LearnerSetup
from holdem_training.self_play.advantages import estimate_advantages
from holdem_training.self_play.critic import CriticInputs, critic_size
from holdem_training.self_play.deal import Dealer
from holdem_training.self_play.exploration import Exploration
from holdem_training.self_play.group import Group
from holdem_training.self_play.league import League, Seating
from holdem_training.self_play.optimiser import learning_rates, optimisers_for
from holdem_training.self_play.play import play
from holdem_training.self_play.trajectory import Batch
from holdem_training.self_play.update import Update
from holdem_training.self_play.variety import varied_rules, varied_stacks
from holdem_training.self_play.workers import Shard, Workers
from holdem_training.tensors import Checkpointed, Parts, move_toward

_FASTEST = 4.0  # times the learning rates, however many workers there are


class SelfPlay(Checkpointed):
    """A `Learner`. The agent that it hands over is a running average of the actor's weights."""

    def __init__(self, setup: LearnerSetup) -> None:
        self.config, self._own_class = setup.config, setup.own_class
        table, network, settings = self.config.table, self.config.network, self.config.self_play
        fixed = [agent for agent, _ in setup.opponents]
        self.workers = Workers(setup.threads, setup.workers, fixed, setup.network)

        actor = network.build(table, setup.network).to(setup.device).eval()
        if setup.start is not None:
            actor.load_state_dict(setup.start.module.state_dict())
        elif setup.network is None:
            logits = _zero_last_layer(actor)  # uniform play
            if settings.raises_as_one:
                logits[2:] = -math.log(len(logits) - 2)
        self.league = League(settings, setup.opponents, table, actor)

        inputs = critic_size(table, network.features_version, self.league.lineup.roles)
        critic = perceptron(inputs, settings.critic_hidden, table.num_actions * table.num_players)
        _zero_last_layer(critic.to(setup.device))  # the check-down values alone
        self.networks = {"actor": actor, "critic": critic, "magnet": copy.deepcopy(actor)}
        self.networks |= self.league.exploiter
        self.optimisers = optimisers_for(self.networks, settings)
        self.average = copy.deepcopy(actor)

    def iterate(
        self, iteration: int, progress: float, group: Group | None = None
    ) -> tuple[int, dict[str, float]]:
        """Deals, plays, estimates advantages, updates and averages, once.

        In a `group` of data-parallel workers, this one plays only the shard of its own number.
        """
        config, settings, lineup = self.config, self.config.self_play, self.league.lineup
        networks, optimisers, workers = self.networks, self.optimisers, self.workers

        def collect(shard: Shard) -> Batch:
            """Depends on the shard alone, so it gives the same in any thread or on any machine."""
            rng = np.random.default_rng(shard.seed)

            # 1. Deal a hand at each table, with varied rules and stacks, and seat the league.
            table = varied_rules(config.table, settings, rng)
            stacks = varied_stacks(table, settings.tables, settings, rng)
            dealer = Dealer(table, config.episode, stacks, rng)
            critic_inputs = CriticInputs(dealer.tables, config.network.features_version, rng)
            seating = Seating(lineup, dealer.tables.stacks, rng)

            # 2. Play some decisions at each. The critic values every action of every one.
            exploration = Exploration(dealer.tables, settings.steps, settings, progress, rng)
            played = play(config, shard.networks, dealer, critic_inputs, seating, exploration, rng)

            # 3. Estimate each action's advantage, and the critic's targets.
            return played.batch(*estimate_advantages(played.values, played.transitions, settings))

        rng = np.random.default_rng((config.seed, iteration))
        shards = [
            Shard(networks | self.league.past_self(iteration, rng), (config.seed, iteration, n + 1))
            for n in range(settings.shards)
        ]
        decisions = settings.shards * settings.tables * settings.steps

        # 4. Update the actor and the critic. A step over more workers' rows may be longer.
        pace = min(group.size, _FASTEST) if group else 1
        rates = learning_rates(settings, progress, (iteration + 1) * decisions, pace)
        update = Update(settings, progress, *rates, config.network.input_size(config.table))
        if group:
            figures = update.run_in(group, networks, optimisers, collect(shards[group.rank]), rng)
        else:
            batches = workers.map(collect, shards)
            figures = update.run(networks, optimisers, batches, rng, workers.threads.map)

        # 5. Average: the magnet trails the actor closely, and the saved agent from further back.
        move_toward(networks["magnet"], networks["actor"], 1 / settings.magnet_lag)
        move_toward(self.average, networks["actor"], 1 / (1 + settings.averaging * iteration))
        self.league.refresh(iteration + 1, self.average)
        return decisions, figures

    def agent(self) -> NetworkPolicy:
        """A copy of the averaged actor."""
        config, module = self.config, copy.deepcopy(self.average).cpu()
        any_seats = config.self_play.short_handed > 0 and config.network.inputs == "features_v2"
        return NetworkPolicy(
            module, config.table, config.network, self._own_class, any_seats=any_seats
        )

    def parts(self) -> Parts:
        """Every network and optimiser."""
        optimisers = {f"{name}_optimiser": each for name, each in self.optimisers.items()}
        return {"pool": self.league.pool, "average": self.average, **self.networks, **optimisers}


def _zero_last_layer(module: nn.Module) -> torch.Tensor:
    """Returns its biases, which are then the module's answer to any input."""
    *_, weights, biases = module.parameters()
    nn.init.zeros_(weights)
    return nn.init.zeros_(biases).detach()
