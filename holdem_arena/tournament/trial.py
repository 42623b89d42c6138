"""Tries one entry under a tournament's limits, as its author would before handing it in."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from holdem_agents.user_code import is_user_code
from holdem_arena.tournament.config import Entrant, TournamentConfig
from holdem_arena.tournament.entries import entry_agent
from holdem_arena.tournament.logs import Logs
from holdem_arena.tournament.results import Standing
from holdem_arena.tournament.run import play_tournament
from holdem_env import HoldemError
from holdem_env.files import PathLike

TRIAL_HANDS, _TRIAL_GAMES = 200, 4
_NAME, _OPPONENTS = "entry", ("random", "call", "equity")


class Trial(NamedTuple):
    """How the entry did, and its log."""

    standing: Standing
    log: str


def try_entry(entry: str, config: PathLike | None = None) -> Trial:
    """Plays an entry against baselines: a file, a folder or a `file.py:name`.

    The table, clock and limits are the config's, and so are the rights of its first pattern.
    Raises HoldemError for an entry that cannot be loaded at all.
    """
    path, _, name = entry.rpartition(":") if is_user_code(entry) else (entry, "", "")
    if not os.path.exists(path):
        raise HoldemError(f"there is no file or folder {path}")
    league = (
        TournamentConfig.load(config)
        if config
        else TournamentConfig(entrants=tuple(Entrant(agent=name) for name in _OPPONENTS))
    )
    home, place = Path(config or ".").absolute().parent, Path(os.path.abspath(path))
    pattern = next((each for each in league.entrants if each.is_pattern), None)
    own: dict[str, object] = {"name": _NAME, "agent": f"{place}{entry_agent(place, name)}"}
    if pattern:  # which may grant files that only the organiser has
        files = [str(home / each) for each in pattern.files if (home / each).exists()]
        own = dict(pattern) | own | {"files": files}
    seats = (table := league.own_table(home)).num_players
    rivals = [_OPPONENTS[seat % len(_OPPONENTS)] for seat in range(max(2, seats - 1))]
    if league.format == "freeze-out":
        league = league.replace(games=_TRIAL_GAMES, prizes=[1.0])
    else:
        league = league.replace(hands=TRIAL_HANDS, budget=None)
    with tempfile.TemporaryDirectory() as out:
        league = league.replace(entrants=[own, *rivals], table=table, secret=None)
        # As if the config lay beside it: a folder is then its own, and a file is alone.
        result = play_tournament(
            league, place.parent, Path(out), [Path(config)] if config else [], workers=1
        )
        if _NAME in result.left_out:
            raise HoldemError(result.left_out[_NAME])
        log = Logs(Path(out, "logs")).path(_NAME)
        return Trial(result.players[0], log.read_text("utf-8", "replace") if log.exists() else "")
