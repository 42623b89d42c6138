"""The settings of a training run. docs/training.md describes each."""

import importlib.resources
import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from holdem_agents.networks.policy import NetworkConfig, Widths
from holdem_env.errors import ConfigError
from holdem_env.files import PathLike
from holdem_env.settings import Settings, read_config, suggest
from holdem_env.table.config import TableConfig

Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Weight: TypeAlias = Annotated[float, Field(ge=0)]
Count: TypeAlias = Annotated[int, Field(ge=1, le=2**20)]


def _schedule(value: Any) -> Any:
    return value if isinstance(value, tuple) else (value, value)


def _ascending(pair: tuple[float, float]) -> tuple[float, float]:
    if not 0 < pair[0] <= pair[1] <= 100:
        raise ValueError(f"give [least, most] above 0 and up to 100, not {list(pair)}")
    return pair


# One number, or the values at the start and at the end of the run.
Schedule: TypeAlias = Annotated[tuple[Weight, Weight], BeforeValidator(_schedule)]

MAX_DECISIONS_PER_ITERATION = 2**23


def scheduled(schedule: tuple[float, float], progress: float) -> float:
    """Geometric between two positive values, and otherwise linear."""
    first, last = schedule
    return (
        first * (last / first) ** progress if first and last else first + (last - first) * progress
    )


class SelfPlayConfig(Settings):
    """The settings of our own trainer."""

    shards: Count = 2
    tables: Count = 1024
    steps: Count = 24
    minibatch: Count = 3072
    epochs: Count = 1
    learning_rate: Schedule = (3e-3, 2e-4)
    critic_learning_rate: Schedule = (3e-3, 5e-4)
    clip: Weight = 0.3
    entropy: Schedule = (0.06, 0.015)
    barrier: Schedule = (0.003, 0.0001)
    magnet: Schedule = (0.0, 0.0)
    magnet_lag: Count = 8
    averaging: Share = 0.15
    critic_hidden: Widths = (96, 96)
    trace: Share = 0.8
    sampled_share: Share = 0.25
    pot_weight: Share = 0.5
    exploration: Schedule = (0.05, 0.01)
    size_jitter: Annotated[float, Field(ge=0, le=2)] = 0.3
    varied_stacks: Share = 0.25
    stack_range: Annotated[tuple[float, float], AfterValidator(_ascending)] = (0.1, 2.0)
    pool_share: Share = 0.0
    pool_size: Annotated[int, Field(ge=1, le=100)] = 8
    pool_every: Count = 100

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if self.shards * self.tables * self.steps > MAX_DECISIONS_PER_ITERATION:
            raise ValueError(
                f"shards × tables × steps is above {MAX_DECISIONS_PER_ITERATION:,}; lower one"
            )
        return self


class Sb3Config(Settings):
    """The settings of Stable-Baselines3's MaskablePPO."""

    envs: Annotated[int, Field(ge=1, le=2**14)] = 512
    n_steps: Annotated[int, Field(ge=2, le=512)] = 16
    batch_size: Annotated[int, Field(ge=2)] = 2048
    n_epochs: Count = 2
    learning_rate: Schedule = (1e-3, 1e-4)
    ent_coef: Schedule = (0.15, 0.08)
    clip_range: Weight = 0.2
    gae_lambda: Share = 0.95
    averaging: Share = 0.3
    pool_size: Annotated[int, Field(ge=1, le=100)] = 2
    pool_every: Count = 1  # against older snapshots, play swings between bluffing and folding


class TrainConfig(Settings):
    algorithm: Literal["self_play", "maskable_ppo"] = "self_play"
    table: Annotated[TableConfig, BeforeValidator(lambda table: TableConfig.load(table))] = Field(
        default_factory=TableConfig
    )
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    minutes: Weight | None = None
    decisions: Annotated[int, Field(ge=0)] | None = None
    evaluations: Annotated[int, Field(ge=0, le=1000)] = 8
    evaluation_hands: Annotated[int, Field(ge=100)] = 10_000
    checkpoint_seconds: Weight = 30.0
    network: NetworkConfig = Field(default_factory=NetworkConfig)
    self_play: SelfPlayConfig = Field(default_factory=SelfPlayConfig)
    maskable_ppo: Sb3Config = Field(default_factory=Sb3Config)

    @classmethod
    def load(cls, source: "PathLike | TrainConfig | None" = None, **changes: Any) -> "TrainConfig":
        """A TOML file or a shipped config's name, with `changes` on top.

        A length among the changes, in minutes or decisions, replaces the config's own.
        """
        changes = {key: value for key, value in changes.items() if value is not None}
        if changes.keys() & {"minutes", "decisions"}:
            changes = {"minutes": None, "decisions": None} | changes
        if source is None:
            return cls(**changes)
        if isinstance(source, TrainConfig):
            return source.replace(**changes)
        path = _find(source)
        keys = read_config(path)
        if isinstance(table := keys.get("table"), str) and (path.parent / table).is_file():
            keys["table"] = path.parent / table
        try:
            config = cls(**keys)
        except ConfigError as error:
            raise ConfigError(f"{source}: {error}") from None
        return config.replace(**changes)


def shipped_configs() -> Path:
    checkout = Path(__file__).parents[2]
    if (checkout / "pyproject.toml").exists() and (checkout / "configs").is_dir():
        return checkout / "configs"
    return Path(str(importlib.resources.files("holdem_configs") / "demo.toml")).parent


def _find(source: PathLike) -> Path:
    if os.path.isfile(source):
        return Path(source)
    shipped = {path.stem: path for path in sorted(shipped_configs().glob("*.toml"))}
    name = str(source).lower().removeprefix("configs/").removesuffix(".toml")
    if name not in shipped:
        remedy = suggest(name, list(shipped))
        raise ConfigError(f"config '{source}' is neither a file nor a shipped config: {remedy}")
    return shipped[name]
