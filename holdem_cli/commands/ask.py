"""holdem ask"""

from dataclasses import asdict
from typing import Annotated

import typer

from holdem_cli.options import AgentArgument, Board, Json, Line, Network, Position, Samples, Table
from holdem_cli.output import print_json, prints_to_stderr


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
    from holdem_cli.study.decision import caption, choices, facts_of, find_decision, play_of
    from holdem_cli.study.drawing import bars
    from holdem_env import Range, TableConfig
    from holdem_env.cards.notation import parse_cards, require_distinct
    from holdem_env.cards.starting_hands import read_holding
    from holdem_env.table.naming import table_name

    state = find_decision(TableConfig.load(table), line, position, board)
    holding, where = " ".join(read_holding(cards, state.board)), table_name(state.table)
    require_distinct(parse_cards(holding) + parse_cards(state.board))
    with prints_to_stderr():
        player, held = load_agent(agent, state.table, network=network), Range({holding: 1})
        answer = choices(state, play_of(player, state, held, samples), held)
    if json:
        asked = {"agent": agent, "table": where, "cards": holding}
        print_json({**asked, **facts_of(state), "actions": [asdict(choice) for choice in answer]})
    else:
        print(f"{printable(agent)} at {where} with {holding}, {caption(state)}\n{bars(answer)}")
