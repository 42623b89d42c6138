"""Lineup: the entrants that can play, and the jobs of the groups in which they meet."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from holdem_agents.loading import BUILT_IN
from holdem_agents.user_code import is_chat
from holdem_arena.tournament.config import TournamentConfig
from holdem_arena.tournament.entrants import Checked, Located
from holdem_arena.tournament.entries import Entries
from holdem_arena.tournament.jobs import Job, list_jobs
from holdem_arena.tournament.locating import Found, Neighbours, find, is_code
from holdem_arena.tournament.logs import Logs
from holdem_arena.tournament.sample import Group, Sample
from holdem_arena.tournament.secret import Secret
from holdem_env import ConfigError, HoldemError, TableConfig


class Lineup:
    """A config's entrants, whose paths start from `folder`, and whose results go to `out`.

    No entrant may read the `private` files.

    Attributes:
        left_out: By name, why an entry does not play.
        sample: The groups of the latest `jobs`, unless all meet.
    """

    def __init__(
        self, config: TournamentConfig, folder: Path, out: Path, private: Sequence[Path]
    ) -> None:
        self._config, self._folder, self._out = config, folder, out
        self.sample: Sample | None = None
        self._entries, self.logs = Entries(config, folder), Logs(out / "logs")
        self.left_out, self._private = (
            self._entries.left_out,
            [*private, out, *self._entries.broken],
        )

    def _leave_out(self, name: str, cause: str) -> None:
        """Raises instead for a mistake of the organiser's, which no entry's author can mend."""
        agent = self._entries.entrants[name].agent or ""
        no_path = agent.replace("-", "").isalnum() and not (self._folder / agent).exists()
        if agent.strip().lower() in BUILT_IN or is_chat(agent) or no_path:
            raise HoldemError(f"entrant {name!r}: {cause}")
        self.left_out[name] = cause

    def after_check(self, name: str, checked: Checked) -> None:
        """One that the config lists by itself plays even if its code fails, and is then absent."""
        failure = checked.failure if name in self._entries.from_patterns else None
        if cause := checked.mistake or failure:
            self.logs.add(name, "When it was loaded", checked.printed)
            self._leave_out(name, cause)

    def _playing(self) -> tuple[TournamentConfig, TableConfig]:
        entrants = [
            each for name, each in self._entries.entrants.items() if name not in self.left_out
        ]
        try:
            config = self._config.replace(entrants=entrants)
            return config, config.seated_table(self._folder)
        except ConfigError as error:
            causes = "".join(f"entrant {name!r}: {why}; " for name, why in self.left_out.items())
            raise ConfigError(f"{causes[:2000]}{'so ' * bool(causes)}{error}") from None

    def _located(self, config: TournamentConfig, table: TableConfig) -> list[Located]:
        found, located = dict[str, Found](), []
        for name, entrant in self._entries.entrants.items():
            try:
                found[name] = find(entrant, table, self._folder)
            except HoldemError as error:
                self._leave_out(name, str(error))
        neighbours = Neighbours(found, self._folder, self._private)
        for name in (name for name in found if name not in self.left_out):
            try:
                located.append(neighbours.locate(name, config, self.logs.path(name, ".jsonl")))
            except (HoldemError, OSError) as error:
                self._leave_out(name, str(error))
        return located

    def _groups(self, config: TournamentConfig, seats: int) -> list[Group]:
        self.sample = None
        if (each := config.groups_each(seats)) is None:
            return list(itertools.combinations(range(len(config.entrants)), seats))
        settings = [seats, config.hands, config.budget or 0, config.seed]
        if (sample := Sample.read(self._out)).settings != settings:
            sample = Sample(settings=settings)
        self.sample = sample
        return sample.complete(config.names, seats, each, config.seed)

    def jobs(self, record: bool) -> list[Job]:
        """Those of the entrants that are not yet left out."""
        located = self._located(*self._playing())
        config, table = self._playing()
        groups, secret = self._groups(config, table.num_players), None
        if config.secret or any(is_code(each) or each.port for each in config.entrants):
            secret = Secret.of(self._out, config.secret, located)
        return list_jobs(config, table, located, groups, record, secret)
