"""Options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from holdem_env import Agent, TableConfig

AGENT_HELP = (
    "fold, call, raise, random, equity, tag, pretrained, search, a run's folder, "
    "a saved agent, chat:MODEL, module:name or file.py:name"
)

AgentArgument = Annotated[str, typer.Argument(help=f"The agent: {AGENT_HELP}.")]
Table = Annotated[str, typer.Option(help="A preset's name or a table file.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Network = Annotated[
    str | None,
    typer.Option(help="module:name or file.py:name of your own network class, if one is used."),
]
Networks = Annotated[
    list[str] | None,
    typer.Option(
        help="module:name or file.py:name of your own network class, if one is used. Give it once "
        "for all agents, or once for each in their order, with 'none' for one that needs none."
    ),
]
Record = Annotated[
    Path | None, typer.Option(help="Write the hands to this .phhs, .log or .txt (PokerStars) file.")
]
Ray = Annotated[
    str | None,
    typer.Option(help="Run on a Ray cluster: its HOST:PORT, auto, or local to start one here."),
]
AcpcTable = Annotated[str, typer.Option(help="The game: its .game file, a preset or a table file.")]

# These name a decision, for `ask`, `chart` and `solve`.
Line = Annotated[
    str,
    typer.Option(help="The actions so far, as in 'r6 c / k r50%': f, c, k, a, or r and a size."),
]
Position = Annotated[
    str | None,
    typer.Option(
        help="BTN, SB, BB, UTG, HJ, CO...: after the line, others check or fold until its turn."
    ),
]
Board = Annotated[str, typer.Option(help="The board, if the line reaches one, as in 2c7d9h.")]
Samples = Annotated[
    int,
    typer.Option(min=1, max=10_000, help="How often a bot with act(view) is asked about a hand."),
]


def table_for_agent(
    spec: str, table: str | None, usual: str, network: str | None
) -> tuple["Agent", "TableConfig"]:
    """The agent, and the table that is asked for, or else a saved agent's own, or the usual one."""
    from holdem_agents import load_agent
    from holdem_env import TableConfig

    if table is None and os.path.exists(spec):
        agent = load_agent(spec, network=network)
        return agent, agent.table  # type: ignore[union-attr]
    return load_agent(spec, table or usual, network=network), TableConfig.load(table or usual)


def networks(given: list[str] | None) -> str | list[str | None] | None:
    """A repeated --network as Python takes it: one class for all agents, or a list."""
    each = [None if spec.strip().lower() == "none" else spec for spec in given or ["none"]]
    return each if len(each) > 1 else each[0]
