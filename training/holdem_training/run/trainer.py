"""`train`: turns what a user asks for into a config, a learner and a run."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict, Unpack

import loky
import torch

from holdem_agents import BASELINES
from holdem_agents.cores import safe_in_threads, worker_threads
from holdem_agents.networks.policy import NetworkClass, NetworkConfig, NetworkPolicy
from holdem_agents.user_code import import_object
from holdem_arena.duplicate import Progress
from holdem_env import Agent, ConfigError, HoldemError
from holdem_env.arrays import Array
from holdem_env.files import PathLike, quoted
from holdem_env.keywords import spelled_out
from holdem_env.settings import Settings, given_keys, whole_number
from holdem_env.table.config import TableLike
from holdem_training.algorithms.base import Algorithm, settings_of
from holdem_training.config import TrainConfig
from holdem_training.learners import Learner, LearnerSetup, Trained, learner_class, make_learner
from holdem_training.opponents import AgentNames
from holdem_training.run.checks import check_settings
from holdem_training.run.evaluation import WinRate
from holdem_training.run.folder import Position, RunFolder
from holdem_training.run.processes import gains_from_data_parallel, workers_for
from holdem_training.run.runner import Callback, Run
from holdem_training.self_play.data_parallel import Team
from holdem_training.start import starting_agent, suited_to_start, without_schedules

DEFAULT_MINUTES = 2.0
_FIXED_KEYS = ("algorithm", "table", "episode", "seed", "network", "opponents", "init", "imitate")


@dataclass(frozen=True)
class TrainResult:
    """What a run made. `agent` is also saved in `folder`, which any command takes as an agent.

    `win_rates` is the last evaluation: a dict for each baseline and opponent, with `opponent`,
    `bb_per_100`, `ci95` (half the 95% interval) and `hands`. A run for prizes adds `mean_prize`,
    `prize_ci95` and `games`. `exploitability` is the exact one in mbb a hand, where that is quick.
    """

    folder: Path
    agent: Trained
    decisions: int
    seconds: float
    win_rates: list[WinRate]
    exploitability: float | None = None


class TrainKeys(TypedDict, total=False):
    """The keys of a TrainConfig but `network`, as `train` takes them. None leaves one as it is."""

    algorithm: str | None
    table: TableLike | None
    seed: int | None
    minutes: float | None
    decisions: int | None
    evaluations: int | None
    evaluation_hands: int | None
    kept_agents: int | None
    checkpoint_seconds: float | None
    opponents: Sequence[Agent | PathLike | Mapping[str, Any]] | Agent | PathLike | None
    init: NetworkPolicy | PathLike | None
    imitate: Sequence[PathLike] | PathLike | None
    episode: Mapping[str, Any] | Settings | None
    imitation: Mapping[str, Any] | Settings | None
    self_play: Mapping[str, Any] | Settings | None
    maskable_ppo: Mapping[str, Any] | Settings | None
    distil: Mapping[str, Any] | Settings | None
    settings: Mapping[str, Any] | Settings | None


@spelled_out()
def train(
    config: PathLike | TrainConfig | None = None,
    out: PathLike | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    network: NetworkClass | str | Mapping[str, Any] | NetworkConfig | None = None,
    overrides: Mapping[str, Any] | None = None,
    device: str = "cpu",
    threads: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
    callback: Callback | None = None,
    **changes: Unpack[TrainKeys],
) -> TrainResult:
    """Trains an agent into the folder `out` (default: a new one under runs/).

    Args:
        config: A TOML file, the name of a shipped config, or a TrainConfig.
        resume: Go on with the run in `out`. With `overwrite` it is replaced instead, once the
            new run has got through its first iteration.
        network: Settings such as `{"hidden": [128, 128]}`, or a torch class of your own.
        overrides: Single keys that go on top of all else, as in `{"self_play.entropy": 0.02}`.
        device: "cpu" or "cuda". `threads` is the cores to use, and `ray` a cluster to train on.
        progress: Called with the share that is done, and 1.
        callback: Called with a TrainState after each iteration, and may stop the run.
        changes: Config keys such as `table`, `minutes`, `decisions` and `seed`. A section given
            here replaces the config's. `opponents` and `init` take agents as well as names.

    Ctrl-C saves a checkpoint and the agent before it raises KeyboardInterrupt.
    """
    if resume and (overwrite or out is None):
        raise ConfigError(
            "--resume needs --out, the run to continue, and cannot go with --overwrite"
        )
    for name, hook in {"progress": progress, "callback": callback}.items():
        if hook is not None and not callable(hook):
            raise ConfigError(f"{name} must be a function, not a {type(hook).__name__}")
    folder = RunFolder(_new_folder(config) if out is None else Path(out))
    keys: dict[str, Any] = dict(changes)
    if isinstance(network, Mapping | NetworkConfig):
        keys["network"], network = network, None
    own = import_object(network) if isinstance(network, str) else network
    agents, stored = AgentNames(own), folder.read_config() if resume else None
    settings = _settings(stored if config is None else config, keys, overrides or {}, agents)
    settings = suited_to_start(_as_begun(settings, stored) if stored else settings, agents)
    where = _device(device)
    settings = _with_learners_chosen(settings, stored, own is None and where.type == "cpu")
    settings = _with_all_settings(settings)
    stored = stored and _with_all_settings(stored)
    if stored:
        _check_unchanged(stored, settings, folder)
    else:
        folder.check_vacant(overwrite)
    if own and settings.algorithm in ("maskable_ppo", "distil", "cfr"):
        raise ConfigError(f'--network does not go with algorithm = "{settings.algorithm}"')
    if ray and settings.algorithm not in ("self_play", "distil"):
        raise ConfigError('--ray needs algorithm = "self_play" or "distil"')
    usual = min(loky.cpu_count(), max(8, settings.self_play.shards, settings.distil.shards))
    cores = usual if threads is None else whole_number(threads, 1, 256, "threads")
    opponents = agents.opponents(settings)
    fixed = [agent for agent, _ in opponents]
    check_settings(settings, cores, bool(ray))

    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(worker_threads(cores))
        stack.enter_context(_random_state_kept(where))
        torch.manual_seed(settings.seed)
        stack.enter_context(_memory_explained())
        if existed := os.path.lexists(folder.path):
            stack.enter_context(folder.locked())
        folder.check_writable(settings)
        checkpoint = folder.load_checkpoint() if resume else None
        safe = all(map(safe_in_threads, fixed))
        apart = settings.algorithm == "self_play" and settings.self_play.learns_apart
        apart = apart and where.type == "cpu" and (safe or bool(ray))
        workers = workers_for(settings, ray, cores if own is None and safe else 1, apart)
        stack.enter_context(workers or contextlib.nullcontext())
        start = None if checkpoint else starting_agent(settings, agents, own)
        setup = LearnerSetup(settings, pool, where, own, workers, opponents, start, cores)
        learner = (
            stack.enter_context(contextlib.closing(Team(setup))) if apart else make_learner(setup)
        )
        position = Position(own_class=setup.own_class)
        if not existed:
            stack.enter_context(folder.locked())  # only now, so that a refusal leaves no folder
        replacing = overwrite and folder.holds_run
        if resume:
            position = _restore(learner, *checkpoint, own, folder) if checkpoint else position
            folder.write_config(settings)
        elif not replacing:
            folder.create(settings, overwrite)
        against = _evaluation_opponents(settings, fixed)
        run = Run(settings, folder, learner, position, against, replacing)
        rates = run.to_the_end(progress, callback)
    figures = position.decisions, position.seconds, rates
    exact = rates[0].get("exploitability") if rates else None
    return TrainResult(folder.path, learner.agent(), *figures, exact)


def _with_all_settings(config: TrainConfig) -> TrainConfig:
    """With a one-file algorithm's keys checked, and its defaults written out."""
    if config.section != "settings":
        return config
    kind = learner_class(config.algorithm)
    if not (isinstance(kind, type) and issubclass(kind, Algorithm)):
        raise ConfigError(f"{config.algorithm} must be a subclass of holdem_training.Algorithm")
    return config.replace(settings=settings_of(kind, config.settings).model_dump(exclude_none=True))


