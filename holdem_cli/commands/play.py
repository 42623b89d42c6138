"""holdem play"""

import math
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli.options import AGENT_HELP, Networks, networks


def command(
    agents: Annotated[
        list[str] | None,
        typer.Argument(help=f"Your opponents, repeated to fill the table: {AGENT_HELP}."),
    ] = None,
    table: Annotated[
        str | None, typer.Option(help="A preset's name or a table file.  [default: no-limit]")
    ] = None,
    players: Annotated[
        int | None, typer.Option(min=2, max=11, help="Seats at the table, yours counted.")
    ] = None,
    history: Annotated[
        Path | None, typer.Option(help="Step through this file or folder of hands instead.")
    ] = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here, in text.")] = False,
    hint: Annotated[
        str | None, typer.Option(help="The agent that gives hints.  [default: an opponent]")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--record", "--out", help="Save the finished hands to this new .phhs file."),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Deal the same cards each time.")] = None,
    timeout: Annotated[
        float, typer.Option(min=0.01, max=3600, help="Seconds an agent may take to act.")
    ] = 30.0,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="[default: 8642, or any that is free]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    network: Networks = None,
) -> None:
    """Play against agents, or step through a hand history, in the browser or the terminal."""
    from holdem_arena.reports.sheets import printable
    from holdem_cli.table import terminal as text
    from holdem_cli.table.history import read_replays
    from holdem_cli.table.lineup import choose_table, start_session
    from holdem_env import HoldemError
    from holdem_env.table.naming import table_name

    agents = agents or []
    if not terminal:
        if not (find_spec("starlette") and find_spec("uvicorn")):
            raise HoldemError(
                "the browser table needs the `web` extra (pip install starlette uvicorn); "
                "`holdem play --terminal` works without it"
            )
        from holdem_cli.web.app import play_app
        from holdem_cli.web.server import serve
        from holdem_cli.web.viewer import history_app

    if history is not None:
        if agents or players or hint or out:
            raise HoldemError("--history takes no agents, --players, --hint or --record")
        replays = read_replays(history, table)
        if terminal:
            text.show(replays)
        else:
            serve(history_app(replays, printable(history.name)), port, browser)
        return

    if math.isnan(timeout):
        raise HoldemError("--timeout must be a number of seconds")
    config = choose_table(table, players, len(agents))
    session = start_session(
        config, agents, hint=hint, seed=seed, timeout=timeout, network=networks(network), out=out
    )
    heading = f"Table: {table_name(config)}"
    with closing(session):
        if terminal:
            print(heading)
            text.play(session)
        else:
            serve(play_app(session), port, browser, heading)
    print(text.standing(session))
