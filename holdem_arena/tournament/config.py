"""A tournament's config file. docs/tournaments.md describes each key."""

import math
import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from holdem_agents.user_code import is_chat
from holdem_arena.match import MAX_HANDS, deals_for, table_for
from holdem_arena.players.clock import Clock, named_clock
from holdem_arena.players.seating import numbered_apart
from holdem_arena.sandbox.rights import Limits
from holdem_env import ConfigError, HoldemError, TableConfig
from holdem_env.files import PathLike
from holdem_env.game.session_rules import BlindLevel, SessionRules, session_rules
from holdem_env.limits import MAX_PLAYERS, UNLIMITED
from holdem_env.settings import Settings, read_config, suggest, whole_number
from holdem_env.table.presets import PRESETS

MAX_ENTRANTS = 100
MAX_MATCHES = 20_000
GAMES_PER_MATCH = 20
USUAL_GROUPS, LEAST_GROUPS = 30, 5  # that each entrant sits in, where not all groups meet
_OWN_KEYS = {
    "round-robin": {"hands", "match_hands", "fresh_deals", "budget"},
    "freeze-out": {"games", "prizes", "blind_schedule", "max_hands"},
}

Name = Annotated[str, Field(min_length=1, max_length=200)]


def _whole(least: int, most: int) -> BeforeValidator:
    return BeforeValidator(lambda value: whole_number(value, least, most))


def _format(value: Any) -> str:
    letters = "".join(filter(str.isalpha, str(value).lower()))
    for name in _OWN_KEYS:
        if letters == name.replace("-", ""):
            return name
    raise ValueError(f"{value!r} is no format: {suggest(str(value), list(_OWN_KEYS))}")


class Entrant(Settings):
    """An agent as the command line names it, or an ACPC program by its command or port."""

    name: Name | None = None
    agent: Annotated[str, Field(min_length=1)] | None = None
    network: str | None = None
    command: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    port: Annotated[int, Field(ge=1, le=65_535)] | None = None
    remembers: bool | None = None  # by default, as the agent's kind or its own word has it
    trusted: bool | None = None  # by default, as the tournament has it
    files: tuple[str, ...] = ()
    internet: bool = False
    variables: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.agent, self.command, self.port].count(None) != 2:
            raise ValueError("give an entrant exactly one of agent, command and port")
        if self.is_pattern and self.name:
            raise ValueError(
                f"the entries of {self.agent} are named after their files; give no name"
            )
        return self

    @property
    def is_pattern(self) -> bool:
        """Whether its agent has a `*`, and so stands for all the files or folders that match."""
        return "*" in (self.agent or "") and not is_chat(self.agent)

    @property
    def source(self) -> str:
        """Its agent, command or port in words, which is its name if it is given none."""
        return self.agent or (" ".join(self.command) if self.command else f"port {self.port}")


def _clock(given: Any) -> Any:
    try:
        return named_clock(given) if isinstance(given, str) else given
    except HoldemError as error:
        raise ValueError(str(error)) from None


def _entrants(given: Any) -> Any:
    if not isinstance(given, tuple):
        raise ValueError('give a list such as ["equity", "random"], or [[entrants]] sections')
    if not 2 - ("*" in str(given)) <= len(given) <= MAX_ENTRANTS:
        raise ValueError(f"list 2 to {MAX_ENTRANTS} entrants, not {len(given)}")
    return tuple(
        {"agent": os.fspath(each)} if isinstance(each, str | os.PathLike) else each
        for each in given
    )


