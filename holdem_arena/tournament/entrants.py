"""Seats each entrant in the way that its kind calls for."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from holdem_agents import ChatBot
from holdem_agents.user_code import is_chat, is_user_code
from holdem_arena.acpc import AcpcBot
from holdem_arena.acpc.links import TournamentLink
from holdem_arena.players.clock import Clock, TimeBank
from holdem_arena.players.faults import FaultError
from holdem_arena.players.guard import GuardedPlayer
from holdem_arena.players.host import compile_for_bots
from holdem_arena.players.player import Player
from holdem_arena.players.process import ProcessLink
from holdem_arena.players.seating import seat_agent
from holdem_arena.sandbox.launcher import Sandbox, require_sandbox
from holdem_arena.sandbox.rights import Rights
from holdem_arena.tournament.config import Entrant
from holdem_arena.workers.launcher import Launcher
from holdem_env import HoldemError, TableConfig


def path_from(folder: Path | str, file: Path | str) -> str:
    """A file's path from the config's folder if it lies there, as that folder may be moved."""
    path, bases = Path(file), (Path(folder), Path(folder).resolve())
    inside = (path.relative_to(base) for base in bases if path.is_relative_to(base))
    return next(inside, path).as_posix()


@dataclass(frozen=True)
class Located:
    """An entrant whose paths are absolute. locating.py makes these."""

    name: str
    entrant: Entrant
    folder: str  # the config's
    digest: str  # changes with its settings, and with the files that those name
    imports: tuple[tuple[str, str | None], ...]  # each file that those import, with its digest
    edition: str  # changes with all of that, with its rights, and with any file in its folder
    rights: Rights | None  # in its sandbox, if it has one
    solves: bool  # whether its code speaks of the solver, which must then be compiled for it
    chat_log: Path | None

    @property
    def is_hosted(self) -> bool:
        """Whether it is Python code that gets a process of its own."""
        agent = self.entrant.agent
        return is_user_code(agent) or bool(agent and self.rights)

    def launcher(self) -> Launcher:
        """What starts its processes in one match."""
        if self.is_hosted:
            compile_for_bots(self.solves)
        if self.rights:
            require_sandbox()
            return Sandbox(self.folder, self.rights)
        return Launcher(self.folder, keeps_output=True)

    def acpc_bot(self, table: TableConfig) -> AcpcBot:
        """The bot that deals to its command or port, not yet started."""
        return AcpcBot(table, command=self.entrant.command, port=self.entrant.port)

    def link(self, table: TableConfig, clock: Clock, launcher: Launcher) -> ProcessLink:
        """The way to one that `is_hosted`."""
        agent, network, forgets = self.entrant.agent, self.entrant.network, self.entrant.remembers
        return ProcessLink(str(agent), table, launcher, clock.start, forgets is False, network)

    def seat(
        self, table: TableConfig, clock: Clock, launcher: Launcher, connected: AcpcBot | None = None
    ) -> Player:
        """Its player: guarded, unless it is built in or saved. `connected` is its port's bot."""
        agent, network = self.entrant.agent, self.entrant.network
        bank = TimeBank(clock.bank, per_hand=clock.per_hand)
        player: Player
        if agent is None:
            (bot := connected or self.acpc_bot(table)).launcher = launcher
            link = TournamentLink(bot, clock.start, self.entrant.remembers is False)
            player = GuardedPlayer(self.name, link, bank)
        elif self.is_hosted:
            player = GuardedPlayer(self.name, self.link(table, clock, launcher), bank)
        elif is_chat(agent):
            player = seat_agent(ChatBot.named(agent, self.folder, self.chat_log), table, self.name)
        else:
            if network and self.folder not in sys.path:
                sys.path.append(self.folder)
            player = seat_agent(agent, table, self.name, network)
        player.forgets = player.forgets and not self.entrant.remembers
        return player

    def files_used(self, reported: Mapping[str, str | None]) -> dict[str, str | None]:
        """Its `imports`, and those that its process `reported`.

        From a sandbox, only files that it was granted count: its edition covers its own, and it
        must not get the same deals again by naming one that its author can change unseen.
        """
        granted = [Path(self.folder, each) for each in self.entrant.files]
        return dict(self.imports) | {
            path_from(self.folder, file): digest
            for file, digest in reported.items()
            if not self.rights or any(map(Path(file).is_relative_to, granted))
        }


class Checked(NamedTuple):
    """How an entrant's first start went, and what it printed."""

    mistake: str | None = None  # it names nothing that can play at the table
    failure: str | None = None  # its own code failed
    printed: str = ""


def check_entrant(task: tuple[Located, TableConfig, Clock]) -> Checked:
    """Loads an entrant once. Raises HoldemError only where the sandbox is missing."""
    located, table, clock = task
    launcher = located.launcher()
    if not located.is_hosted:
        try:
            located.seat(table, clock, launcher).close()
        except HoldemError as error:
            return Checked(mistake=str(error))
        return Checked()
    link, failure = located.link(table, clock, launcher), None
    try:
        link.start()
    except FaultError as fault:
        failure = f"it did not start: {fault.detail}"[:300]
    finally:
        link.stop()
    return Checked(link.refusal and link.refusal[:300], failure, launcher.printed)
