"""Refuses, before any training, the settings that would fail only later.

These are no part of TrainConfig, so that a stored run with such settings still opens.
"""

from holdem_agents import BASELINES
from holdem_arena.match import MAX_HANDS
from holdem_env import ConfigError
from holdem_env.layout import observation_size
from holdem_env.settings import whole_number
from holdem_solver.memory import free_bytes, in_words
from holdem_training.config import TrainConfig
from holdem_training.run.evaluation import win_rates
from holdem_training.self_play.critic import critic_size

_FLOAT = 4  # bytes
_TABLE = 2_000  # bytes, at least


def check_settings(config: TrainConfig, cores: int, ray: bool = False) -> None:
    """Raises ConfigError or HoldemError if the run could not come to its end."""
    if (needed := _least_memory(config, cores, ray)) > (free := free_bytes()):
        keys = "shards, tables or steps" if config.algorithm == "self_play" else "envs or n_steps"
        raise ConfigError(
            f"an iteration at {config.table.num_players} seats needs at least {in_words(needed)} "
            f"of memory, and {in_words(free)} is free; lower {keys} under [{config.algorithm}]"
        )
    if config.algorithm == "maskable_ppo":
        from holdem_training.sb3.training_tables import table_counts  # SB3 is slow to import

        table_counts(config._shares(), config.maskable_ppo.envs)
    if config.evaluations:
        whole_number(config.evaluation_hands, 100, MAX_HANDS, "evaluation_hands")
        # The shortest match finds whatever else the arena refuses of this table.
        caller = BASELINES["call"](config.table)
        win_rates(caller, {"call": caller}, config.table, hands=1, seed=0)


def _least_memory(config: TrainConfig, cores: int, ray: bool) -> int:
    """The bytes of an iteration's largest arrays."""
    if config.section in ("distil", "settings"):  # whose arrays grow as they go
        return 0
    table, seen = config.table, observation_size(config.table.num_players)
    if config.algorithm == "maskable_ppo":
        sb3 = config.maskable_ppo
        # SB3 copies its buffer before it learns from it.
        return 2 * sb3.envs * sb3.n_steps * config.network.input_size(table) * _FLOAT
    own = config.self_play
    kept = critic_size(table, config.network.features_version)
    kept += 0 if config.network.takes_features else config.network.input_size(table)
    values = (table.num_actions + 6) * table.num_players
    while_played = _TABLE + (seen + own.steps * values) * _FLOAT
    at_once = min(own.shards, cores)
    held = 1 if own.learns_apart and ray else own.shards
    by_table = held * own.steps * kept * _FLOAT + at_once * while_played
    return own.tables * by_table
