"""The settings of a training run. docs/training.md describes each."""

import importlib.resources
import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from holdem_agents.networks.policy import NetworkConfig
from holdem_env.errors import ConfigError
from holdem_env.files import PathLike
from holdem_env.settings import Settings, read_config, suggest
from holdem_env.table.config import TableConfig
from holdem_training.sections.maskable_ppo import Sb3Config
from holdem_training.sections.self_play import SelfPlayConfig
from holdem_training.sections.values import Weight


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
