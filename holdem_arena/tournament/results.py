"""What a tournament reports. Players and both sides of the cross-table keep the config's order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeAlias

from holdem_arena.match import REPORT_VERSION, PlayerResult
from holdem_arena.players.faults import by_kind
from holdem_arena.tournament.jobs import Job, JobResult

Finished: TypeAlias = Sequence[tuple[Job, JobResult]]
_NO_START = "it did not start"  # how the guard's words for that fault begin, in saved matches too


@dataclass(frozen=True)
class Cell:
    """How the row's player did against the column's, in a tournament's cross-table.

    Attributes:
        value: In a round-robin, the big blinds per 100 hands that the row won from the column;
            at larger tables, half its lead where both sat. In freeze-outs, the share of games in
            which it finished ahead.
        ci95: Half the 95% interval of `value`. For a share, the side toward one half.
        significant: Whether that interval leaves out an even result.
    """

    value: float
    ci95: float
    significant: bool


@dataclass(frozen=True)
class RoundRobinStanding(PlayerResult):
    """An entrant's line in a round-robin: a PlayerResult over all its matches, and these.

    Attributes:
        rank: Its place by total winnings, from 1. Equal totals share the better rank.
        runoff_rank: Its place when the lowest total drops out with its matches, again and again.
        total_bb: The big blinds that it won in all, with the luck taken out.
        hands: The hands that it played.
        faults: Its faults by kind: crash, timeout, print, illegal and absent.
        first_fault: The first of them in words, or None.
        fresh_hands: How many of its hands were on fresh deals rather than duplicate ones.
        flagged: Whether one of the tournament's `warnings` is about it.
        matches: The matches that it played in.
        failed_starts: Those in which its first fault was that it did not start.
    """

    rank: int
    runoff_rank: int
    total_bb: float
    hands: int
    faults: dict[str, int]
    first_fault: str | None
    fresh_hands: int = 0
    flagged: bool = False
    matches: int = 0
    failed_starts: int = 0


@dataclass(frozen=True)
class PlaceShare:
    """How often an entrant finished a freeze-out in one place.

    Attributes:
        share: The share of its games, from 0 to 1. Players who tie share the places they span.
        low: The lower end of Wilson's 95% interval for it.
        high: The upper end.
    """

    share: float
    low: float
    high: float


@dataclass(frozen=True)
class FreezeOutStanding:
    """An entrant's line after freeze-outs: games that go on until one player has all the chips.

    Attributes:
        name: What the entrant is called.
        rank: Its place by mean prize and then by mean place, from 1.
        mean_prize: What it won a game, in the units of the config's `prizes`.
        prize_ci95: Half the 95% interval of `mean_prize`.
        mean_place: Where it finished on average, 1 being first.
        place_ci95: Half the 95% interval of `mean_place`.
        places: A PlaceShare for each place, from the first.
        games: The games that it played.
        faults: Its faults by kind: crash, timeout, print, illegal and absent.
        first_fault: The first of them in words, or None.
        matches: The matches that it played in, each of up to 20 games.
        failed_starts: Those in which its first fault was that it did not start.
    """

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
    matches: int = 0
    failed_starts: int = 0


Standing: TypeAlias = RoundRobinStanding | FreezeOutStanding


@dataclass(frozen=True)
class TournamentResult:
    """What `run_tournament` returns. Whatever goes by player keeps the config's order.

    Attributes:
        name: The tournament's title.
        format: "round-robin" or "freeze-out".
        seed: The config's seed.
        table: The table's keys, as `TableConfig(**table)` takes them.
        players: A RoundRobinStanding or a FreezeOutStanding for each entrant, by the format.
        cross_table: `cross_table[a][b]` is the Cell of player a against b, or None where a is b.
        played: Rising numbers of hands, or of games, that each entrant had played.
        winnings: `winnings[a][i]` is the big blinds, or prizes, that player a won in `played[i]`.
        samples: The deals, or games, of each group of entrants that met.
        games_cut_short: The freeze-outs that reached `max_hands` and were decided by chips.
        warnings: A sentence for each sign of a memory that no entrant declared.
        leads: `leads[a][b]` is a Cell of how far a is ahead of b in the standings, or None where a
            is b: in bb/100, in mean prize or, if all places pay the same, in mean place.
        prizes: What each place of a freeze-out pays, from the first to the last.
        left_out: By name, why an entry did not play.
        secret_deals: Whether the cards came from the secret in its folder, and not from the seed.
        sampled_groups: How many groups met, if not all did, and else 0. The players' bb/100 are
            then ratings, and the cross-table has None for two who never met.
    """

    name: str
    format: str
    seed: int
    table: dict[str, Any]
    players: list[Standing]
    cross_table: list[list[Cell | None]]
    played: list[int]
    winnings: list[list[float]]
    samples: int
    games_cut_short: int = 0
    warnings: tuple[str, ...] = ()
    leads: list[list[Cell | None]] = field(default_factory=list, repr=False)
    prizes: list[float] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    secret_deals: bool = False
    sampled_groups: int = 0

    @property
    def order(self) -> list[int]:
        """The indexes of `players`, best first."""
        return sorted(range(len(self.players)), key=lambda number: self.players[number].rank)

    @property
    def ranked(self) -> list[Standing]:
        """The `players`, best first."""
        return [self.players[number] for number in self.order]

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values with a `version`: what results.json holds."""
        return {"version": REPORT_VERSION, **asdict(self), "warnings": list(self.warnings)}


def ranks(scores: Sequence[Any]) -> list[int]:
    """1 for the highest. Equal scores share the better rank."""
    return [1 + sum(other > score for other in scores) for score in scores]


def faults_of(player: int, finished: Finished) -> dict[str, Any]:
    """What an entrant's standing says of its faults and matches, from all its jobs."""
    counts: Counter[str] = Counter()
    firsts = []
    for job, result in finished:
        if player in job.group:
            faults, detail = result["faults"][job.group.index(player)]
            counts.update(faults)
            firsts.append(detail or "")
    return {
        "faults": by_kind(counts),
        "first_fault": next(filter(None, firsts), None),
        "matches": len(firsts),
        "failed_starts": sum(text.partition(": ")[2].startswith(_NO_START) for text in firsts),
    }
