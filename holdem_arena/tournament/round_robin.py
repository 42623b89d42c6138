"""The standings of a round-robin, from its matches."""

import functools
import itertools
import math
import operator
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from holdem_arena.fairness.repeats import standing_out
from holdem_arena.fairness.warnings import about_policy, about_repeats
from holdem_arena.match import PlayerResult
from holdem_arena.tournament.jobs import JobResult
from holdem_arena.tournament.leads import leads
from holdem_arena.tournament.ratings import Ratings
from holdem_arena.tournament.results import (
    Cell,
    Finished,
    RoundRobinStanding,
    Standing,
    TournamentResult,
    faults_of,
    ranks,
)
from holdem_arena.variance.estimates import Moments
from holdem_env.arrays import Array


class _Meeting(NamedTuple):
    """All the matches of one group of entrants."""

    group: tuple[int, ...]
    corrected: Moments
    raw: Moments
    counts: Array
    hands_so_far: Array
    won_so_far: Array
    fresh_hands: int
    warnings: dict[int, str]  # by the entrant that each is about


def _merged(results: list[JobResult], key: str) -> Moments:
    parts = (result[key] for result in results)
    moments = (Moments(count, np.array(mean), np.array(sums)) for count, mean, sums in parts)
    return functools.reduce(operator.add, moments)


def _per_100(per_hand: Moments) -> Moments:
    return Moments(per_hand.count, 100 * per_hand.mean, 100**2 * per_hand.products)


def _joined(results: list[JobResult], key: str) -> Array:
    steps = [np.diff(result[key], axis=0, prepend=0) for result in results]
    return np.concatenate(steps).cumsum(axis=0)


def _meeting(group: tuple[int, ...], names: list[str], results: list[JobResult]) -> _Meeting:
    unsteady = {number for result in results for number in result["unsteady"]}
    warnings = {group[number]: about_policy(names[number]) for number in sorted(unsteady)}
    if watched := [result for result in results if result["first_plays"]]:
        gains = _merged(watched, "later_gains")
        if (number := standing_out(gains, watched[0]["suspects"])) is not None:
            warnings[group[number]] = about_repeats(names, number, gains)
            results = [result | (result["first_plays"] or {}) for result in results]
    return _Meeting(
        group,
        _merged(results, "corrected"),
        _merged(results, "raw"),
        np.sum([result["counts"] for result in results], axis=0),
        _joined(results, "hands_so_far"),
        _joined(results, "won_so_far"),
        sum(result["hands_so_far"][-1] for result in results if result["fresh"]),
        warnings,
    )


def _meetings(finished: Finished) -> list[_Meeting]:
    names = finished[0][0].config.names
    return [
        _meeting(group, [names[player] for player in group], [result for _, result in pairs])
        for group, pairs in itertools.groupby(finished, lambda pair: pair[0].group)
    ]


def _estimate(
    meetings: Sequence[_Meeting], weights: Mapping[int, float], key: str = "corrected"
) -> tuple[float, float]:
    """A weighted sum of players' bb/100, averaged over the meetings where they all sit."""
    parts = [
        getattr(each, key).estimate(np.array([100.0 * weights.get(p, 0) for p in each.group]))
        for each in meetings
        if all(player in each.group for player in weights)
    ]
    means, halves = zip(*parts, strict=True)
    return math.fsum(means) / len(parts), math.hypot(*halves) / len(parts)


def runoff_ranks(means: Mapping[tuple[int, ...], Sequence[float]], players: int) -> list[int]:
    """Drops the lowest total among those left, and its matches, until one table is left."""
    seats, left = len(next(iter(means))), set(range(players))
    scores: dict[int, tuple[int, float]] = {}
    for round_number in itertools.count():
        totals = dict.fromkeys(left, 0.0)
        for group, values in means.items():
            for player, value in zip(group, values, strict=True) if left.issuperset(group) else ():
                totals[player] += value
        scores |= {player: (round_number, round(totals[player], 9)) for player in left}
        lowest = min(scores[player] for player in left)
        left = {player for player in left if scores[player] > lowest}
        if len(left) < seats:
            break
    return ranks([scores[player] for player in range(players)])


