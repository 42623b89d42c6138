"""Options that several commands share."""

from typing import Annotated

import typer

AGENT_HELP = (
    "fold, call, raise, random, equity, pretrained, pretrained-v1, a run's folder, a saved agent, "
    "module:name or file.py:name"
)

AgentArgument = Annotated[str, typer.Argument(help=f"The agent: {AGENT_HELP}.")]
Table = Annotated[str, typer.Option(help="A preset's name or a table file.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Network = Annotated[
    str | None,
    typer.Option(help="module:name or file.py:name of your own network class, if one is used."),
]
