"""Runs a learner to the end of its budget, with checkpoints, evaluations and logs."""

import contextlib
import itertools
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock, Timeout

from holdem_agents.baselines import BASELINES
from holdem_agents.cores import usable_cores, worker_threads
from holdem_agents.loading import AGENT_FILE
from holdem_agents.networks.policy import NetworkClass, NetworkPolicy
from holdem_agents.networks.saved import save_agent
from holdem_agents.user_code import import_object
from holdem_arena.match import play_match
from holdem_arena.workers.cluster import RayWorkers
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import PathLike
from holdem_env.settings import whole_number
from holdem_training.algorithms import Assignment, Learner, make_learner
from holdem_training.config import TrainConfig
from holdem_training.run.folder import Position, RunFolder
from holdem_training.run.logs import EventLog, write_evaluations

DEFAULT_MINUTES = 2.0
_LEAST_SECONDS_BETWEEN_EVALUATIONS = 10


@dataclass(frozen=True)
class TrainResult:
    folder: Path
    agent: NetworkPolicy
    decisions: int
    seconds: float
    win_rates: list[dict[str, Any]]  # against each baseline: opponent, bb_per_100, ci95, hands


def train(
    config: PathLike | TrainConfig | None = None,
    out: PathLike | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    network: NetworkClass | str | None = None,
    device: str = "cpu",
    threads: int | None = None,
    ray: str | None = None,
    progress: Callable[[float, float], None] | None = None,
    **changes: Any,
) -> TrainResult:
    """Trains an agent by self-play into the folder `out` (default: a new one under runs/).

    `changes` are config keys such as table, minutes, decisions and seed. Ctrl-C saves a
    checkpoint and the agent before it raises KeyboardInterrupt.
    """
    if resume and (overwrite or out is None):
        raise ConfigError(
            "--resume needs --out, the run to continue, and cannot go with --overwrite"
        )
    folder = RunFolder(_new_folder(config) if out is None else Path(out))
    settings = _resumed_config(folder, config, changes) if resume else _config(config, changes)
    if settings.algorithm != "self_play" and (network or ray):
        raise ConfigError('--network and --ray need algorithm = "self_play"')
    own = import_object(network) if isinstance(network, str) else network
    cores = min(usable_cores(), 8) if threads is None else whole_number(threads, 1, 256, "threads")

    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(worker_threads(cores))
        stack.enter_context(torch.random.fork_rng(devices=[]))
        torch.manual_seed(settings.seed)
        workers = stack.enter_context(RayWorkers(ray)) if ray else None
        assignment = Assignment(settings, pool, _device(device), own, workers)
        learner = make_learner(assignment)
        stack.enter_context(_locked(folder.path))
        position = Position(own_class=assignment.own_class)
        if resume:
            position = _resume(folder, learner, position)
            folder.write_config(settings)
        else:
            folder.create(settings, overwrite)
        return _Run(settings, folder, learner, position).to_the_end(progress)


def _config(source: PathLike | TrainConfig | None, changes: dict[str, Any]) -> TrainConfig:
    config = TrainConfig.load(source, **changes)
    unbounded = config.minutes is None and config.decisions is None
    return config.replace(minutes=DEFAULT_MINUTES) if unbounded else config


def _resumed_config(
    folder: RunFolder, source: PathLike | TrainConfig | None, changes: dict[str, Any]
) -> TrainConfig:
    stored = folder.read_config()
    config = _config(stored if source is None else source, changes)
    for key in ("algorithm", "table", "seed", "network", stored.algorithm):
        if stored.model_dump()[key] != config.model_dump()[key]:
            raise ConfigError(
                f"'{key}' differs from the run in {folder.path}; only its length may change. "
                "Give just --out and --resume to go on as before"
            )
    return config


def _resume(folder: RunFolder, learner: Learner, start: Position) -> Position:
    checkpoint = folder.load_checkpoint()
    if checkpoint is None:
        return start
    position, arrays = checkpoint
    if position.own_class and not start.own_class:
        raise HoldemError(
            f"this run trains your own network {position.own_class!r}; name it with --network"
        )
    try:
        learner.restore(arrays)
    except RuntimeError as error:
        raise HoldemError(
            f"the checkpoint in {folder.path} does not fit the run's config or network: {error}"
        ) from None
    return position


def _new_folder(source: object) -> Path:
    name = "run" if source is None or isinstance(source, TrainConfig) else Path(str(source)).stem
    return next(
        path for n in itertools.count(1) if not (path := Path("runs", f"{name}-{n}")).exists()
    )


