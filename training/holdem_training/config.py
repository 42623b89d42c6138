"""The settings of a training run. docs/training.md describes each."""

import importlib.resources
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from holdem_agents.loading import BUILT_IN
from holdem_agents.networks.policy import NetworkConfig
from holdem_agents.user_code import is_user_code
from holdem_env import ConfigError, TableConfig
from holdem_env.files import PathLike, quoted
from holdem_env.settings import Settings, given_keys, read_config, suggest
from holdem_training.migrations import config_version, migrate
from holdem_training.sections.distil import DistilConfig
from holdem_training.sections.episode import EpisodeConfig
from holdem_training.sections.imitation import ImitationConfig
from holdem_training.sections.maskable_ppo import Sb3Config
from holdem_training.sections.one_file import OWN_SECTIONS, OpenSettings, algorithm_name
from holdem_training.sections.opponents import Opponents, shares_of
from holdem_training.sections.self_play import SelfPlayConfig
from holdem_training.sections.values import Weight

CONFIG_FILE, RUN_FILE = "config.toml", "run.json"  # in a run's folder


def _text(path: Any) -> Any:
    return os.fspath(path) if isinstance(path, os.PathLike) else path


def _texts(paths: Any) -> Any:
    return tuple(map(_text, paths if isinstance(paths, tuple) else (paths,)))


def _with_one_length(changes: dict[str, Any]) -> dict[str, Any]:
    lengths = {"minutes": None, "decisions": None}
    return lengths | changes if changes.keys() & lengths else changes


def _located(spec: str, folder: Path) -> str:
    """An agent or a file that is in `folder`, named so that any working folder finds it."""
    if spec.strip().lower() in BUILT_IN:
        return spec
    source, name = spec.rpartition(":")[::2] if is_user_code(spec) else (spec, "")
    path = os.path.abspath(folder / os.path.expanduser(source))
    found = source.lower().endswith(".py") if name else True
    return f"{path}:{name}".removesuffix(":") if found and os.path.exists(path) else spec


