"""holdem chart"""

import contextlib
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli.options import AgentArgument, Json, Network, Table
from holdem_cli.output import print_json
from holdem_cli.study.options import Board, Line, Position, Samples


def command(
    agent: AgentArgument,
    position: Position = None,
    line: Line = "",
    board: Board = "",
    table: Table = "no-limit",
    out: Annotated[
        Path | None, typer.Option(help="Save the chart as .png, .svg or .pdf instead.")
    ] = None,
    weighted: Annotated[
        bool,
        typer.Option(
            "--weighted", help="Count each holding by how often the agent gets here with it."
        ),
    ] = False,
    samples: Samples = 1,
    network: Network = None,
    json: Json = False,
) -> None:
    """Draw the 13 x 13 starting-hand grid of an agent's actions."""
    from holdem_agents import load_agent
    from holdem_arena.reports.sheets import printable
    from holdem_cli.study.drawing import picture_format, print_chart, save_chart
    from holdem_cli.study.grid import chart_of
    from holdem_cli.study.spot import Spot
    from holdem_cli.table.film import title
    from holdem_env import TableConfig
    from holdem_env.game.lines import line_of
    from holdem_solver import agent_range

    if out is not None:
        picture_format(out)
    spot = Spot.find(TableConfig.load(table), line, position, board)
    with contextlib.redirect_stdout(sys.stderr):
        player = load_agent(agent, spot.table, network=network)
        held = agent_range(player, spot.table, line_of(spot.hand()), board) if weighted else None
        chart = chart_of(player, spot, samples, held)
    heading = f"{printable(agent)}: {title(spot.table).lower()}"
    if out is not None:
        save_chart(chart, heading, str(spot), out)
    if json:
        found = {"actions": [asdict(choice) for choice in chart.overall], "hands": chart.cells}
        ranged = {"weights": chart.weights, "range": str(held)} if weighted else {}
        print_json({"agent": agent, "table": table, **spot.facts(), **found, **ranged})
    elif out is not None:
        print(f"Saved {out}")
    else:
        print_chart(chart, f"{heading}\n{spot}")
