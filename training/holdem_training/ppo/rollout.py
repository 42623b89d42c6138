"""Plays a shard of tables and turns it into training data.

A shard depends only on its job, so it gives the same data in any thread or on any machine.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from holdem_agents.inputs.features import feature_size, features
from holdem_agents.networks.policy import MASKED_LOGIT
from holdem_env.arrays import Array
from holdem_env.game.agents import require_numbers
from holdem_env.game.tables import Tables
from holdem_env.kernels import NOBODY
from holdem_training.config import TrainConfig
from holdem_training.ppo.advantages import Blend, Critique, Play, estimate, less_for_overbets
from holdem_training.ppo.critic import Inspector, hidden_size
from holdem_training.ppo.episodes import Episodes
from holdem_training.ppo.exploration import explore, with_shoves
from holdem_training.ppo.fixed_play import play_fixed
from holdem_training.ppo.precision import forward
from holdem_training.ppo.rare_boards import RareBoards
from holdem_training.ppo.seating import LEARNER, Rival, Seating, role_size
from holdem_training.ppo.variety import jitter_raises, varied_rules
from holdem_training.ppo.wild import WildSeats, less_wild
from holdem_training.tensors import on_cpu


@dataclass(frozen=True)
class Job:
    config: TrainConfig
    actor: nn.Module
    critic: nn.Module
    rivals: tuple[Rival, ...]
    exploration: float
    seed: tuple[int, ...]

    def on_cpu(self) -> "Job":
        """A copy for a machine that may have no GPU."""
        rivals = tuple(
            rival if rival.network is None else replace(rival, network=on_cpu(rival.network))
            for rival in self.rivals
        )
        return replace(self, actor=on_cpu(self.actor), critic=on_cpu(self.critic), rivals=rivals)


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
    trust: Array  # the share of the weight that counts for the actor: see exploration.py
    softness: Array  # scales the bonuses that keep the policy mixed
    owners: Array  # who decided: LEARNER, or a rival by its number


def critic_size(config: TrainConfig, distinct_rivals: int) -> int:
    """The critic's inputs: the actor's features, who sits at the table, and the hidden cards."""
    players, version = config.table.num_players, config.network.features_version
    roles = role_size(distinct_rivals, players)
    return feature_size(players, version) + roles + hidden_size(players, version)


def _pot_before_bet(tables: Tables) -> Array:
    """The pot before the bet that each actor faces, as a share of the pot after a call."""
    pot, call = tables.records["pot"], tables.records["call_amount"]
    return np.minimum(1, np.maximum(pot - call, tables.setup.table.big_blind) / (pot + call))


def _run(module: nn.Module, inputs: Array, mixed: bool) -> torch.Tensor:
    device = next(module.parameters()).device
    return forward(module, torch.from_numpy(inputs).to(device), mixed).cpu()


def _distribution(logits: torch.Tensor, masks: Array) -> Array:
    logits = logits.masked_fill(torch.from_numpy(masks == 0), MASKED_LOGIT)
    chances = logits.T.contiguous().softmax(0).T.contiguous().numpy()
    require_numbers(chances, "the network")
    return chances


class _Shard:
    """Tables at which every step is one decision each, and the record of those steps."""

    def __init__(self, job: Job) -> None:
        self.job, self.config = job, job.config.self_play
        self.rng = rng = np.random.default_rng(job.seed)
        self.table = varied_rules(job.config.table, self.config, rng)
        self.version = job.config.network.features_version
        self.episodes = Episodes(job.config, self.table, rng)
        self.tables = tables = self.episodes.tables
        self.inspector = Inspector(tables, self.version, rng)
        self.seating = Seating(job.rivals, tables.stacks, rng)
        any_wild = self.config.wild_hands or self.config.wild_tables
        self.wild = WildSeats(self.config, tables, rng) if any_wild else None
        share = self.config.rare_boards
        self.boards = RareBoards(share, tables, rng) if share else None
        may_shove = self.table.betting == "no_limit" and np.isinf(tables.setup.sizes[-1:]).any()
        self.shoves = self.config.shoves if may_shove else 0.0

        shape = self.config.steps, self.config.tables
        self.jitter = np.exp(rng.normal(0, self.config.size_jitter, shape) * (tables.all_rows % 2))

        def buffer(*each: int, dtype: type = np.float32) -> Array:
            return np.empty((*shape, *each), dtype)

        players, width = self.table.num_players, self.table.num_actions
        raw = job.config.network.inputs == "observation"
        self.inputs = buffer(critic_size(job.config, sum(rival.distinct for rival in job.rivals)))
        self.observations = buffer(raw * tables.setup.observation_size)
        self.masks, self.owners = buffer(width, dtype=np.int8), buffer(dtype=np.int8)
        self.trust, self.softness = buffer(), buffer()
        self.fair = np.ones(shape, bool)  # see rare_boards.py
        self.trust_by_seat = np.ones(tables.stacks.shape, np.float32)  # in the hands now in play
        self.critique = Critique(
            seats=buffer(players, dtype=np.int64),
            corrections=buffer(width, players),
            priors=buffer(2, players),
            scales=buffer(width),
            settled=buffer(2, dtype=bool),
            live=buffer(dtype=np.int64),
            slack=buffer(2),
        )
        self.play = Play(
            policy=buffer(width),
            chances=buffer(),
            actions=buffer(dtype=np.int64),
            rewards=buffer(players),
            dones=buffer(dtype=bool),
            dealt=buffer(dtype=bool),
        )

    def _criticise(self, step: int, seen: Array) -> None:
        inputs, known = self.inputs[step], seen.shape[1]
        critique = Critique(*(array[step] for array in self.critique))
        inputs[:, :known] = seen
        self.inspector.inspect(inputs, critique)
        self.episodes.reprice(critique, self.inspector.shares)
        roles = inputs[:, known : -hidden_size(self.table.num_players, self.version)]
        self.seating.describe(critique.seats, roles)
        values = _run(self.job.critic, inputs, self.config.mixed_precision).numpy()
        critique.corrections[:] = values.reshape(critique.corrections.shape)

    def _network_acts(
        self, step: int, rows: Array | slice, seen: Array, menus: Array, rival: Rival | None
    ) -> None:
        """Draws the actions of the learner, or of a rival that is a network like it."""
        network = self.job.actor if rival is None or rival.network is None else rival.network
        masks = self.masks[step, rows]
        logits = _run(network, seen[rows], self.config.mixed_precision)
        policy = self.play.policy[step, rows] = _distribution(logits, masks)
        learns = rival is None or rival.exploits
        shares = (self.job.exploration, self.config.nudges) if learns else (0.0, 0.0)
        if self.shoves and learns:
            policy = with_shoves(policy, masks, menus[rows], self.shoves)
        if self.wild and learns:
            own, wild = self.wild.split(rows, policy, masks)
            drawn = less_wild(explore(own + wild, masks, *shares, self.rng), own, wild)
        else:
            drawn = explore(policy, masks, *shares, self.rng)
        self.play.actions[step, rows], self.play.chances[step, rows] = drawn.actions, drawn.chances
        self.trust_by_seat[rows] *= drawn.meant[:, None]

    def _choose(self, step: int, seen: Array, menus: Array) -> Array:
        """Every table's move. Only the learner's own raises are jittered."""
        tables, play, owners = self.tables, self.play, self.owners[step]
        own = owners == LEARNER
        if own.any():
            own_rows = slice(None) if own.all() else np.flatnonzero(own)
            self._network_acts(step, own_rows, seen, menus, None)
        moves = np.empty(len(menus), np.int64)
        for number, rival in enumerate(self.job.rivals):
            if not len(rows := np.flatnonzero(owners == number)):
                continue
            if rival.player is None:
                self._network_acts(step, rows, seen, menus, rival)
                moves[rows] = menus[rows, play.actions[step, rows]]
            else:
                played = play_fixed(rival.player, tables, rows, menus[rows], self.rng)
                moves[rows], play.actions[step, rows], play.policy[step, rows] = played
                play.chances[step, rows] = play.policy[step, rows, played.actions]
        actions = np.where(own, play.actions[step], 0)
        moves = np.where(own, menus[tables.all_rows, actions], moves)
        jitter_raises(tables.records, tables.setup.sizes, actions, self.jitter[step], moves)
        return moves

    def take_step(self, step: int) -> None:
        tables, rows, play = self.tables, self.tables.all_rows, self.play
        actors = tables.actors
        self.trust[step] = self.trust_by_seat[rows, actors]
        self.softness[step] = _pot_before_bet(tables) ** self.config.bet_discount
        if self.boards:
            self.fair[step] = self.boards.fair
        self.owners[step] = self.seating.to_act(actors)
        self.masks[step], menus = tables.menu(rows, tables.setup.sizes)
        observations = tables.observe(rows, actors)
        seen = features(observations, self.table, self.version)
        self._criticise(step, seen)
        if self.observations.size:
            seen = self.observations[step] = observations
        streets = tables.records["street"].copy()
        tables.play(rows, self._choose(step, seen, menus))
        play.dealt[step] = tables.records["street"] > streets
        play.dones[step] = tables.actors == NOBODY
        play.rewards[step] = self.episodes.end_hands(play.dones[step], self.seating.owners)
        self.trust_by_seat[rows, actors] = self.trust[step]  # one's own exploring misleads nobody
        self.trust_by_seat[play.dones[step]] = 1
        begun = np.flatnonzero(play.dones[step])
        if self.wild:
            self.wild.draw(begun)
        if self.boards:
            self.boards.draw(begun)

    def rollout(self) -> Rollout:
        config, play = self.config, self.play
        blend = Blend(config.trace, config.trace_falloff, config.card_luck, config.sampled_share)
        gains, targets = estimate(self.critique, play, blend)
        if config.overbet_doubt:
            gains = less_for_overbets(gains, self.critique, play.policy, config.overbet_doubt)
        weights = self.critique.scales[..., 0] ** np.float32(config.pot_weight) * self.fair
        seen = (self.inputs, self.observations, self.masks)
        worth = (weights, self.trust, self.softness)
        arrays = (*seen, play.policy, play.actions, gains, targets, *worth, self.owners)
        return Rollout(*(array.reshape(weights.size, *array.shape[2:]) for array in arrays))


@torch.inference_mode()
def collect(job: Job) -> Rollout:
    shard = _Shard(job)
    for step in range(job.config.self_play.steps):
        shard.take_step(step)
    return shard.rollout()
