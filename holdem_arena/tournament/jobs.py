"""A tournament as independent jobs: one match, or a few freeze-outs, of one group of entrants.

A job's result is plain data that depends on nothing but the job, wherever and whenever it runs.
"""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from holdem_agents.user_code import is_user_code
from holdem_arena.acpc import AcpcBot
from holdem_arena.dealing.schedule import secret_number
from holdem_arena.dealing.tally import Recorder, Values
from holdem_arena.duplicate import play_deals
from holdem_arena.fairness.repeats import later_gains
from holdem_arena.players.player import Player
from holdem_arena.recording import transcribe
from holdem_arena.tournament.config import TournamentConfig
from holdem_arena.tournament.entrants import Located
from holdem_arena.tournament.freeze_out import play_freeze_out
from holdem_arena.tournament.keys import group_seed, match_keys
from holdem_arena.tournament.sample import Group
from holdem_arena.tournament.secret import Secret
from holdem_arena.variance.estimates import Moments, blend
from holdem_env import Hand, TableConfig
from holdem_env.arrays import Array
from holdem_env.game.agents import one_torch_thread
from holdem_env.game.session import Game

JobResult: TypeAlias = dict[str, Any]

_CURVE_POINTS = 200


@dataclass(frozen=True)
class Job:
    """One match, or a few freeze-outs, of one group of entrants."""

    config: TournamentConfig
    table: TableConfig
    group: tuple[int, ...]  # the entrants' numbers
    entrants: tuple[Located, ...]
    part: range  # the numbers of its deals or games
    seed: int
    key: str  # a digest of all that the result depends on
    record: bool
    secret: bytes | None  # the group's, if its deals are not to be known


def list_jobs(
    config: TournamentConfig,
    table: TableConfig,
    entrants: Sequence[Located],
    groups: Iterable[Group],
    record: bool = False,
    secret: Secret | None = None,
) -> list[Job]:
    """Every job of these groups in turn. With `record`, results hold their hands."""
    jobs = []
    for group in groups:
        seated = tuple(entrants[number] for number in group)
        seed = group_seed(config.seed, [each.name for each in seated])
        timed = any(is_user_code(each.entrant.agent) or not each.entrant.agent for each in seated)
        keys = match_keys(config, table, [each.digest for each in seated], seed, timed)
        if own := secret.for_group(seated) if secret else None:
            seed = secret_number(own, "seed", seed)
        jobs += [
            Job(config, table, group, seated, part, seed, keys[part], record, own) for part in keys
        ]
    return jobs


def curve_points(count: int, parts: int = 1) -> Array:
    """After how many of `count` deals or games to note the winnings, in one of a curve's parts."""
    points = min(count, max(1, _CURVE_POINTS // parts))
    return count * np.arange(1, points + 1) // points


def _plain(moments: Moments) -> list[Any]:
    return [moments.count, moments.mean.tolist(), moments.products.tolist()]


def _play_match(job: Job, players: list[Player], record: Recorder | None) -> JobResult:
    fresh, count = job.config.fresh_deals, len(players)
    played = play_deals(
        players, job.table, job.seed, job.part, fresh=fresh, record=record, secret=job.secret
    )
    ends = curve_points(len(job.part), len(job.config.parts(count)))

    def winnings(values: Values) -> JobResult:
        corrected = blend(*values)
        return {
            "corrected": _plain(Moments.of(corrected)),
            "won_so_far": (corrected.cumsum(axis=0)[ends - 1] * count).tolist(),
        }

    every = Values(played.raw, played.corrected)
    if played.fresh:  # as many hands a row as a duplicate deal has, so that all matches add up
        every = Values(*(rows.reshape(-1, count, count).mean(axis=1) for rows in every))
    result = winnings(every) | {
        "raw": _plain(Moments.of(every.raw)),
        "counts": played.counts.tolist(),
        "hands_so_far": (ends * count).tolist(),
        "fresh": played.fresh,
        "unsteady": played.unsteady,
        "first_plays": played.first_plays and winnings(played.first_plays),
    }
    if played.first_plays:
        result["later_gains"] = _plain(later_gains(every, played.first_plays))
        result["suspects"] = [number for number, each in enumerate(players) if each.is_user_code]
    return result


@one_torch_thread()
def _play_games(job: Job, players: list[Player], record: Recorder | None) -> JobResult:
    game = Game(job.config.session(job.table))
    for player in players:
        player.start_afresh()
    places, cut_short = [], 0
    for number in job.part:
        rng = np.random.default_rng([job.seed, number])
        order = rng.permutation(len(players)).tolist()

        def note(hand: Hand, order: list[int] = order) -> None:
            if record:
                record(hand, order)

        seated = [players[index] for index in order]
        by_seat = play_freeze_out(game, seated, rng, note, job.secret)
        places.append([by_seat[order.index(index)] for index in range(len(players))])
        cut_short += sum(map(bool, game.hand.stacks)) > 1
    return {"places": places, "cut_short": cut_short}


def tables_of(job: Job) -> list[TableConfig]:
    """Every table that the job's hands can be played at. Transcripts go by number in this list."""
    return [level.applied_to(job.table) for level in job.config.blind_schedule] or [job.table]


def run_job(job: Job, connected: Mapping[str, AcpcBot] | None = None) -> JobResult:
    """Plays a job. `connected` has the entrants that are reached by a port, by name."""
    tables, transcripts = tables_of(job), []

    def record(hand: Hand, order: list[int]) -> None:
        transcripts.append([tables.index(hand.table), order, transcribe(hand)])

    launchers, players = [each.launcher() for each in job.entrants], []
    with contextlib.ExitStack() as stack:
        for each, launcher in zip(job.entrants, launchers, strict=True):
            bot = (connected or {}).get(each.name)
            players.append(each.seat(job.table, job.config.clock, launcher, bot))
            stack.callback(players[-1].close)
        play = _play_games if job.config.format == "freeze-out" else _play_match
        result = play(job, players, record if job.record else None)
    result["faults"] = [[player.faults, player.first_fault] for player in players]
    result["imports"] = {}
    for each, player in zip(job.entrants, players, strict=True):
        result["imports"] |= each.files_used(player.imports)
    result["remembers"] = [each.entrant.remembers for each in job.entrants]
    result["editions"] = [each.edition for each in job.entrants]
    result["printed"] = [launcher.printed for launcher in launchers]
    return result | {"transcripts": transcripts} if job.record else result
