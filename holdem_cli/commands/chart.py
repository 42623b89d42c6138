"""holdem chart"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli.options import AgentArgument, Board, Json, Line, Network, Position, Samples, Table
from holdem_cli.output import print_json, prints_to_stderr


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
    from holdem_arena.reports.sheets import printable, shortened
    from holdem_cli.study.decision import caption, facts_of, find_decision, play_of
    from holdem_cli.study.drawing import picture_format, print_chart, save_chart
    from holdem_cli.study.grid import Chart
    from holdem_env import Range, TableConfig
    from holdem_env.game.protocols import is_bot
    from holdem_env.table.naming import table_name
    from holdem_solver import agent_range

    if out is not None:
        picture_format(out)
    state = find_decision(TableConfig.load(table), line, position, board)
    with prints_to_stderr():
        player = load_agent(agent, state.table, network=network)
        weighted = weighted or bool(state.table.endgame and not is_bot(player))
        held = agent_range(player, state.table, state.line, board) if weighted else None
        play = play_of(player, state, held or Range(state.possible), samples)
    chart, where = Chart.of(state, play, held), table_name(state.table)
    heading = f"{printable(agent)} at {where}"
    if out is not None:
        save_chart(chart, f"{shortened(agent, 40)} at {where}", caption(state), out)
    if json:
        found = {"actions": [asdict(choice) for choice in chart.overall], "hands": chart.cells}
        ranged = {"weights": chart.weights, "range": str(held)} if weighted else {}
        print_json({"agent": agent, "table": where, **facts_of(state), **found, **ranged})
    elif out is not None:
        print(f"Saved {out}: {heading}")
    else:
        print_chart(chart, f"{heading}\n{caption(state)}")
