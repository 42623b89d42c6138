"""A user's own Stable-Baselines3 model as a policy, and as a saved agent."""

import copy
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from holdem_agents import NetworkPolicy, save_agent
from holdem_agents.networks.normalise import Normalise
from holdem_env import HoldemError, TableBatch
from holdem_env.arrays import Array
from holdem_env.envs.actions import action_space
from holdem_env.features.rows import FEATURES_VERSIONS, feature_size, features
from holdem_env.files import PathLike
from holdem_env.layout import OBSERVATION_VERSION, observation_size
from holdem_env.table.config import TableConfig, TableLike
from holdem_training.sb3.continuous import RAISE_SIZES, continuous_chances
from holdem_training.sb3.wrappers import normaliser_of

_NO_EXPORT = (
    "only MaskablePPO's MlpPolicy with Tanh or ReLU can be exported; "
    "enter this model as file.py:name instead"
)


def actor_of(policy: Any) -> nn.Sequential:
    """The layers from an MlpPolicy's input to its logits, shared with it."""
    return nn.Sequential(*policy.mlp_extractor.policy_net, policy.action_net)


class Sb3Policy:
    """A Stable-Baselines3 model as an agent. It plays the distribution, not the likeliest action.

    It gives the model the inputs that it learned on: the observations or, after `VecFeatures`,
    their features, and normalised if its environment has a `VecNormalize`. The weights and those
    statistics are shared and not copied, so the agent follows further training.

    A model with continuous actions plays its exact chances of folding, calling and raising. Its
    bets are rounded to 33 sizes, so that every tool can ask how it plays.

    Args:
        model: A MaskablePPO, PPO, A2C or SAC model. Its bare `policy` keeps no trace of what it
            learned on, so that needs `env`.
        table: The table that it learned at: a preset's name, a file or a `TableConfig`.
        env: The wrapped environment that it learned in, by default the model's own. A model from
            a .zip file has none; if it needs statistics, pass `VecNormalize.load(path, tables)`.

    Attributes:
        table: The table, as a `TableConfig`.
        raise_sizes: The sizes behind its numbered actions, which it keeps at other tables.
        suit_symmetric: Whether renaming the suits changes nothing, as is so with the features.

    Raises:
        HoldemError: The model does not fit the table, its statistics are missing, or some other
            wrapper changed its observations or actions.
    """

    observation_version = OBSERVATION_VERSION
    # For one that release 1 pickled:
    suit_symmetric, _features_version, _continuous = False, 0, False
    _normalising: tuple[Any, float, float] | None = None

    def __init__(self, model: Any, table: TableLike, *, env: VecEnv | None = None) -> None:
        self.table = TableConfig.load(table)
        self.raise_sizes = self.table.raise_sizes
        self._policy = getattr(model, "policy", model)
        self._continuous = getattr(self._policy, "action_space", None) == action_space(
            self.table, True
        )
        actor = getattr(self._policy, "actor", self._policy)
        drawn = hasattr(actor, "get_distribution") or hasattr(actor, "get_action_dist_params")
        if not drawn or hasattr(actor, "lstm_actor") or getattr(actor, "use_sde", False):
            raise HoldemError(
                "the model must have an actor's distribution and no memory: MaskablePPO, PPO, A2C "
                "or SAC, without use_sde"
            )
        if self._continuous:
            self.raise_sizes = RAISE_SIZES
        if self._policy is model and env is None:
            raise HoldemError(
                "a bare policy does not say what inputs it learned on; pass the model itself, or "
                "its wrapped environment as env="
            )
        if env is not None and not isinstance(env, VecEnv):
            raise HoldemError(
                "env must be a VecEnv, such as VecNormalize.load(path, tables), "
                f"not a {type(env).__name__}"
            )
        players, wanted = self.table.num_players, self.table.num_actions
        raw = (observation_size(players),)
        versions = {(feature_size(players, each),): each for each in FEATURES_VERSIONS}
        shape = self._policy.observation_space.shape
        actions = getattr(self._policy.action_space, "n", None)
        if shape not in (raw, *versions) or not (self._continuous or actions == wanted):
            raise HoldemError(
                f"the model takes inputs of the shape {shape} and has {actions} actions, but this "
                f"table has {raw}, or {' or '.join(map(str, versions))} as features, and {wanted}; "
                "name the table that it learned at. No wrapper but VecFeatures may have changed "
                "the shape"
            )
        self._features_version = versions.get(shape, 0)
        self.suit_symmetric = shape != raw
        env = getattr(model, "env", None) if env is None else env
        if (found := normaliser_of(model, env, self.table, self._features_version)) is not None:
            self._normalising = found.obs_rms, found.epsilon, found.clip_obs

    def _normalise_layer(self) -> list[nn.Module]:
        """The layer that does what the VecNormalize now does, or none."""
        if self._normalising is None:
            return []
        statistics, epsilon, clip = self._normalising
        layer = Normalise(len(statistics.mean))
        layer.mean.copy_(torch.from_numpy(statistics.mean))
        layer.deviation.copy_(torch.from_numpy(np.sqrt(statistics.var + epsilon)))
        layer.clip.fill_(clip)
        return [layer]

    @torch.no_grad()
    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        """The chance of each action: a row for each observation, and 0 where its mask is 0."""
        masks, seen = np.asarray(action_masks, bool), np.array(observations, np.float32)
        if self._features_version:
            seen = features(seen, self.table, self._features_version)
        for layer in self._normalise_layer():
            seen = layer(torch.from_numpy(seen)).numpy()
        self._policy.set_training_mode(False)  # as SB3's own predict does
        inputs = self._policy.obs_to_tensor(seen)[0]
        if self._continuous:
            return continuous_chances(self._policy, inputs, masks)
        if isinstance(self._policy, MaskableActorCriticPolicy):
            masked: Any = self._policy.get_distribution(inputs, masks)
            return masked.distribution.probs.cpu().numpy() * masks
        chances = self._policy.get_distribution(inputs).distribution.probs.cpu().numpy() * masks
        # A model without masks learned that an illegal action checks or folds.
        chances[np.arange(len(masks)), np.where(masks[:, 0], 0, 1)] += np.maximum(
            0, 1 - chances.sum(axis=1)
        )
        return chances

    def as_network(self) -> NetworkPolicy:
        """A copy of the play as it now is, which training leaves alone and which needs no SB3.

        Raises:
            HoldemError: The model is no MaskablePPO `MlpPolicy` with Tanh or ReLU.
        """
        policy = self._policy
        if not (
            isinstance(policy, MaskableActorCriticPolicy)
            and type(policy.pi_features_extractor) is FlattenExtractor
        ):
            raise HoldemError(_NO_EXPORT)
        try:
            actor = copy.deepcopy(actor_of(policy)).cpu()
            network = NetworkPolicy(nn.Sequential(*self._normalise_layer(), *actor), self.table)
        except (AttributeError, TypeError, HoldemError):
            raise HoldemError(_NO_EXPORT) from None
        # A subclass may do more than its layers show.
        step = TableBatch(self.table, 64, seed=0).reset()
        chances = (a.probabilities(step.observations, step.action_masks) for a in (self, network))
        if network.own_class or not np.allclose(next(chances), next(chances), atol=1e-4):
            raise HoldemError(_NO_EXPORT)
        return network

    def save(self, path: PathLike) -> None:
        """Writes `as_network()` as a saved agent, for `load_agent` and every command."""
        save_agent(self, path)
