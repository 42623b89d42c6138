"""Turns the agents named on the command line into a session."""

import os
from collections.abc import Sequence
from pathlib import Path

from holdem_agents import load_agent
from holdem_agents.loading import is_user_code
from holdem_agents.shipped import shipped_agent
from holdem_arena.reports.sheets import printable
from holdem_cli.table.opponent import Opponent
from holdem_cli.table.session import Session
from holdem_env import HoldemError, TableConfig
from holdem_env.files import write_atomically
from holdem_env.game.agents import is_policy
from holdem_env.limits import MAX_PLAYERS

_LONGEST_NAME = 40


def choose_table(table: str | None, players: int | None, agents: int) -> TableConfig:
    """Without a table, no limit with a seat for each agent."""
    if agents >= MAX_PLAYERS:
        raise HoldemError(f"a table seats you and at most {MAX_PLAYERS - 1} agents, not {agents}")
    if table is None and players is None:
        players = max(2, agents + 1)
    changes = {} if players is None else {"num_players": players}
    config = TableConfig.load("no-limit" if table is None else table, **changes)
    if agents >= config.num_players:
        raise HoldemError(
            f"you and {agents} agents do not fit a table of {config.num_players}; "
            f"name fewer or add --players {agents + 1}"
        )
    return config


def _default_agent(table: TableConfig) -> str:
    try:
        return "pretrained" if shipped_agent(table).exists() else "equity"
    except HoldemError:
        return "equity"


def _names(specs: Sequence[str]) -> list[str]:
    """Short names for the seats, numbered where two are alike."""
    short = [
        spec.rpartition(":")[2] if is_user_code(spec) else Path(spec).resolve().name
        for spec in specs
    ]
    short = [printable(name.removesuffix(".safetensors"))[:_LONGEST_NAME] for name in short]
    return [
        f"{name} #{seat}" if ["You", *short].count(name) > 1 else name
        for seat, name in enumerate(short, start=1)
    ]


def _check_files(agents: Sequence[str], out: Path | None) -> None:
    for spec in agents:
        if Path(spec).suffix.lower() in (".phh", ".phhs", ".log"):
            raise HoldemError(f"to step through a hand history, write --history {spec}")
    if out is None:
        return
    if out.suffix.lower() != ".phhs":
        raise HoldemError(f"--out must be a .phhs file, not {out}")
    if os.path.lexists(out):
        raise HoldemError(f"{out} exists already; give --out a new name")
    write_atomically(out, "")  # now, to learn that it cannot be written before any hand is played
    out.unlink()


def start_session(
    table: TableConfig,
    agents: Sequence[str],
    *,
    hint: str | None = None,
    seed: int | None = None,
    timeout: float = 30.0,
    network: str | None = None,
    out: Path | None = None,
) -> Session:
    """The agents take the seats after the person's, repeating until the table is full."""
    _check_files(agents, out)
    default = _default_agent(table)
    if not agents and default != "pretrained":
        print("No shipped agent fits this table, so you play the `equity` baseline.")
    specs = [(agents or [default])[at % max(1, len(agents))] for at in range(table.num_players - 1)]

    def seat(name: str, spec: str) -> Opponent:
        return Opponent(name, load_agent(spec, table, network=network), timeout)

    opponents = [seat(name, spec) for name, spec in zip(_names(specs), specs, strict=True)]
    # A bot can remember what it is shown, so one at the table never gives the hint unasked.
    policies = (spec for spec, each in zip(specs, opponents, strict=True) if is_policy(each.agent))
    hint = next(policies, default) if hint is None else hint
    return Session(table, opponents, seat(_names([hint])[0], hint), seed, out)
