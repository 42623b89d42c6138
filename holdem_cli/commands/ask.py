"""holdem ask"""

import contextlib
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from holdem_cli.options import AgentArgument, Json, Network, Table
from holdem_cli.output import print_json
from holdem_cli.study.options import Board, Line, Position, Samples


def command(
    agent: AgentArgument,
    cards: Annotated[str, typer.Option(help="The agent's cards, as in AsKd, AKo or QQ.")],
    line: Line = "",
    board: Board = "",
    position: Position = None,
    table: Table = "no-limit",
    samples: Samples = 100,
    network: Network = None,
    json: Json = False,
) -> None:
    """Print how an agent plays given cards after a betting line."""
    from holdem_agents import load_agent
    from holdem_arena.reports.sheets import printable
    from holdem_cli.study.drawing import bars
    from holdem_cli.study.spot import Spot
    from holdem_cli.study.strategy import choices
    from holdem_env import TableConfig
    from holdem_env.cards.starting_hands import read_holding

    spot = Spot.find(TableConfig.load(table), line, position, board)
    holding = read_holding(cards, spot.board)
    hand = spot.hand(holding)
    with contextlib.redirect_stdout(sys.stderr):
        answer = choices(load_agent(agent, spot.table, network=network), [hand], samples)[0]
    if json:
        asked = {"agent": agent, "table": table, "cards": " ".join(holding)}
        print_json({**asked, **spot.facts(), "actions": [asdict(choice) for choice in answer]})
    else:
        print(f"{printable(agent)} with {' '.join(holding)}, {spot}\n{bars(answer)}")
