"""A user's own Stable-Baselines3 model as a policy, and as a saved agent."""

import copy
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from torch import nn

from holdem_agents.networks.policy import NetworkConfig, NetworkPolicy
from holdem_agents.networks.saved import save_agent
from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike
from holdem_env.layout import OBSERVATION_VERSION, observation_size
from holdem_env.table.config import TableConfig, TableLike


def actor_of(policy: Any) -> nn.Sequential:
    """The layers from an MlpPolicy's input to its logits, shared with it."""
    return nn.Sequential(*policy.mlp_extractor.policy_net, policy.action_net)


class Sb3Policy:
    """Plays a model's distribution, not its likeliest action, at the table that it learned at."""

    observation_version = OBSERVATION_VERSION

    def __init__(self, model: Any, table: TableLike) -> None:
        self.table = TableConfig.load(table)
        self.raise_sizes = self.table.raise_sizes
        self._policy = getattr(model, "policy", model)
        if not hasattr(self._policy, "get_distribution"):
            raise HoldemError(
                "the model must have an actor's distribution: MaskablePPO, PPO or A2C"
            )
        wanted = (observation_size(self.table.num_players),), self.table.num_actions
        found = self._policy.observation_space.shape, getattr(self._policy.action_space, "n", None)
        if found != wanted:
            raise HoldemError(
                f"the model takes observations of the shape {found[0]} and has {found[1]} actions, "
                f"but this table has {wanted[0]} and {wanted[1]}; name the table that it learned at"
            )

    @torch.no_grad()
    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        masks = np.asarray(action_masks, bool)
        inputs = self._policy.obs_to_tensor(np.asarray(observations, np.float32))[0]
        if isinstance(self._policy, MaskableActorCriticPolicy):
            masked: Any = self._policy.get_distribution(inputs, masks)
            return masked.distribution.probs.cpu().numpy() * masks
        chances = self._policy.get_distribution(inputs).distribution.probs.cpu().numpy() * masks
        # A model without masks learned that an illegal action checks or folds.
        chances[np.arange(len(masks)), np.where(masks[:, 0], 0, 1)] += np.maximum(
            0, 1 - chances.sum(axis=1)
        )
        return chances

    def save(self, path: PathLike) -> None:
        """Exports a MaskablePPO MlpPolicy as a saved agent, which needs no pickle to load."""
        save_agent(self, path)

    def as_network(self) -> NetworkPolicy:
        """A copy of a MaskablePPO MlpPolicy's play, which needs nothing of SB3."""
        policy = self._policy
        activations: dict[type, Any] = {nn.Tanh: "tanh", nn.ReLU: "relu"}
        plain = (
            isinstance(policy, MaskableActorCriticPolicy) and policy.activation_fn in activations
        )
        if not plain or type(policy.pi_features_extractor) is not FlattenExtractor:
            raise HoldemError(
                "only MaskablePPO's MlpPolicy with Tanh or ReLU can be exported; "
                "enter this model as file.py:name instead"
            )
        actor = copy.deepcopy(actor_of(policy)).cpu()
        hidden = [layer.out_features for layer in actor if isinstance(layer, nn.Linear)][:-1]
        config = NetworkConfig(
            inputs="observation", hidden=tuple(hidden), activation=activations[policy.activation_fn]
        )
        return NetworkPolicy(actor, self.table, config)
