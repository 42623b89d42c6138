"""A run's folder: its config, versions, checkpoints and agent."""

import contextlib
import importlib.metadata
import json
import logging
import os
import platform
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock, Timeout

from holdem_agents.loading import AGENT_FILE
from holdem_env import HoldemError
from holdem_env.arrays import Array
from holdem_env.files import make_writable_folder, write_atomically
from holdem_env.settings import given_keys
from holdem_env.tensor_file import read_arrays, write_arrays
from holdem_training.config import CONFIG_FILE, RUN_FILE, TrainConfig
from holdem_training.migrations import config_version
from holdem_training.run.evaluation import CURVE_FILE, EVALUATIONS_FILE
from holdem_training.run.logs import EVENTS_FOLDER
from holdem_training.sections.one_file import OWN_SECTIONS

log = logging.getLogger(__name__)

RUN_VERSION = CHECKPOINT_VERSION = 1
_KEPT_CHECKPOINTS = 2
_PACKAGES = ("holdem-env", "numba", "numpy", "torch", "stable-baselines3", "sb3-contrib")
_RESULTS = (EVALUATIONS_FILE, CURVE_FILE)
_CONTENTS = ("checkpoints", EVENTS_FOLDER, *_RESULTS, AGENT_FILE, CONFIG_FILE, RUN_FILE)
# Only files with these names are ours. A user may keep others beside them, such as a copy.
_CHECKPOINTS = f"checkpoints/{'[0-9]' * 9}.safetensors"
_KEPT_AGENTS = f"agents/{'[0-9]' * 12}.safetensors"
_LOGS = (f"{EVENTS_FOLDER}/events.out.tfevents.*", *_RESULTS)


@dataclass
class Position:
    """How far a run has come. With the seed, `iteration` is all of its random state."""

    iteration: int = 0
    decisions: int = 0
    seconds: float = 0.0
    own_class: str | None = None
    evaluations: list[dict[str, Any]] = field(default_factory=list)


class RunFolder:
    """The folder at `path`, which need not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def holds_run(self) -> bool:
        """Whether a run has been started here."""
        return (self.path / RUN_FILE).is_file()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Makes the folder, and meanwhile keeps any other run out of it."""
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
        """Where the agent of this point along the way is kept."""
        return self.path / "agents" / f"{decisions:012}.safetensors"

    def check_writable(self, config: TrainConfig) -> None:
        """Raises if the run could not save its weights here. It makes no folder."""
        for name in ("checkpoints", "agents") if config.kept_agents else ("checkpoints",):
            wanted = self.path.absolute() / name
            make_writable_folder(next(filter(os.path.lexists, (wanted, *wanted.parents))))

    def check_vacant(self, overwrite: bool) -> None:
        """Raises unless a new run may take this folder."""
        taken = [self.path / name for name in _CONTENTS if (self.path / name).exists()]
        if taken and not self.holds_run:
            raise HoldemError(f"{taken[0]} exists and belongs to no run; choose another --out")
        if taken and not overwrite:
            raise HoldemError(
                f"{self.path} already holds a run; continue it with --resume, replace it with "
                "--overwrite, or choose another --out"
            )

    def _remove(self, patterns: Iterable[str], essential: bool) -> None:
        for path in sorted(path for pattern in patterns for path in self.path.glob(pattern)):
            try:
                path.unlink()
            except OSError as error:
                problem = f"cannot remove {path}, of the old run: {error.strerror}"
                if essential:
                    raise HoldemError(f"{problem}; close any program that holds it") from None
                log.warning("Warning: %s", problem)

    def create(self, config: TrainConfig, overwrite: bool) -> None:
        """Starts a run here, in place of the old one with `overwrite`."""
        self.check_vacant(overwrite)
        if self.holds_run:
            # The agent goes first: it is the likeliest to be held, and then nothing is lost.
            self._remove([AGENT_FILE], essential=True)
            self._remove([_CHECKPOINTS, _KEPT_AGENTS], essential=True)
            self._remove(_LOGS, essential=False)
        versions = {name: importlib.metadata.version(name) for name in _PACKAGES}
        about = {"format": "holdem-run", "version": RUN_VERSION}
        made_with = {"python": platform.python_version(), "packages": versions}
        write_atomically(self.path / RUN_FILE, json.dumps(about | made_with, indent=2) + "\n")
        self.write_config(config)

    def write_config(self, config: TrainConfig) -> None:
        """Writes every key that the run uses, defaults included."""
        unused = {*OWN_SECTIONS, "settings"} - {config.section}
        unused |= set() if config.imitate else {"imitation"}
        unused |= set() if given_keys(config.episode) else {"episode"}
        keys = {"version": config_version()} | config.model_dump(exclude_none=True, exclude=unused)
        write_atomically(self.path / CONFIG_FILE, tomli_w.dumps(keys))

    def read_config(self) -> TrainConfig:
        """The settings that the run began with."""
        if not (self.holds_run and (self.path / CONFIG_FILE).is_file()):
            raise HoldemError(
                f"{self.path} holds no run to resume; leave out --resume to start one"
            )
        return TrainConfig.load(self.path / CONFIG_FILE)

    def _checkpoints(self) -> list[Path]:
        return sorted(self.path.glob(_CHECKPOINTS))

    def save_checkpoint(self, arrays: dict[str, Array], position: Position) -> None:
        """Writes a checkpoint, and removes all but the one before it."""
        path = self.path / "checkpoints" / f"{position.iteration:09}.safetensors"
        write_arrays(path, "checkpoint", CHECKPOINT_VERSION, arrays, {"position": asdict(position)})
        for old in [each for each in self._checkpoints() if each <= path][:-_KEPT_CHECKPOINTS]:
            with contextlib.suppress(OSError):  # one that is held open goes next time
                old.unlink()

    def load_checkpoint(self) -> tuple[Position, dict[str, Array]] | None:
        """The latest checkpoint, if the run got as far as one."""
        paths = self._checkpoints()
        afresh = f"start a new run from its agent, with --init {self.path} and another --out"
        if not paths and (self.path / AGENT_FILE).exists():
            raise HoldemError(
                f"{self.path} has an agent but no checkpoint, so training would begin again and "
                "replace it. Put a checkpoint back under its own name, such as "
                f"checkpoints/000000120.safetensors, or {afresh}"
            )
        if not paths:
            return None
        try:
            arrays, about = read_arrays(paths[-1], "checkpoint", CHECKPOINT_VERSION)
        except HoldemError as error:
            earlier = len(paths) > 1 and f"Delete it to go on from {paths[-2].name}"
            raise HoldemError(f"{error}. {earlier or f'You can {afresh}'}") from None
        position = Position(**about["position"])
        if position.iteration != int(paths[-1].stem):
            raise HoldemError(
                f"{paths[-1]} is a copy of {position.iteration:09}.safetensors, and may not be the "
                "newest; give it that name, or one that is not nine digits"
            )
        return position, arrays
