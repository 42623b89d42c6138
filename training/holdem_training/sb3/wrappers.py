"""Finds what lay between the tables and a model, and refuses what an agent could not repeat."""

import copy
import re
from typing import Any

import gymnasium
import numpy as np
from gymnasium import wrappers
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    SubprocVecEnv,
    VecCheckNan,
    VecEnv,
    VecEnvWrapper,
    VecMonitor,
    VecNormalize,
    VecVideoRecorder,
)

from holdem_env import HoldemError, HoldemGymEnv, TableConfig, observation_layout
from holdem_env.arrays import Array
from holdem_env.envs.actions import Actions
from holdem_env.features import slots
from holdem_env.features.v2 import slots as v2_slots
from holdem_training.sb3.vec_env import HoldemVecEnv
from holdem_training.sb3.vec_features import VecFeatures

# These pass observations and actions on unchanged.
_HARMLESS = (
    Monitor,
    VecCheckNan,
    VecMonitor,
    VecVideoRecorder,
    wrappers.HumanRendering,
    wrappers.NormalizeReward,
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
    wrappers.RecordVideo,
    wrappers.TimeLimit,
)
# Where the street's four slots begin, by the version of the features.
_STREET_AT = {
    1: slots.CARD_FEATURES + slots.Situation.STREET_ONE_HOT,
    2: v2_slots.SITUATION_START + v2_slots.Situation.STREET_ONE_HOT,
}
_TRIAL_STEPS = 40
_ONLY_OURS = "An agent can repeat only VecFeatures and, around that, one VecNormalize"
_IF_HARMLESS = "If it changes no observation or action, pass env= the environment without it"
_GIVE_STATISTICS = (
    "pass its statistics as Sb3Policy(model, table, env=VecNormalize.load(path, tables))"
)


def normaliser_of(
    model: Any, env: VecEnv | None, table: TableConfig, version: int
) -> VecNormalize | None:
    """The VecNormalize in `env` that changed the model's inputs, if any.

    `version` is that of the features which the model takes, and 0 for the observations.
    Raises HoldemError if something else changed them, or if its statistics are missing.
    """
    layers, base = _unwrapped(env, VecEnvWrapper, "venv")
    _check_table(base, table)
    numbered = isinstance(model.action_space, gymnasium.spaces.Discrete)
    _check_wrappers(layers, base, table, version, "discrete" if numbered else "continuous")
    found = [layer for layer in layers if isinstance(layer, VecNormalize)]
    normalisers = [layer for layer in found if layer.norm_obs]
    if len(normalisers) > 1:
        raise HoldemError(f"the observations are normalised more than once. {_ONLY_OURS}")

    # A model keeps its last inputs, in its .zip file too, unless it is given a new environment.
    # The second attribute is set only under a VecNormalize.
    last = getattr(model, "_last_obs", None)
    normalised = getattr(model, "_last_original_obs", None) is not None
    if last is None and not found and normalised:
        raise HoldemError(f"the model learned under a VecNormalize; {_GIVE_STATISTICS}")
    if not normalisers:
        if last is not None and not _look_unchanged(last, table, version):
            raise HoldemError(
                f"the model learned on inputs that a wrapper had changed. {_ONLY_OURS}; "
                f"for that one, {_GIVE_STATISTICS}"
            )
        return None
    if last is not None and not normalised:
        raise HoldemError("the model learned under no VecNormalize; pass env= without this one")
    statistics: Any = normalisers[0].obs_rms
    if statistics.mean.shape != model.observation_space.shape:
        raise HoldemError("this VecNormalize is for other inputs than the model's")
    if statistics.count < 1 and getattr(model, "num_timesteps", True):
        raise HoldemError(f"this VecNormalize is new, and the model is not; {_GIVE_STATISTICS}")
    return normalisers[0]


def _unwrapped(env: Any, kind: type, inner: str) -> tuple[list[Any], Any]:
    """The wrappers that may matter, the innermost first, and what is inside them all."""
    layers = []
    while isinstance(env, kind):
        if type(env) not in _HARMLESS:
            layers.append(env)
        env = getattr(env, inner)
    return layers[::-1], env


def _look_unchanged(inputs: Array, table: TableConfig, version: int) -> bool:
    """Whether the street is still one-hot, which it is not after any shift or scaling."""
    start = _STREET_AT.get(version) or observation_layout(table.num_players)["street"].start
    return bool((np.sort(inputs[:, start : start + 4]) == (0, 0, 0, 1)).all())