def _with_learners_chosen(
    config: TrainConfig, stored: TrainConfig | None, ours_on_cpu: bool
) -> TrainConfig:
    """With `data_parallel` written out, so that the run keeps it whatever its length becomes."""
    if config.algorithm != "self_play" or config.self_play.data_parallel is not None:
        return config
    faster = ours_on_cpu and gains_from_data_parallel(config)
    chosen = stored.self_play.data_parallel if stored else faster
    return config.replace(self_play=config.self_play.replace(data_parallel=chosen))


def _random_state_kept(device: torch.device) -> contextlib.AbstractContextManager[None]:
    """Seeding torch seeds every GPU too. They are left asleep where nothing has used them."""
    in_use = device.type == "cuda" or torch.cuda.is_initialized()
    return torch.random.fork_rng(devices=range(torch.cuda.device_count() if in_use else 0))


@contextlib.contextmanager
def _memory_explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, torch.OutOfMemoryError) as error:
        raise HoldemError(
            "training ran out of memory; use fewer tables or steps, or a smaller network"
        ) from error


def _settings(
    source: PathLike | TrainConfig | None,
    changes: dict[str, Any],
    overrides: Mapping[str, Any],
    agents: AgentNames,
) -> TrainConfig:
    if (opponents := changes.get("opponents")) is not None:
        listed = opponents if isinstance(opponents, list | tuple) else [opponents]
        changes["opponents"] = [agents.named(each) for each in listed]
    changes["init"] = agents.named(changes.get("init"))
    config = TrainConfig.load(source, **changes)
    shipped = isinstance(source, str) and not os.path.isfile(source)
    if shipped and (config.init or config.imitate) and not changes.get(config.section):
        config = without_schedules(config)  # ours are for random weights
    config = config._overridden(overrides)._located_in(Path.cwd())
    if config.minutes is None and config.decisions is None:
        config = config.replace(minutes=DEFAULT_MINUTES)
    return config


