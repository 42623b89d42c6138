"""The standings of repeated freeze-outs, from their places."""

import itertools
from collections.abc import Sequence

import numpy as np

from holdem_arena.tournament.jobs import curve_points
from holdem_arena.tournament.leads import leads
from holdem_arena.tournament.results import (
    Cell,
    Finished,
    FreezeOutStanding,
    PlaceShare,
    Standing,
    TournamentResult,
    faults_of,
    ranks,
)
from holdem_arena.variance.estimates import Moments, mean_and_half, wilson
from holdem_env.arrays import Array
from holdem_env.game.prizes import add_prizes_by_game


def place_shares(places: Array) -> Array:
    """By game, player and place: 1 for the place taken. Tied players share the places they span."""
    shares = np.zeros((places.shape[1], *places.shape))
    for only_prize, share in zip(np.eye(len(shares)), shares, strict=True):
        add_prizes_by_game(places, only_prize, share)
    return np.ascontiguousarray(shares.transpose(1, 2, 0))


def _by_game(parts: Sequence[Array]) -> Array:
    """Every group's first game, then every group's second, and so on."""
    return np.stack(parts, axis=1).reshape(-1, *parts[0].shape[1:])


def _cell(places: dict[tuple[int, ...], Array], player: int, other: int) -> Cell:
    gaps = [
        rows[:, group.index(other)] - rows[:, group.index(player)]
        for group, rows in places.items()
        if player in group and other in group
    ]
    ahead = (1 + np.sign(np.concatenate(gaps))) / 2
    share = float(ahead.mean())
    low, high = wilson(share, len(ahead))
    # Wilson's interval is lopsided. Its side toward even is the one that decides.
    return Cell(share, share - low if share > 0.5 else high - share, not low <= 0.5 <= high)


def freeze_out_result(finished: Finished) -> TournamentResult:
    """The standings, cross-table and curves of all a tournament's freeze-outs."""
    config, table = finished[0][0].config, finished[0][0].table
    players, seats = range(len(config.entrants)), table.num_players
    places = {
        group: np.concatenate([result["places"] for _, result in pairs])
        for group, pairs in itertools.groupby(finished, lambda pair: pair[0].group)
    }
    shares = {group: place_shares(rows) for group, rows in places.items()}
    own = [
        _by_game(
            [rows[:, group.index(player)] for group, rows in shares.items() if player in group]
        )
        for player in players
    ]
    prizes, games = np.pad(config.prizes, (0, seats - len(config.prizes))), len(own[0])
    prize = [mean_and_half(rows @ prizes) for rows in own]
    place = [mean_and_half(rows @ np.arange(1.0, seats + 1)) for rows in own]
    rank = ranks([(round(prize[p][0], 9), -round(place[p][0], 9)) for p in players])
    standings: list[Standing] = [
        FreezeOutStanding(
            name,
            rank[player],
            *prize[player],
            *place[player],
            [PlaceShare(each, *wilson(each, games)) for each in own[player].mean(axis=0).tolist()],
            games,
            **faults_of(player, finished),
        )
        for player, name in enumerate(config.names)
    ]
    played = curve_points(games)
    worth = prizes if np.ptp(prizes) else -np.arange(seats)  # of each place, to the rank
    scores = {group: Moments.of(rows @ worth) for group, rows in shares.items()}
    return TournamentResult(
        config.name,
        config.format,
        config.seed,
        table.model_dump(mode="json"),
        standings,
        [[_cell(places, a, b) if a != b else None for b in players] for a in players],
        played.tolist(),
        [(rows @ prizes).cumsum()[played - 1].tolist() for rows in own],
        config.games,
        sum(result["cut_short"] for _, result in finished),
        leads=leads(scores, len(players), surprise=float(np.ptp(worth))),
        prizes=prizes.tolist(),
    )
