"""Turns the agents named on the command line into a session."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from holdem_agents import load_agent
from holdem_agents.loading import is_user_code, shared_agent
from holdem_arena.players.host import compile_for_bots
from holdem_arena.players.interactive import InteractiveLink
from holdem_arena.players.seating import NetworkLike, Networks, network_of_each, numbered_apart
from holdem_arena.reports.sheets import printable
from holdem_cli.table.opponent import Opponent
from holdem_cli.table.session import PERSON_NAME, Session
from holdem_env import HoldemError, TableConfig
from holdem_env.files import require_writable
from holdem_env.histories.formats import SUFFIXES
from holdem_env.limits import MAX_PLAYERS
from holdem_env.table.keys import TableKeys

_LONGEST_NAME = 40
_SECONDS_TO_LOAD = 120.0  # for a user's own code, unless it has longer for each action


def choose_table(table: str | None, players: int | None, agents: int) -> TableConfig:
    """Without a table, no limit with a seat for each agent."""
    if agents >= MAX_PLAYERS:
        raise HoldemError(f"a table seats you and at most {MAX_PLAYERS - 1} agents, not {agents}")
    if table is None and players is None:
        players = max(2, agents + 1)
    changes: TableKeys = {} if players is None else {"num_players": players}
    config = TableConfig.load("no-limit" if table is None else table, **changes)
    if 0 in config.starting_stacks:
        raise HoldemError("you and the agents fill every seat; give the table no stack of 0")
    if agents >= config.num_players:
        raise HoldemError(
            f"you and {agents} agents do not fit a table of {config.num_players}; "
            f"name fewer or add --players {agents + 1}"
        )
    return config


def _default_agent(table: TableConfig) -> str:
    """The strongest that fits the table."""
    for name in ("search", "pretrained"):
        with contextlib.suppress(HoldemError):
            shared_agent(name, table)
            return name
    return "equity"


def _names(specs: Sequence[str]) -> list[str]:
    """Short names for the seats, numbered where two are alike."""
    short = [
        spec.rpartition(":")[2] if is_user_code(spec) else Path(spec).resolve().name
        for spec in specs
    ]
    short = [printable(name.removesuffix(".safetensors"))[:_LONGEST_NAME] for name in short]
    return numbered_apart(short, taken=[PERSON_NAME])


def _check_files(agents: Sequence[str], out: Path | None) -> None:
    for spec in agents:
        if Path(spec).suffix.lower() in SUFFIXES:
            raise HoldemError(f"to step through a hand history, write --history {spec}")
    if out is None:
        return
    if out.suffix.lower() != ".phhs":
        raise HoldemError(f"--record must be a .phhs file, not {out}")
    if os.path.lexists(out):
        raise HoldemError(f"{out} exists already; give --record a new name")
    require_writable(out)


def start_session(
    table: TableConfig,
    agents: Sequence[str],
    *,
    hint: str | None = None,
    seed: int | None = None,
    timeout: float = 30.0,
    network: Networks = None,
    out: Path | None = None,
) -> Session:
    """The agents take the seats after the person's, repeating until the table is full.

    A list for `network` has an entry for each of the `agents`, and then one for `hint` if given.
    """
    _check_files(agents, out)
    default = _default_agent(table)
    if not agents and default == "equity":
        print("No shipped agent fits this table, so you play the `equity` baseline.")
    named = [*agents] if hint is None else [*agents, hint]
    specs = list(zip(named, network_of_each(network, len(named)), strict=True))
    seated = [
        specs[seat % len(agents)] if agents else (default, None)
        for seat in range(table.num_players - 1)
    ]

    def load(name: str, spec: str, own: NetworkLike | None) -> Opponent:
        if not is_user_code(spec):
            return Opponent(name, load_agent(spec, table, network=own), timeout)
        compile_for_bots()
        return Opponent(name, InteractiveLink(spec, table, max(timeout, _SECONDS_TO_LOAD)), timeout)

    names = _names([spec for spec, _ in seated])
    opponents = [load(name, *each) for name, each in zip(names, seated, strict=True)]
    # A bot can remember what it is shown, so one at the table never gives the hint unasked.
    policies = (each for each, at in zip(seated, opponents, strict=True) if at.is_policy)
    spec, own = next(policies, (default, None)) if hint is None else specs[-1]
    return Session(table, opponents, load(_names([spec])[0], spec, own), seed, out)