def _as_begun(config: TrainConfig, stored: TrainConfig) -> TrainConfig:
    """What the config leaves unsaid stays as the run has it, though defaults may have changed."""
    names = ("network", config.section)
    return config.replace(
        **{
            name: getattr(stored, name).replace(**given_keys(getattr(config, name)))
            for name in names
        }
    )


def _check_unchanged(stored: TrainConfig, config: TrainConfig, folder: RunFolder) -> None:
    before, now = stored.model_dump(), config.model_dump()
    for key in (*_FIXED_KEYS, stored.section):
        if before[key] != now[key]:
            raise ConfigError(
                f"'{key}' differs from the run in {folder.path}; only its length may change. "
                "Give just --out and --resume to go on as before"
            )


def _evaluation_opponents(config: TrainConfig, fixed: Sequence[Agent]) -> dict[str, Agent]:
    baselines: dict[str, Agent] = {name: kind(config.table) for name, kind in BASELINES.items()}
    named = zip((each.agent for each in config.opponents), fixed, strict=True)
    return baselines | {name: each for name, each in named if name.strip().lower() not in baselines}


def _restore(
    learner: Learner,
    position: Position,
    arrays: dict[str, Array],
    network: NetworkClass | None,
    folder: RunFolder,
) -> Position:
    if position.own_class and network is None:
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
    if not (
        found := re.fullmatch(r"cpu(?::0)?|(cuda)(?::([0-9]{1,4}))?", str(name).strip().lower())
    ):
        raise ConfigError(f"device must be cpu, cuda or cuda:N, not {quoted(str(name))}")
    if not found[1]:
        return torch.device("cpu")
    if int(found[2] or 0) >= (count := torch.cuda.device_count()):
        raise ConfigError(f"device {name}: torch finds {count} CUDA devices; use --device cpu")
    return torch.device(f"cuda:{int(found[2])}" if found[2] else "cuda")
