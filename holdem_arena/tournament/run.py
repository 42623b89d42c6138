"""Runs a tournament's jobs, here or on Ray, and saves each as it finishes."""

import contextlib
import logging
import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from holdem_arena.duplicate import Progress
from holdem_arena.fairness.warnings import FairnessWarning
from holdem_arena.recording import kept_history, replay
from holdem_arena.reports.files import write_reports
from holdem_arena.tournament.config import TournamentConfig
from holdem_arena.tournament.entrants import check_entrant
from holdem_arena.tournament.history import History
from holdem_arena.tournament.jobs import Job, JobResult, run_job, tables_of
from holdem_arena.tournament.lineup import Lineup
from holdem_arena.tournament.places import freeze_out_result
from holdem_arena.tournament.results import TournamentResult
from holdem_arena.tournament.round_robin import round_robin_result
from holdem_arena.tournament.store import Store
from holdem_arena.workers.cluster import RayWorkers
from holdem_arena.workers.local import LocalWorkers
from holdem_env import HoldemError
from holdem_env.files import PathLike
from holdem_env.histories import HistoryWriter
from holdem_env.histories.awards import repay_main_pot_first
from holdem_env.settings import whole_number

log = logging.getLogger(__name__)
MAX_WORKERS = 1024
Workers: TypeAlias = LocalWorkers | RayWorkers


def _has_port(job: Job) -> bool:
    return any(each.entrant.port for each in job.entrants)


def _play_by_port(jobs: Sequence[Job]) -> Iterator[tuple[Job, JobResult]]:
    """A program on a port has one connection, to this process, so its matches take turns here."""
    on_ports = {each.name: each for job in jobs for each in job.entrants if each.entrant.port}
    with contextlib.ExitStack() as stack:
        connected = {}
        for name, each in on_ports.items():
            bot = connected[name] = stack.enter_context(each.acpc_bot(jobs[0].table))
            log.info("Waiting for %r to connect to %s port %d", name, bot.host, bot.listen())
        for job in jobs:
            yield job, run_job(job, connected)


def _play(jobs: Sequence[Job], workers: Workers) -> Generator[tuple[Job, JobResult], None, None]:
    others = [job for job in jobs if not _has_port(job)]
    yield from _play_by_port([job for job in jobs if _has_port(job)])
    for index, result in workers.map(run_job, others):
        yield others[index], result


def _without_hands(result: JobResult) -> JobResult:
    return {key: value for key, value in result.items() if key != "transcripts"}


def _write_hands(job: Job, store: Store, writer: HistoryWriter) -> None:
    if (saved := store.read(job)) is None:
        raise HoldemError("a saved match has changed meanwhile; run the same command again")
    tables = tables_of(job)
    for level, order, transcript in saved["transcripts"]:
        hand = replay(transcript, tables[level])
        if saved.get("main_pot_pays_rake"):
            repay_main_pot_first(hand)
        writer.write(hand, [job.entrants[index].name for index in order])


def _prepare(
    lineup: Lineup, store: Store, workers: Callable[[], Workers], record: bool, fresh: bool
) -> tuple[list[Job], dict[str, JobResult]]:
    """The jobs and their saved results, once each entrant without any has been seen to load."""
    checked = set[str]()
    while True:
        jobs, left_out = lineup.jobs(record), len(lineup.left_out)
        saved = ((job, result) for job in jobs if not fresh and (result := store.read(job)))
        done = {
            job.key: _without_hands(each) for job, each in saved if store.still_holds(job, each)
        }
        checked |= {each.name for job in jobs if job.key in done for each in job.entrants}
        new = list(
            {
                each.name: each for job in jobs for each in job.entrants if each.name not in checked
            }.values()
        )
        tasks = [(each, jobs[0].table, jobs[0].config.clock) for each in new]
        results = dict(workers().map(check_entrant, tasks)) if tasks else {}
        for number, each in enumerate(new):
            lineup.logs.clear(each.name)
            lineup.after_check(each.name, results[number])
            checked.add(each.name)
        if len(lineup.left_out) == left_out:
            return jobs, done


