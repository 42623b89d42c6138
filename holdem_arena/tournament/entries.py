"""Turns a pattern such as "bots/*" into entrants. No entry's code is run for that."""

import ast
import glob
import os
import re
from pathlib import Path

from holdem_agents.loading import AGENT_FILE
from holdem_arena.players.seating import numbered_apart
from holdem_arena.reports.sheets import printable
from holdem_arena.tournament.config import MAX_ENTRANTS, Entrant, TournamentConfig
from holdem_arena.tournament.imports import parse_code
from holdem_env import ConfigError, HoldemError

_METHODS = {"act", "probabilities", "range_strategy"}
_USUAL_NAMES = "Bot", "Agent", "bot", "agent"
_SAVED = ".safetensors", ".solution"


class NoEntry(HoldemError):
    """Python code that has no agent in it, which others may thus share."""


def _agent_in(file: Path) -> str:
    """The name of a file's agent: a usual one, or else that of its one class that plays."""
    body = parse_code(file).body
    defined = {node.name for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef)}
    assigned = (each for node in body if isinstance(node, ast.Assign) for each in node.targets)
    defined |= {each.id for each in assigned if isinstance(each, ast.Name)}
    playing = [
        node.name
        for node in body
        if isinstance(node, ast.ClassDef)
        and any(getattr(each, "name", None) in _METHODS for each in node.body)
    ]
    usual = [name for name in _USUAL_NAMES if name in defined]
    if usual or len(playing) == 1:
        return (usual or playing)[0]
    if playing:
        raise HoldemError(f"{file.name} has several agents ({', '.join(playing)}); call one Bot")
    raise NoEntry(f"{file.name} has no class with act(view), and nothing called Bot")


def entry_agent(path: Path, name: str = "") -> str:
    """What follows the path of an entry, a file or a folder, to name its agent.

    `name` is that of the agent in its code, if that is known.
    """
    if path.is_dir():
        code = sorted(file for file in path.glob("[!._]*") if file.suffix.lower() == ".py")
        if len(main := [file for file in code if file.name.lower() == "bot.py"] or code) == 1:
            return f"/{main[0].name}:{name or _agent_in(main[0])}"
        if not (path / AGENT_FILE).is_file():
            raise HoldemError(f"its folder has no bot.py and no {AGENT_FILE}")
    elif path.suffix.lower() == ".py":
        return f":{name or _agent_in(path)}"
    elif path.suffix.lower() not in _SAVED:
        raise HoldemError(f"{path.name} is no Python file, folder or saved agent")
    return ""


class Entries:
    """A config's entrants, with each pattern replaced by its entries.

    Attributes:
        entrants: By name.
        from_patterns: The names of those that a pattern found.
        left_out: By name, why an entry cannot play.
        broken: The paths of those entries, which are no more a rival's to read than the others.
    """

    def __init__(self, config: TournamentConfig, folder: Path) -> None:
        self.entrants, self.from_patterns = dict[str, Entrant](), set[str]()
        self.left_out, self.broken = dict[str, str](), list[Path]()
        self._folder, self._taken = folder, list(config.names)
        for name, entrant in zip(config.names, config.entrants, strict=True):
            if entrant.is_pattern:
                self._add_all(entrant)
            else:
                self.entrants[name] = entrant

    def _add_all(self, entrant: Entrant) -> None:
        pattern, _, agent = re.split(r"(:(?=\w+$)|$)", str(entrant.agent), maxsplit=1)
        pattern = os.path.expanduser(pattern)
        *before, _ = Path(pattern.partition("*")[0] + "*").parts
        paths = sorted(glob.glob(glob.escape(pattern).replace("[*]", "*"), root_dir=self._folder))
        paths = [path for path in paths if not Path(path).parts[len(before)].startswith("_")]
        if not 0 < len(paths) <= 10 * MAX_ENTRANTS:
            raise ConfigError(
                f"{pattern} matches {len(paths):,} files or folders in {self._folder}"
            )
        for path in paths:
            stem = re.sub(r"(?i)\.(py|safetensors|solution)$", "", Path(path).parts[len(before)])
            self._taken += numbered_apart([printable(stem)[:190]], self._taken)
            name, entry = self._taken[-1], self._folder / path
            try:
                spec = os.path.join(".", path.rstrip("/")) + entry_agent(entry, agent)
            except HoldemError as error:
                self.left_out[name] = str(error)
                self.broken += [entry] * (entry.is_dir() or not isinstance(error, NoEntry))
            else:
                self.entrants[name] = entrant.replace(name=name, agent=spec)
                self.from_patterns.add(name)
