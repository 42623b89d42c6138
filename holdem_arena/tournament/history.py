"""Each entrant's standing after each run of a tournament that changed something."""

import datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from holdem_arena.tournament.kept import Kept
from holdem_arena.tournament.results import RoundRobinStanding, TournamentResult
from holdem_env.table.naming import table_name


class Rating(NamedTuple):
    """The `value` is in bb/100, or for freeze-outs the mean prize."""

    rank: int
    value: float
    ci95: float


class Run(BaseModel):
    """Runs compare if they have the same `game`."""

    date: datetime.date
    game: str
    ratings: dict[str, Rating]


class History(Kept):
    """The runs, oldest first."""

    file = "history.json"
    runs: list[Run] = Field(default_factory=list)

    def after(self, result: TournamentResult, folder: Path) -> list[Run]:
        """Keeps this run unless it repeats the last. Returns those of its game."""
        game = f"{result.format} of {table_name(result.table)} {result.prizes or ''}".strip()
        ratings = {
            each.name: Rating(each.rank, each.bb_per_100, each.ci95)
            if isinstance(each, RoundRobinStanding)
            else Rating(each.rank, each.mean_prize, each.prize_ci95)
            for each in result.players
        }
        if not self.runs or (self.runs[-1].game, self.runs[-1].ratings) != (game, ratings):
            self.runs.append(Run(date=datetime.date.today(), game=game, ratings=ratings))
            self.write(folder)
        return [run for run in self.runs if run.game == game]
