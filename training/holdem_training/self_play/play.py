"""Plays a shard's tables, each step one decision at each, and records what happens."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from torch import nn

from holdem_agents.networks.policy import MASKED_LOGIT
from holdem_env.arrays import Array
from holdem_env.features.rows import features
from holdem_env.game.agents import require_numbers
from holdem_env.game.tables import Tables
from holdem_env.kernels import NOBODY
from holdem_training.config import TrainConfig
from holdem_training.self_play.critic import CriticInputs, critic_size
from holdem_training.self_play.deal import Dealer
from holdem_training.self_play.exploration import Exploration, draw_actions
from holdem_training.self_play.fixed_opponents import play_fixed
from holdem_training.self_play.league import ACTOR, NETWORK_OF, PAST_SELF, Seating
from holdem_training.self_play.precision import forward
from holdem_training.self_play.trajectory import Trajectory, Transitions, Values


@torch.inference_mode()
def play(
    config: TrainConfig,
    networks: Mapping[str, nn.Module],
    dealer: Dealer,
    critic_inputs: CriticInputs,
    seating: Seating,
    exploration: Exploration,
    rng: np.random.Generator,
) -> Trajectory:
    """The record of so many `steps`. A table whose hand ends is dealt again at once."""
    tables, lineup, mixed = dealer.tables, seating.lineup, config.self_play.mixed_precision
    everywhere, trajectory = tables.all_rows, _empty_trajectory(config, tables, lineup.roles)
    for step, now in enumerate(_steps(trajectory)):
        actors, values, taken = tables.actors, now.values, now.transitions
        now.owners[:] = seating.owners[everywhere, actors]
        now.on_policy[:], now.fair[:] = exploration.on_policy[everywhere, actors], exploration.fair
        now.pot_before_bet[:] = _pot_before_bet(tables)
        now.masks[:], menus = tables.menu(everywhere, tables.setup.sizes)
        observations = tables.observe(everywhere, actors)
        seen = features(observations, tables.setup.table, config.network.features_version)

        roles = critic_inputs.write(seen, now.critic_inputs, values)
        seating.describe(values.seats, roles)
        dealer.reprice(values, critic_inputs.shares)
        corrections = forward(networks["critic"], now.critic_inputs, mixed).cpu().numpy()
        values.corrections[:] = corrections.reshape(values.corrections.shape)

        if now.observations.size:
            seen = now.observations[:] = config.network.encode(observations, config.table)
        moves = np.empty(len(everywhere), np.int64)
        for owner in (ACTOR, *lineup.shares):
            if not len(rows := np.flatnonzero(now.owners == owner)):
                continue
            at = slice(None) if len(rows) == len(moves) else rows  # a slice copies nothing
            if owner in NETWORK_OF:
                logits, masks = forward(networks[NETWORK_OF[owner]], seen[at], mixed), now.masks[at]
                policy = _distribution(logits, masks)
                if owner == PAST_SELF:  # which does not learn, and so need not explore
                    actions, chances, _ = draw_actions(policy, masks, 0.0, 0.0, rng)
                else:
                    actions, chances = exploration.draw(at, policy, masks, menus[at])
                moves[at] = menus[rows, actions]
            else:
                played = play_fixed(lineup.fixed[owner], tables, rows, menus[rows], rng)
                moves[rows], actions, policy = played
                chances = policy[np.arange(len(rows)), actions]
            taken.policy[at], taken.actions[at], taken.chances[at] = policy, actions, chances
        exploration.jitter(step, np.where(now.owners == ACTOR, taken.actions, 0), moves)

        streets = tables.records["street"].copy()
        tables.play(everywhere, moves)
        taken.dealt[:], taken.dones[:] = tables.records["street"] > streets, tables.actors == NOBODY
        ended = np.flatnonzero(taken.dones)
        taken.rewards[:] = dealer.end_hands(ended, seating.owners == ACTOR)
        exploration.begin_hands(ended)
    return trajectory


def _empty_trajectory(config: TrainConfig, tables: Tables, roles: int) -> Trajectory:
    def array(*each: int, dtype: type = np.float32) -> Array:
        return np.empty((config.self_play.steps, len(tables.all_rows), *each), dtype)

    players, actions, network = config.table.num_players, config.table.num_actions, config.network
    return Trajectory(
        critic_inputs=array(critic_size(config.table, config.network.features_version, roles)),
        observations=array(0 if network.takes_features else network.input_size(config.table)),
        masks=array(actions, dtype=np.int8),
        owners=array(dtype=np.int8),
        on_policy=array(),
        pot_before_bet=array(dtype=np.float64),
        fair=array(dtype=bool),
        values=Values(
            seats=array(players, dtype=np.int64),
            corrections=array(actions, players),
            priors=array(2, players),
            scales=array(actions),
            exact=array(2, dtype=bool),
            live=array(dtype=np.int64),
            bounds=array(2),
        ),
        transitions=Transitions(
            policy=array(actions),
            chances=array(),
            actions=array(dtype=np.int64),
            rewards=array(players),
            dones=array(dtype=bool),
            dealt=array(dtype=bool),
        ),
    )


def _steps(record: Any) -> Iterator[Any]:
    """A trajectory a step at a time, as views to write to."""
    parts = (_steps(part) if isinstance(part, tuple) else part for part in record)
    return map(record._make, zip(*parts, strict=True))


def _pot_before_bet(tables: Tables) -> Array:
    pot, call = tables.records["pot"], tables.records["call_amount"]
    return np.minimum(1, np.maximum(pot - call, tables.setup.table.big_blind) / (pot + call))


def _distribution(logits: torch.Tensor, masks: Array) -> Array:
    logits = logits.cpu().masked_fill(torch.from_numpy(masks == 0), MASKED_LOGIT)
    chances = logits.T.contiguous().softmax(0).T.contiguous().numpy()
    require_numbers(chances, "the network")
    return chances
