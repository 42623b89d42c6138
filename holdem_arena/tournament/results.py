"""What a tournament reports. Players and both sides of the cross-table keep the config's order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from holdem_arena.match import REPORT_VERSION, PlayerResult
from holdem_arena.players.faults import FAULT_KINDS
from holdem_arena.tournament.jobs import Job, JobResult

Finished: TypeAlias = Sequence[tuple[Job, JobResult]]


@dataclass(frozen=True)
class Cell:
    """How the row's player did against the column's, and whether that differs from even."""

    value: float
    ci95: float
    significant: bool


@dataclass(frozen=True)
class RoundRobinStanding(PlayerResult):
    rank: int
    runoff_rank: int
    total_bb: float
    hands: int
    faults: dict[str, int]
    first_fault: str | None


@dataclass(frozen=True)
class PlaceShare:
    """The share of games that ended in a place, and the ends of its 95% interval."""

    share: float
    low: float
    high: float


@dataclass(frozen=True)
class FreezeOutStanding:
    name: str
    rank: int
    mean_prize: float
    prize_ci95: float
    mean_place: float
    place_ci95: float
    places: list[PlaceShare]
    games: int
    faults: dict[str, int]
    first_fault: str | None


@dataclass(frozen=True)
class TournamentResult:
    """`winnings[player][i]` is the big blinds, or prizes, won by `played[i]` hands, or games."""

    name: str
    format: str
    seed: int
    table: dict[str, Any]
    players: list[Any]  # of RoundRobinStanding or FreezeOutStanding
    cross_table: list[list[Cell | None]]
    played: list[int]
    winnings: list[list[float]]
    samples: int  # the deals or games of each group of entrants
    games_cut_short: int = 0

    @property
    def order(self) -> list[int]:
        """The players' numbers, best first."""
        return sorted(range(len(self.players)), key=lambda number: self.players[number].rank)

    def to_dict(self) -> dict[str, Any]:
        return {"version": REPORT_VERSION, **asdict(self)}


def ranks(scores: Sequence[Any]) -> list[int]:
    """1 for the highest. Equal scores share the better rank."""
    return [1 + sum(other > score for other in scores) for score in scores]


def faults_of(player: int, finished: Finished) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    first = None
    for job, result in finished:
        if player in job.group:
            faults, detail = result["faults"][job.group.index(player)]
            counts.update(faults)
            first = first or detail
    return {"faults": {kind: counts[kind] for kind in FAULT_KINDS}, "first_fault": first}
