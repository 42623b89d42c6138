"""Finds each entrant's files, and seats it in the way that its kind calls for."""

import sys
from dataclasses import dataclass
from pathlib import Path

from holdem_agents.loading import is_user_code
from holdem_agents.user_code import file_digest
from holdem_arena.acpc import AcpcBot
from holdem_arena.acpc.links import TournamentLink
from holdem_arena.acpc.program import find_program
from holdem_arena.players.clock import Clock, TimeBank
from holdem_arena.players.faults import FaultError
from holdem_arena.players.guard import GuardedPlayer
from holdem_arena.players.host import compile_for_bots
from holdem_arena.players.player import Player
from holdem_arena.players.process import ProcessLink
from holdem_arena.players.seating import seat_agent
from holdem_arena.tournament.config import Entrant
from holdem_arena.tournament.imports import find_agent, imported_files
from holdem_arena.tournament.keys import entrant_digest
from holdem_env import HoldemError, TableConfig


def path_from(folder: Path | str, file: Path | str) -> str:
    """A file's path from the config's folder if it lies there, as that folder may be moved."""
    path, bases = Path(file), (Path(folder), Path(folder).resolve())
    inside = (path.relative_to(base) for base in bases if path.is_relative_to(base))
    return next(inside, path).as_posix()


@dataclass(frozen=True)
class Located:
    """An entrant whose paths are absolute. `digest` changes when it or its own files do."""

    name: str
    entrant: Entrant
    folder: str
    digest: str
    imports: tuple[tuple[str, str | None], ...]  # each file that those import, with its digest

    @property
    def is_user_code(self) -> bool:
        """Whether it is a `file.py:name` or `module:name`, and so gets a process of its own."""
        return is_user_code(self.entrant.agent)

    def acpc_bot(self, table: TableConfig) -> AcpcBot:
        """The bot that deals to its command or port, not yet started."""
        return AcpcBot(table, command=self.entrant.command, port=self.entrant.port, cwd=self.folder)

    def seat(self, table: TableConfig, clock: Clock, connected: AcpcBot | None = None) -> Player:
        """Its player: guarded, unless it is built in or saved. `connected` is its port's bot."""
        player = self._player(table, clock, connected)
        player.forgets = player.forgets and not self.entrant.remembers
        return player

    def _player(self, table: TableConfig, clock: Clock, connected: AcpcBot | None) -> Player:
        agent, network = self.entrant.agent, self.entrant.network
        bank = TimeBank(clock.bank, per_hand=clock.per_hand)
        said_to_forget = self.entrant.remembers is False
        if agent is None:
            bot = connected or self.acpc_bot(table)
            return GuardedPlayer(self.name, TournamentLink(bot, clock.start, said_to_forget), bank)
        if self.is_user_code:
            link = ProcessLink(agent, table, self.folder, clock.start, said_to_forget)
            return GuardedPlayer(self.name, link, bank)
        if network and self.folder not in sys.path:
            sys.path.append(self.folder)
        return seat_agent(agent, table, self.name, network)


def check_entrant(task: tuple[Located, TableConfig, Clock]) -> None:
    """Raises for a mistake in the config. A user's agent that fails by itself is only at fault."""
    located, table, clock = task
    try:
        if not located.is_user_code:
            located.seat(table, clock).close()
            return
        compile_for_bots()
        link = ProcessLink(str(located.entrant.agent), table, located.folder, clock.start)
        try:
            link.start()
        except FaultError:
            pass
        finally:
            link.stop()
    except HoldemError as error:
        raise HoldemError(f"entrant {located.name!r}: {error}") from None


def locate(name: str, entrant: Entrant, table: TableConfig, folder: Path) -> Located:
    """Finds an entrant's files, or says what is missing. Paths start from the config's `folder`."""
    files = [folder / word for word in entrant.command or ()]
    changes = {}
    try:
        for key in ("agent", "network"):
            if spec := getattr(entrant, key):
                changes[key], own = find_agent(spec, table, folder)
                files += own
        if entrant.command and not find_program(program := entrant.command[0], folder):
            raise HoldemError(f"{program!r} is no program that can be run from {folder}")
    except HoldemError as error:
        raise HoldemError(f"entrant {name!r}: {error}") from None
    imports = [(path_from(folder, f), file_digest(f)) for f in imported_files(files, folder)]
    digest = entrant_digest(entrant, files)
    return Located(name, entrant.replace(**changes), str(folder), digest, tuple(sorted(imports)))