def _judged(value: float, half: float) -> Cell:
    return Cell(value, half, abs(value) > half + 1e-9)


def _cell(meetings: Sequence[_Meeting], player: int, other: int) -> Cell | None:
    if player == other or not any(other in each.group for each in meetings):
        return None
    # Half the difference, which heads-up and unraked is just what the one wins from the other.
    return _judged(*_estimate(meetings, {player: 0.5, other: -0.5}))


class _Scores(NamedTuple):
    """By player: bb/100 with half its interval, the rank in the run-off, and the leads."""

    corrected: list[tuple[float, float]]
    raw: list[tuple[float, float]]
    runoff: list[int]
    leads: list[list[Cell | None]]


def _scores_of_all_groups(meetings: Sequence[_Meeting], players: range) -> _Scores:
    corrected, raw = (
        [_estimate(meetings, {player: 1}, key) for player in players]
        for key in ("corrected", "raw")
    )
    runoff = runoff_ranks(
        {each.group: each.corrected.mean.tolist() for each in meetings}, len(players)
    )
    ahead = leads({each.group: _per_100(each.corrected) for each in meetings}, len(players))
    return _Scores(corrected, raw, runoff, ahead)


def _scores_of_a_sample(meetings: Sequence[_Meeting], players: range) -> _Scores:
    """There is no run-off, as dropping a few entrants would drop nearly every group."""
    rated, raw = (
        Ratings({each.group: 100 * getattr(each, key).mean for each in meetings}, len(players))
        for key in ("corrected", "raw")
    )
    corrected = [rated.estimate({player: 1}) for player in players]
    return _Scores(
        corrected,
        [raw.estimate({player: 1}) for player in players],
        ranks([round(mean, 9) for mean, _ in corrected]),
        [
            [_judged(*rated.estimate({a: 1, b: -1})) if a != b else None for b in players]
            for a in players
        ],
    )


def round_robin_result(finished: Finished) -> TournamentResult:
    """The standings, cross-table and curves of all a round-robin's matches."""
    config, table = finished[0][0].config, finished[0][0].table
    meetings, players = _meetings(finished), range(len(config.entrants))
    own = [[each for each in meetings if player in each.group] for player in players]
    sampled = len(meetings) < math.comb(len(players), table.num_players)
    scores = (_scores_of_a_sample if sampled else _scores_of_all_groups)(meetings, players)
    by_total, least = ranks([round(mean, 9) for mean, _ in scores.corrected]), min(map(len, own))
    played, winnings = meetings[0].hands_so_far * least, []
    standings: list[Standing] = []
    for player, name in enumerate(config.names):
        counts = np.sum([each.counts[each.group.index(player)] for each in own[player]], axis=0)
        hands, won = int(meetings[0].hands_so_far[-1]) * len(own[player]), scores.corrected[player]
        standings.append(
            RoundRobinStanding(
                **vars(PlayerResult.of(name, won, scores.raw[player], counts, hands)),
                rank=by_total[player],
                runoff_rank=scores.runoff[player],
                total_bb=won[0] * hands / 100,
                hands=hands,
                **faults_of(player, finished),
                fresh_hands=sum(each.fresh_hands for each in own[player]),
                flagged=any(player in each.warnings for each in own[player]),
            )
        )
        curves = [each.won_so_far[:, each.group.index(player)] for each in own[player][:least]]
        winnings.append(np.sum(curves, axis=0).round(3).tolist())
    return TournamentResult(
        config.name,
        config.format,
        config.seed,
        table.model_dump(mode="json"),
        standings,
        [[_cell(own[a], a, b) for b in players] for a in players],
        played.tolist(),
        winnings,
        meetings[0].corrected.count,
        warnings=tuple(dict.fromkeys(text for each in meetings for text in each.warnings.values())),
        leads=scores.leads,
        sampled_groups=len(meetings) * sampled,
    )
