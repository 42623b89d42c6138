"""A run's folder: its config, versions, checkpoints and agent."""

import contextlib
import importlib.metadata
import json
import platform
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import tomli_w
import torch
from filelock import FileLock, Timeout

from holdem_agents.loading import AGENT_FILE
from holdem_agents.networks.tensor_file import read_tensors, write_tensors
from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.files import write_atomically
from holdem_env.settings import CONFIG_VERSION, given_keys
from holdem_training.algorithms import ALGORITHMS
from holdem_training.config import TrainConfig
from holdem_training.run.evaluation import CURVE_FILE, EVALUATIONS_FILE

RUN_VERSION = CHECKPOINT_VERSION = 1
_KEPT_CHECKPOINTS = 2
# A run's config lists every key. One from before these existed goes on without what they do.
_ONCE_ABSENT = dict.fromkeys(("bet_discount", "card_luck", "nudges", "trace_falloff"), 0.0)
_PACKAGES = ("holdem-env", "numba", "numpy", "torch", "stable-baselines3", "sb3-contrib")
_CONTENTS = (
    "checkpoints",
    "tensorboard",
    EVALUATIONS_FILE,
    CURVE_FILE,
    AGENT_FILE,
    "config.toml",
    "run.json",
)


@dataclass
class Position:
    """How far a run has come. With the seed, `iteration` is all of its random state."""

    iteration: int = 0
    decisions: int = 0
    seconds: float = 0.0
    own_class: str | None = None
    evaluations: list[dict[str, Any]] = field(default_factory=list)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def holds_run(self) -> bool:
        return (self.path / "run.json").is_file()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        lock = FileLock(self.path / ".lock", timeout=0)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise HoldemError(f"another process is training in {self.path}") from None
        except OSError as error:
            raise HoldemError(
                f"cannot use {self.path} as a run's folder: {error.strerror}"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def kept_agent(self, decisions: int) -> Path:
        return self.path / "agents" / f"{decisions:012}.safetensors"

    def in_the_way(self, overwrite: bool) -> list[Path]:
        """What a new run here would replace. Raises unless it may."""
        taken = [self.path / name for name in _CONTENTS if (self.path / name).exists()]
        if taken and not self.holds_run:
            raise HoldemError(f"{taken[0]} exists and belongs to no run; choose another --out")
        if taken and not overwrite:
            raise HoldemError(
                f"{self.path} already holds a run; continue it with --resume, replace it with "
                "--overwrite, or choose another --out"
            )
        # Only these: `agents` is a likely name for a folder of the user's own.
        return taken + (
            sorted(self.path.glob(f"agents/{'[0-9]' * 12}.safetensors")) if taken else []
        )

    def create(self, config: TrainConfig, overwrite: bool) -> None:
        for path in self.in_the_way(overwrite):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        versions = {name: importlib.metadata.version(name) for name in _PACKAGES}
        about = {
            "format": "holdem-run",
            "version": RUN_VERSION,
            "python": platform.python_version(),
        }
        write_atomically(
            self.path / "run.json", json.dumps(about | {"packages": versions}, indent=2) + "\n"
        )
        self.write_config(config)

    def write_config(self, config: TrainConfig) -> None:
        unused = ALGORITHMS.keys() - {config.algorithm}
        unused |= set() if config.imitate else {"imitation"}
        unused |= set() if given_keys(config.episode) else {"episode"}
        keys = {"version": CONFIG_VERSION} | config.model_dump(exclude_none=True, exclude=unused)
        write_atomically(self.path / "config.toml", tomli_w.dumps(keys))

    def read_config(self) -> TrainConfig:
        if not (self.holds_run and (self.path / "config.toml").is_file()):
            raise HoldemError(
                f"{self.path} holds no run to resume; leave out --resume to start one"
            )
        config = TrainConfig.load(self.path / "config.toml")
        if config.algorithm != "self_play":
            return config
        return config.replace(self_play=_ONCE_ABSENT | given_keys(config.self_play))

    def _checkpoints(self) -> list[Path]:
        return sorted(self.path.glob("checkpoints/*.safetensors"))

    def save_checkpoint(self, arrays: dict[str, Array], position: Position) -> None:
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        path = self.path / "checkpoints" / f"{position.iteration:09}.safetensors"
        write_tensors(
            path, "checkpoint", CHECKPOINT_VERSION, tensors, {"position": asdict(position)}
        )
        for old in self._checkpoints()[:-_KEPT_CHECKPOINTS]:
            old.unlink()

    def load_checkpoint(self) -> tuple[Position, dict[str, Array]] | None:
        """The latest checkpoint, if the run got as far as one."""
        paths = self._checkpoints()
        if not paths:
            return None
        try:
            tensors, about = read_tensors(paths[-1], "checkpoint", CHECKPOINT_VERSION)
        except HoldemError as error:
            before = f"from {paths[-2].name}" if len(paths) > 1 else "from the start"
            raise HoldemError(f"{error}. Delete it to go on {before}") from None
        return Position(**about["position"]), {name: t.numpy() for name, t in tensors.items()}