class TournamentConfig(Settings):
    """A tournament's settings. keys.py says what a new one means for saved matches."""

    name: Name = "Tournament"
    format: Annotated[Literal["round-robin", "freeze-out"], BeforeValidator(_format)] = (
        "round-robin"
    )
    table: Any = "no-limit"
    entrants: Annotated[tuple[Entrant, ...], BeforeValidator(_entrants)]
    seed: Annotated[int, _whole(0, 2**64 - 1)] = 0
    clock: Annotated[Clock, BeforeValidator(_clock)] = Field(default_factory=Clock)
    secret: Annotated[str, Field(min_length=1)] | None = None
    trusted: bool = False
    limits: Limits = Field(default_factory=Limits)
    budget: Annotated[int, _whole(1, 10**12)] | None = None
    hands: Annotated[int, _whole(1, MAX_HANDS)] = 10_000
    match_hands: Annotated[int, _whole(1, 10**6)] = 10_000
    fresh_deals: bool = False
    games: Annotated[int, _whole(2, 10**5)] = 100
    prizes: tuple[Annotated[float, Field(ge=0, le=1e15)], ...] = (1.0,)
    blind_schedule: tuple[BlindLevel, ...] = ()
    max_hands: Annotated[int, _whole(1, 10**6)] = 2_000

    @model_validator(mode="after")
    def _possible(self) -> Self:
        for other, keys in _OWN_KEYS.items():
            if other != self.format and (stray := sorted(keys & self.model_fields_set)):
                raise ValueError(f'{stray[0]} belongs to format = "{other}"; set that or remove it')
        for key in ("name", "port"):
            values = [getattr(entrant, key) for entrant in self.entrants]
            if twice := [value for value in values if value and values.count(value) > 1]:
                raise ValueError(f"two entrants have the {key} {twice[0]!r}; change one")
        return self

    @property
    def names(self) -> list[str]:
        """Each entrant's name. One without is called by its source, and numbered if need be."""
        unnamed = [entrant.source for entrant in self.entrants if not entrant.name]
        made_up = iter(numbered_apart(unnamed, [entrant.name for entrant in self.entrants]))
        return [entrant.name or next(made_up) for entrant in self.entrants]

    def own_table(self, folder: Path) -> TableConfig:
        """The table as it is given. A table file is looked for in `folder`."""
        source = self.table
        if isinstance(source, str) and source not in PRESETS and os.path.isfile(folder / source):
            source = folder / source
        return TableConfig.load(source)

    def seated_table(self, folder: Path) -> TableConfig:
        """That table, checked against the rest."""
        table, entrants = self.own_table(folder), len(self.entrants)
        if 0 in table.starting_stacks:
            raise ConfigError("a tournament fills every seat; give the table no stack of 0")
        freeze_out = self.format == "freeze-out"
        if freeze_out and "num_players" not in table.model_fields_set:
            table = table_for(table, min(entrants, MAX_PLAYERS))
        if entrants < table.num_players:
            raise ConfigError(
                f"the table seats {table.num_players} players, and there are {entrants} entrants; "
                "add entrants or choose a smaller table"
            )
        if freeze_out:
            self._check_freeze_out(table)
        return table

    def groups_each(self, seats: int) -> int | None:
        """In how many groups each entrant is to sit, or None if all the groups meet."""
        entrants, parts = len(self.entrants), self.parts(seats)
        every, hands = math.comb(entrants, seats), parts[-1].stop * seats
        groups = every if self.budget is None else min(every, self.budget // hands)
        if groups * len(parts) > MAX_MATCHES and not self.budget and self.format != "freeze-out":
            groups = min(every, -(-USUAL_GROUPS * entrants // seats))
        if (matches := groups * len(parts)) > MAX_MATCHES:
            raise ConfigError(
                f"this makes {matches:,} matches, and the limit is {MAX_MATCHES:,}; "
                "use fewer entrants, or fewer and longer matches"
            )
        if groups < (least := min(every, -(-LEAST_GROUPS * entrants // seats))):
            raise ConfigError(
                f"a budget of {self.budget:,} hands is too small to rate {entrants} entrants; "
                f"raise it to {least * hands:,}, or lower `hands`, which each group plays"
            )
        return groups * seats // entrants if groups < every else None

    def _check_freeze_out(self, table: TableConfig) -> None:
        if UNLIMITED in table.starting_stacks:
            raise ConfigError("a freeze-out needs stacks that can run out; give the table stacks")
        if any(entrant.agent is None for entrant in self.entrants):
            raise ConfigError(
                "the ACPC protocol cannot carry stacks over or raise the blinds, so entrants with "
                "a command or a port play in round-robins only"
            )
        self.session(table)

    def session(self, table: TableConfig) -> SessionRules:
        """The rules of each freeze-out. After `max_hands`, those still in go by their chips."""
        prizes = self.prizes or (0.0,)  # a session without any would place only those who bust
        return session_rules(
            table, hands=self.max_hands, blind_schedule=self.blind_schedule, prizes=prizes
        )

    def parts(self, seats: int) -> list[range]:
        """The deals or games of one group of entrants, split evenly into matches."""
        if self.format == "freeze-out":
            total, most = self.games, GAMES_PER_MATCH
        else:
            total, most = deals_for(self.hands, seats), deals_for(self.match_hands, seats)
        count = -(-total // most)
        return [range(total * part // count, total * (part + 1) // count) for part in range(count)]

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """The config in a TOML file, named after the file unless it has a `name`."""
        keys: dict[str, Any] = {"name": Path(path).stem[:200]} | read_config(path)
        try:
            return cls(**keys)
        except HoldemError as error:
            raise ConfigError(f"{path}: {error}") from None