def _device(name: str) -> torch.device:
    kind, _, index = name.lower().partition(":")
    if kind not in ("cpu", "cuda") or not (index or "0").isdigit():
        raise ConfigError(f"device must be cpu, cuda or cuda:N, not {name!r}")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise ConfigError(
            f"device {name}: torch finds {torch.cuda.device_count()} CUDA devices; use --device cpu"
        )
    return torch.device(name.lower())


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = FileLock(path / ".lock", timeout=0)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise HoldemError(f"another process is training in {path}") from None
    except OSError as error:
        raise HoldemError(f"cannot use {path} as a run's folder: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Lets the first Ctrl-C wait for the end of an iteration, when the state is consistent."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked
        return

    def ask(*_: Any) -> None:
        asked.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    usual = signal.signal(signal.SIGINT, ask)
    try:
        yield asked
    finally:
        signal.signal(signal.SIGINT, usual)


class _Run:
    def __init__(
        self, config: TrainConfig, folder: RunFolder, learner: Learner, position: Position
    ) -> None:
        self._config, self._folder, self._learner, self._at = config, folder, learner, position
        self._log = EventLog(folder.path / "tensorboard", position.decisions)

    def _share_done(self) -> float:
        config, at = self._config, self._at
        budgets = ((at.seconds / 60, config.minutes), (at.decisions, config.decisions))
        return max(
            used / budget if budget else 1.0 for used, budget in budgets if budget is not None
        )

    def _save(self) -> None:
        arrays = self._learner.arrays()
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise HoldemError(
                "training diverged, and the weights are not finite; lower learning_rate"
            )
        at = self._at
        self._folder.save_checkpoint(arrays, at)
        note = {"seed": self._config.seed, "decisions": at.decisions, "seconds": round(at.seconds)}
        save_agent(self._learner.agent(), self._folder.path / AGENT_FILE, note)

    def _evaluate(self) -> list[dict[str, Any]]:
        """Plays each baseline in all the other seats, on deals that training never uses."""
        config, at, agent = self._config, self._at, self._learner.agent()
        rows: list[dict[str, Any]] = []
        seed = int(np.random.default_rng((config.seed, at.iteration, 0, 1)).integers(2**31))
        for name in BASELINES:
            seats = [agent, *[name] * (config.table.num_players - 1)]
            match = play_match(seats, config.table, config.evaluation_hands, seed, side_lines=False)
            won = match.players[0]
            when = {"decisions": at.decisions, "seconds": round(at.seconds, 1), "opponent": name}
            rows.append(
                when | {"bb_per_100": won.bb_per_100, "ci95": won.ci95, "hands": match.hands}
            )
        at.evaluations = [row for row in at.evaluations if row["decisions"] < at.decisions] + rows
        self._log.add(
            at.decisions, "bb_per_100", {row["opponent"]: row["bb_per_100"] for row in rows}
        )
        write_evaluations(self._folder.path, at.evaluations)
        return rows

    def to_the_end(self, progress: Callable[[float, float], None] | None) -> TrainResult:
        config, at = self._config, self._at
        saved = evaluated = at.seconds
        start = time.monotonic() - at.seconds
        with _deferred_interrupt() as interrupted:
            while (before := self._share_done()) < 1 and not interrupted.is_set():
                decisions, figures = self._learner.iterate(at.iteration, before)
                if not at.iteration:
                    start = time.monotonic()  # the first may have waited for the compiler
                at.iteration, at.decisions = at.iteration + 1, at.decisions + decisions
                at.seconds = time.monotonic() - start
                self._log.add(at.decisions, "train", figures)
                done = min(self._share_done(), 1.0)
                due = int(before * config.evaluations) < int(done * config.evaluations) and done < 1
                if due and at.seconds - evaluated > _LEAST_SECONDS_BETWEEN_EVALUATIONS:
                    self._evaluate()
                    evaluated = time.monotonic() - start
                if at.iteration == 1 or at.seconds - saved >= config.checkpoint_seconds:
                    self._save()
                    saved = at.seconds
                if progress:
                    progress(done, 1.0)
            self._save()
        if interrupted.is_set():
            raise KeyboardInterrupt(f"to go on: holdem train --resume --out {self._folder.path}")
        win_rates = self._evaluate() if config.evaluations else []
        return TrainResult(
            self._folder.path, self._learner.agent(), at.decisions, at.seconds, win_rates
        )