def _check_table(base: Any, table: TableConfig) -> None:
    """Another table may have as many inputs and actions, which mean other things."""
    if base is None or getattr(base, "closed", False) or not base.has_attr("table"):
        return
    own = base.get_attr("table", 0)[0]
    for key in ("raise_sizes", "streets") if isinstance(own, TableConfig) else ():
        if getattr(own, key) != getattr(table, key):
            raise HoldemError(
                f"the model's environment has {key} = {getattr(own, key)}, and this table has "
                f"{getattr(table, key)}; name the table that it learned at"
            )


def _check_wrappers(
    layers: list[Any], base: Any, table: TableConfig, version: int, kind: Actions
) -> None:
    envs = base.envs if isinstance(base, DummyVecEnv) else []
    inside = [_unwrapped(env, gymnasium.Wrapper, "env")[0] for env in envs]
    if isinstance(base, SubprocVecEnv) and not base.closed:
        # Wrappers in other processes cannot be tried, but each names itself: <Monitor<...>>.
        named = set(re.findall(r"<(\w+)(?=<)", "".join(base.env_method("__str__"))))
        known = (*_HARMLESS, *gymnasium.RewardWrapper.__subclasses__(), HoldemGymEnv)
        if unseen := sorted(named - {each.__name__ for each in known}):
            raise HoldemError(
                f"cannot tell whether {' or '.join(unseen)}, in another process, changes what the "
                f"model sees. {_IF_HARMLESS}"
            )
    kinds = {type(layer) for each in (layers, *inside) for layer in each}
    if not (unknown := kinds - {VecFeatures, VecNormalize}):
        return
    names = " or ".join(sorted(each.__name__ for each in unknown))
    try:
        harmless = _pass_a_trial(layers, inside, table, version, kind)
    except Exception as error:
        raise HoldemError(
            f"cannot tell whether {names} changes what the model sees, as trying a copy gave "
            f"{type(error).__name__}: {error}. {_IF_HARMLESS}"
        ) from error
    if not harmless:
        raise HoldemError(
            f"{names} changes the model's observations or actions, so the agent would not play "
            f"as the model does. {_ONLY_OURS}"
        )


def _copy_around(inner: Any, wrapper: Any, attribute: str) -> Any:
    """A copy of the wrapper, with `inner` where it has its own environment."""
    clone = object.__new__(type(wrapper))
    state = vars(wrapper)
    members = state.get("class_attributes")  # of a VecEnvWrapper, and not to be copied
    replaced = {id(wrapper): clone, id(state[attribute]): inner, id(members): members}
    vars(clone).update(copy.deepcopy(state, replaced))
    return clone


def _pass_a_trial(
    layers: list[Any], inside: list[list[Any]], table: TableConfig, version: int, kind: Actions
) -> bool:
    """Whether copies of the wrappers give the same inputs and masks as ours, over random play.

    Copies leave the user's environment as it is, for it may be in the middle of a rollout.
    """

    def steady(env: Any) -> Any:
        env.set_opponents = lambda opponents: None  # a wrapper for self-play may change them
        return env

    def tables(chains: list[list[Any]]) -> VecEnv:
        if not chains:
            return steady(HoldemVecEnv(table, layers[0].num_envs, actions=kind))
        envs = []
        for chain in chains:
            env = steady(HoldemGymEnv(table, actions=kind))
            for wrapper in chain:
                env = _copy_around(env, wrapper, "env")
            envs.append(env)
        return DummyVecEnv([lambda env=env: env for env in envs])  # type: ignore[misc]

    theirs, ours = tables(inside), tables([[] for _ in inside])
    ours = VecFeatures(ours, version) if version else ours
    for layer in layers:
        if type(layer) is not VecNormalize:
            theirs = _copy_around(theirs, layer, "venv")
        elif layer.norm_obs:
            theirs, ours = (VecNormalize(env, clip_obs=layer.clip_obs) for env in (theirs, ours))

    rng = np.random.default_rng(0)
    for env in (theirs, ours):
        env.seed(0)
    seen: list[Any] = [theirs.reset(), ours.reset()]
    for _ in range(_TRIAL_STEPS):
        their_masks, masks = (np.array(env.env_method("action_masks")) for env in (theirs, ours))
        if not (np.array_equal(*seen) and np.array_equal(their_masks, masks)):
            return False
        actions = ((1 + rng.random(masks.shape)) * masks).argmax(axis=1)
        actions = actions if kind == "discrete" else rng.uniform(-1, 1, (len(masks), 3))
        seen = [env.step(actions.copy())[0] for env in (theirs, ours)]
    return True