class TrainConfig(Settings):
    """All the settings of a training run. docs/training.md describes each key.

    >>> TrainConfig(table="limit", minutes=5, self_play={"entropy": 0.02}).self_play.entropy
    (0.02, 0.02)
    """

    algorithm: Annotated[str, BeforeValidator(algorithm_name)] = "self_play"
    table: Annotated[TableConfig, BeforeValidator(lambda table: TableConfig.load(table))] = Field(
        default_factory=TableConfig
    )
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    minutes: Weight | None = None
    decisions: Annotated[int, Field(ge=0)] | None = None
    evaluations: Annotated[int, Field(ge=0, le=1000)] = 8
    evaluation_hands: Annotated[int, Field(ge=100)] = 10_000
    kept_agents: Annotated[int, Field(ge=0, le=1000)] = 0
    checkpoint_seconds: Weight = 30.0
    opponents: Opponents = ()
    init: Annotated[str | None, BeforeValidator(_text)] = None
    imitate: Annotated[tuple[str, ...], BeforeValidator(_texts)] = ()
    episode: EpisodeConfig = Field(default_factory=EpisodeConfig)
    imitation: ImitationConfig = Field(default_factory=ImitationConfig)
    network: NetworkConfig = Field(default_factory=NetworkConfig)
    self_play: SelfPlayConfig = Field(default_factory=SelfPlayConfig)
    maskable_ppo: Sb3Config = Field(default_factory=Sb3Config)
    distil: DistilConfig = Field(default_factory=DistilConfig)
    settings: OpenSettings = Field(default_factory=OpenSettings)

    @property
    def section(self) -> str:
        """The name of the section that holds the algorithm's own keys."""
        return self.algorithm if self.algorithm in OWN_SECTIONS else "settings"

    @model_validator(mode="after")
    def _algorithm_fits(self) -> Self:
        if self.section == "settings" and self.opponents:
            raise ValueError(f'opponents need algorithm = "self_play"; {self.algorithm} has none')
        if self.algorithm == "maskable_ppo" and self.network.inputs == "tokens":
            raise ValueError('maskable_ppo has no network for inputs = "tokens"')
        if self.section != "settings" and given_keys(self.settings):
            raise ValueError(
                f"{self.algorithm} takes its keys under [{self.section}], not [settings]"
            )
        return self

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        self._shares()
        return self

    @model_validator(mode="after")
    def _episode_fits(self) -> Self:
        try:
            rules = self.episode.rules(self.table)
        except ConfigError as error:
            raise ValueError(f"episode: {error}") from None
        if not rules.one_hand and self.algorithm != "self_play":
            raise ValueError(
                '[episode] needs algorithm = "self_play"; to play sessions with '
                "Stable-Baselines3, give HoldemVecEnv the same keys"
            )
        if rules.prizes and not rules.icm:
            raise ValueError(
                "episode.icm: the trainer learns hand by hand, so it needs each hand's change in "
                "ICM value, which adds up to the prize; leave this key out"
            )
        return self

    @model_validator(mode="after")
    def _variants_fit(self) -> Self:
        for name in ("self_play", "distil"):
            for number, variant in enumerate(getattr(self, name).variants):
                try:
                    self.episode.rules(variant.of(self.table))
                except ConfigError as error:
                    raise ValueError(f"{name}.variants.{number}: {error}") from None
        return self

    def _shares(self) -> list[float]:
        league = self.self_play.pool_share + self.self_play.exploiter_share
        return shares_of(self.opponents, league if self.algorithm == "self_play" else 0)

    def _located_in(self, folder: Path) -> Self:
        """The same, with absolute paths for those of its agents and files that are in `folder`."""
        keys: dict[str, Any] = {}
        if is_user_code(self.algorithm):
            keys["algorithm"] = _located(self.algorithm, folder)
        if self.opponents:
            keys["opponents"] = [
                each.replace(
                    agent=_located(each.agent, folder),
                    network=each.network and _located(each.network, folder),
                )
                for each in self.opponents
            ]
        if self.init:
            keys["init"] = _located(self.init, folder)
        if self.imitate:
            keys["imitate"] = [_located(path, folder) for path in self.imitate]
        return self.replace(**keys)

    def _overridden(self, overrides: Mapping[str, Any]) -> "TrainConfig":
        """A copy with single keys changed, those of a section named as in `self_play.entropy`."""
        changes: dict[str, Any] = {}
        sections: dict[str, dict[str, Any]] = {}
        for key, value in overrides.items():
            name, dot, inner = key.strip().lower().partition(".")
            if dot:
                sections.setdefault(name, {})[inner] = value
            else:
                changes[name] = value
        config = self.replace(**_with_one_length(changes))
        names = [name for name, value in config if isinstance(value, Settings)]
        for name, keys in sections.items():
            if name not in names:
                own = name == config.algorithm and f"write {config.section}.KEY"
                raise ConfigError(f"{quoted(name)} is no section: {own or suggest(name, names)}")
            config = config.replace(**{name: given_keys(getattr(config, name)) | keys})
        return config

    @classmethod
    def load(cls, source: "PathLike | TrainConfig | None" = None, **changes: Any) -> "TrainConfig":
        """A TOML file or a shipped config's name, with `changes` on top.

        A length among the changes, in minutes or decisions, replaces the config's own.
        """
        changes = _with_one_length({k: value for k, value in changes.items() if value is not None})
        if source is None:
            return cls(**changes)
        if isinstance(source, TrainConfig):
            return source.replace(**changes)
        path = _find(source)
        of_run = path.name == CONFIG_FILE and path.with_name(RUN_FILE).is_file()
        keys = read_config(path, config_version(), partial(migrate, of_run=of_run))
        if isinstance(table := keys.get("table"), str) and (path.parent / table).is_file():
            keys["table"] = path.parent / table
        try:
            config = cls(**keys)
        except ConfigError as error:
            raise ConfigError(f"{source}: {error}") from None
        return config._located_in(path.parent).replace(**changes)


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
