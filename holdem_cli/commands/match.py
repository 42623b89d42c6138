"""holdem match"""

from pathlib import Path
from typing import Annotated

import typer

from holdem_cli import options
from holdem_cli.output import print_json, progress


def command(
    agents: Annotated[list[str], typer.Argument(help=f"2 to 11 agents: {options.AGENT_HELP}.")],
    table: options.Table = "no-limit",
    hands: Annotated[int, typer.Option(help="Rounded up to whole duplicate deals.")] = 20_000,
    seed: options.Seed = 0,
    record: Annotated[
        Path | None,
        typer.Option(help="Write the hands to this .phhs, .log or .txt (PokerStars) file."),
    ] = None,
    side_lines: Annotated[
        bool, typer.Option(help="Narrow the intervals by asking policies about unplayed lines.")
    ] = True,
    network: options.Networks = None,
    as_json: options.Json = False,
) -> None:
    """Play agents against each other in duplicate, and report bb/100 with 95% intervals."""
    from holdem_arena.match import play_match
    from holdem_cli.standings import print_match

    with progress("Playing") as report:
        result = play_match(
            agents,
            table,
            hands,
            seed,
            network=options.networks(network),
            side_lines=side_lines,
            record=record,
            progress=report,
        )
    if as_json:
        print_json(result.to_dict())
    else:
        print_match(result)
