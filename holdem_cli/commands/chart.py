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

    if out is not None:
        picture_format(out)
    spot = Spot.find(TableConfig.load(table), line, position, board)
    with contextlib.redirect_stdout(sys.stderr):
        chart = chart_of(load_agent(agent, spot.table, network=network), spot, samples)
    heading = f"{printable(agent)}: {title(spot.table).lower()}"
    if out is not None:
        save_chart(chart, heading, str(spot), out)
    if json:
        found = {"actions": [asdict(choice) for choice in chart.overall], "hands": chart.cells}
        print_json({"agent": agent, "table": table, **spot.facts(), **found})
    elif out is not None:
        print(f"Saved {out}")
    else:
        print_chart(chart, f"{heading}\n{spot}")