def _finish(
    jobs: Sequence[Job],
    done: dict[str, JobResult],
    keep: Callable[[Job, JobResult], object],
    workers: Callable[[], Workers],
    record: Callable[[Job], object],
    progress: Progress,
) -> list[tuple[Job, JobResult]]:
    """Plays the jobs that are not `done`. Each goes to `record` once all before it have."""
    if done:
        log.info("%d of %d matches were saved by an earlier run", len(done), len(jobs))
    unrecorded = deque(jobs)

    def report() -> None:
        progress(len(done), len(jobs))
        while unrecorded and unrecorded[0].key in done:
            record(unrecorded.popleft())

    try:
        report()
        if pending := [job for job in jobs if job.key not in done]:
            with contextlib.closing(_play(pending, workers())) as finishing:
                for job, result in finishing:
                    keep(job, result)
                    done[job.key] = _without_hands(result)
                    report()
    except BaseException:
        if done:
            log.info("Stopped with %d of %d matches saved", len(done), len(jobs))
        with contextlib.suppress(HoldemError):  # the first error is the one to tell of
            for job in filter(lambda job: job.key in done, unrecorded):
                record(job)
        raise
    return [(job, done[job.key]) for job in jobs]


def play_tournament(
    config: TournamentConfig,
    folder: Path,
    out: Path,
    private: Sequence[Path],
    workers: int | None = None,
    ray: str | None = None,
    record: PathLike | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
) -> TournamentResult:
    """`run_tournament`, less the reports. Paths start from `folder`, and nobody reads `private`."""
    lineup = Lineup(config, folder, out, [*private, *map(Path, filter(None, [record]))])
    with contextlib.ExitStack() as stack:

        @cache
        def pool() -> Workers:
            stack.enter_context(made := LocalWorkers(workers) if ray is None else RayWorkers(ray))
            return made

        def keep(job: Job, result: JobResult) -> None:
            heading = " against ".join(each.name for each in job.entrants)
            for each, printed in zip(job.entrants, result.pop("printed"), strict=True):
                lineup.logs.add(each.name, heading, printed)
            store.save(job, result)

        store = Store(out / "matches")
        jobs, done = _prepare(lineup, store, pool, record is not None, fresh)
        writer = stack.enter_context(kept_history(record))
        if lineup.sample:
            lineup.sample.write(out)
        if fresh:
            store.forget(jobs)
        finished = _finish(
            jobs,
            done,
            keep,
            pool,
            lambda job: _write_hands(job, store, writer) if writer else None,
            progress or (lambda done, total: None),
        )
    summarise = freeze_out_result if config.format == "freeze-out" else round_robin_result
    return replace(summarise(finished), left_out=lineup.left_out, secret_deals=bool(jobs[0].secret))


def run_tournament(
    config: PathLike | dict[str, Any],
    out: PathLike | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    record: PathLike | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
) -> TournamentResult:
    """Plays a round-robin of duplicate matches, or freeze-outs, and ranks the entrants.

        result = run_tournament({"hands": 500, "entrants": ["equity", "call", "fold"]})
        print([(player.name, player.rank) for player in result.players])

    Args:
        config: A TOML file, or a dict with the same keys: `entrants`, and any of `name`,
            `format`, `table`, `seed`, `secret`, `clock`, `limits` and `trusted`; for a round-robin
            `hands`, `match_hands`, `budget` and `fresh_deals`; for freeze-outs `games`, `prizes`,
            `blind_schedule` and `max_hands`. docs/tournaments.md describes them. Paths start from
            the file's folder, or the working one.
        out: A folder for the reports, the logs and each finished match. A later call with the
            same folder plays only the matches that are missing or have changed.
        workers: Matches at a time on this machine. The default is one a core.
        ray: The address of a Ray cluster to play on instead, or "local".
        record: A .phhs, .log or .txt (PokerStars) file to write every hand to.
        fresh: Whether to play again the matches that `out` holds.
        progress: Called with the matches finished and their total.

    Raises:
        HoldemError: For a bad config, for a missing sandbox, for a language model's server that
            is down, and for a hand that passes 20,000 actions. A user's agent that fails only
            has its faults counted, or is `left_out`.
    """
    if isinstance(config, dict):
        settings, folder, private = TournamentConfig(**config), Path.cwd(), []
    else:
        private = [Path(config).absolute()]
        settings, folder = TournamentConfig.load(config), private[0].parent
    if workers is not None and ray is not None:
        raise HoldemError("give workers or ray, not both: Ray uses every core of its cluster")
    size = None if workers is None else whole_number(workers, 1, MAX_WORKERS, "workers")
    with tempfile.TemporaryDirectory() if out is None else contextlib.nullcontext(out) as place:
        history = History.read(kept := Path(place).absolute())
        result = play_tournament(
            settings, folder, kept, private, size, ray, record, fresh, progress
        )
        if out is not None:
            write_reports(result, history.after(result, kept), kept)
    for text in result.warnings:
        warnings.warn(text, FairnessWarning, stacklevel=2)
    return result
