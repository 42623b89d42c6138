"""Finds each entrant's files, and settles which of them it may read in its sandbox."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from holdem_agents.user_code import file_digest, is_user_code
from holdem_arena.acpc.program import find_program
from holdem_arena.sandbox.bubblewrap import installed_paths
from holdem_arena.sandbox.rights import Rights
from holdem_arena.tournament.config import Entrant, TournamentConfig
from holdem_arena.tournament.entrants import Located, path_from
from holdem_arena.tournament.imports import MAX_CODE_BYTES, find_agent, imported_files
from holdem_arena.tournament.keys import digest_of, entrant_digest
from holdem_env import HoldemError, TableConfig

MAX_OWN_FILES, MAX_OWN_BYTES = 10_000, 4 * 2**30
_SOLVER = re.compile(rb"(?i)search|holdem_solver")


class Found(NamedTuple):
    """An entrant as it was given, the same with absolute paths, and the files that it names."""

    given: Entrant
    entrant: Entrant
    files: list[Path]
    own: list[Path]  # those of the files, and its program, that exist and are not installed


def _within(path: Path, folders: Iterable[Path | str]) -> bool:
    return any(path.resolve().is_relative_to(Path(each).resolve()) for each in folders)


def find(entrant: Entrant, table: TableConfig, folder: Path) -> Found:
    """Raises HoldemError for what is missing. Paths start from the config's `folder`."""
    files, programs, changes = [folder / word for word in entrant.command or ()], [], {}
    for key in ("agent", "network"):
        if spec := getattr(entrant, key):
            changes[key], named = find_agent(spec, table, folder)
            files += named
    if entrant.command:
        if not (program := find_program(entrant.command[0], folder)):
            raise HoldemError(f"{entrant.command[0]!r} is no program that can be run from {folder}")
        programs.append(Path(program))
    granted = tuple(os.path.abspath(folder / os.path.expanduser(each)) for each in entrant.files)
    if missing := [path for path in granted if not os.path.exists(path)]:
        raise HoldemError(f"files: there is no {missing[0]}")
    own = [Path(os.path.abspath(path)) for path in (*programs, *files) if os.path.exists(path)]
    own = [
        path for path in own if not _within(path, installed_paths()) and not _within(folder, [path])
    ]
    return Found(entrant, entrant.replace(**changes, files=granted), files, own)


def is_code(entrant: Entrant) -> bool:
    """Whether we run a user's code or program for it."""
    return bool(is_user_code(entrant.agent) or entrant.network or entrant.command)


def _home_of(found: Found, shared: Iterable[Path]) -> Path | None:
    """The folder of its code or program, unless one of the `shared` paths lies in there."""
    if not (code := [path for path in found.own if path.is_file()]):
        return None
    home = code[0].parent
    if not (source := str(found.entrant.agent).rpartition(":")[0]).lower().endswith(".py"):
        while home.name in source.split(".")[1:]:  # a module's is that of its whole package
            home = home.parent
    common = Path.home(), Path(tempfile.gettempdir()), *shared
    return None if any(_within(path, [home]) for path in common) else home


def _files_in(path: Path) -> Iterator[Path]:
    """Less links, which lead nowhere new in a sandbox, and the folders that tools keep there."""
    yield from [path] * path.is_file()
    for place, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        yield from (file for name in names if not (file := Path(place, name)).is_symlink())


def _contents(paths: Iterable[Path], folder: Path) -> list[tuple[str, str | None]]:
    """The digest of each file, by its path from the config's folder."""
    found = (file for path in set(paths) for file in islice(_files_in(path), MAX_OWN_FILES + 1))
    files = set(found)
    if len(files) > MAX_OWN_FILES or sum(file.stat().st_size for file in files) > MAX_OWN_BYTES:
        raise HoldemError(
            f"an entry may have {MAX_OWN_FILES:,} files and {MAX_OWN_BYTES >> 30} GB, and its "
            "folder holds more"
        )
    return sorted((path_from(folder, file), file_digest(file)) for file in files)


class Neighbours:
    """All the entrants' files. `private` are the config's folder and the organiser's files."""

    def __init__(self, found: Mapping[str, Found], folder: Path, private: Sequence[Path]) -> None:
        self._found, self._folder, self._private = found, folder, private
        self._homes = {}
        for name, each in found.items():
            others = (path for other in found if other != name for path in found[other].own)
            self._homes[name] = _home_of(each, [folder, *private, *others])

    def _own(self, name: str) -> list[Path]:
        return [*self._found[name].own, *filter(None, [self._homes[name]])]

    def locate(self, name: str, config: TournamentConfig, chat_log: Path | None) -> Located:
        """Raises HoldemError for an entry that is too large."""
        given, entrant, files, _ = self._found[name]
        trusted = config.trusted if entrant.trusted is None else entrant.trusted
        own, folder, rights, described = self._own(name), self._folder, None, None
        if trusted or not is_code(entrant):
            imports = imported_files(files, folder)
        else:
            rivals = {path for other in self._found if other != name for path in self._own(other)}
            hidden = [path.resolve() for path in (*self._private, *rivals.difference(own))]

            def allowed(file: Path) -> bool:
                real = file.resolve()
                return real.suffix == ".py" and not any(map(real.is_relative_to, hidden))

            imports = imported_files(files, folder, allowed)
            own += [Path(os.path.abspath(file)) for file in imports]
            own += [
                file
                for path in own
                if (file := path.with_name("__init__.py")).is_file() and allowed(file)
            ]
            grants = given.files, given.internet, given.variables, vars(config.limits)
            described = _contents(own, folder), grants
            readable = (*map(str, own), *entrant.files)
            rights = Rights(
                readable, tuple(map(str, hidden)), given.internet, given.variables, config.limits
            )
        code = (file for file in (*files, *imports) if file.suffix == ".py" and is_code(entrant))
        solves = any(_SOLVER.search(_start_of(file)) for file in code)
        noted = tuple(sorted((path_from(folder, file), file_digest(file)) for file in imports))
        edition = digest_of(digest := entrant_digest(given, files), noted, described)
        return Located(name, entrant, str(folder), digest, noted, edition, rights, solves, chat_log)


def _start_of(file: Path) -> bytes:
    with contextlib.suppress(OSError), open(file, "rb") as opened:
        return opened.read(MAX_CODE_BYTES)
    return b""
