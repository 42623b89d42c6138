"""holdem play"""

import math
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from holdem_cli.commands.review import USUAL_FOLDER
from holdem_cli.options import AGENT_HELP, Networks, networks
from holdem_cli.output import progress


def _show_history(
    path: Path, table: str | None, player: str | None, serve: Callable[[Any], None] | None
) -> None:
    """In the browser, or without a way to `serve` it in the terminal."""
    from holdem_arena import review_hands
    from holdem_cli.table import terminal
    from holdem_cli.table.archive import Archive
    from holdem_cli.table.history import read_replays
    from holdem_env import HoldemError

    left_out, review = list[str](), None

    def pass_over(error: HoldemError) -> None:
        left_out.append(str(error))
        print(f"holdem: {error}", file=sys.stderr)

    if serve is None:
        if player is not None:
            raise HoldemError("--review is for the browser; here, use holdem review")
        terminal.show(read_replays(path, table, pass_over))
        return
    from holdem_cli.web.viewer import history_app

    if player is not None:
        with progress("Reviewing") as report:
            review = review_hands(path, player, table, out=USUAL_FOLDER, progress=report)
    serve(history_app(Archive(read_replays(path, table, pass_over), left_out), path, review))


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
    review: Annotated[
        str | None,
        typer.Option(metavar="PLAYER", help="With --history, show what their decisions cost."),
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
    from holdem_cli.table import terminal as text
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

    if history is not None:
        if agents or players or hint or out:
            raise HoldemError("--history takes no agents, --players, --hint or --record")
        _show_history(
            history,
            table,
            review,
            None if terminal else partial(serve, port=port, open_browser=browser),
        )
        return

    if review is not None:
        raise HoldemError("--review goes with --history")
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
            serve(play_app(session), port, browser, heading, on_stop=session.close)
    print(text.standing(session))
