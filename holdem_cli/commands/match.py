"""holdem match"""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli import options
from holdem_cli.output import print_json, progress, until_stopped


class OnFault(StrEnum):
    RAISE = "raise"
    CHECK_FOLD = "check_fold"


def command(
    agents: Annotated[list[str], typer.Argument(help=f"2 to 11 agents: {options.AGENT_HELP}.")],
    table: options.Table = "no-limit",
    hands: Annotated[int, typer.Option(help="Rounded up to whole duplicate deals.")] = 20_000,
    seed: options.Seed = 0,
    record: options.Record = None,
    side_lines: Annotated[
        bool, typer.Option(help="Narrow the intervals by asking policies about unplayed lines.")
    ] = True,
    fresh_deals: Annotated[
        bool,
        typer.Option("--fresh-deals", help="Repeat no deal, for agents that may remember cards."),
    ] = False,
    at_once: Annotated[
        int | None,
        typer.Option(help="Hands to keep going at once, for slow bots. [default: 1; for chat 16]"),
    ] = None,
    on_fault: Annotated[
        OnFault,
        typer.Option(
            case_sensitive=False,
            help="At an agent's exception or illegal action, raise stops the match. check_fold "
            "counts a fault, checks or folds for the agent, and plays on.",
        ),
    ] = OnFault.RAISE,
    out: Annotated[
        Path | None,
        typer.Option(help="Keep finished parts in this folder, so that the same command resumes."),
    ] = None,
    ray: options.Ray = None,
    network: options.Networks = None,
    as_json: options.Json = False,
) -> None:
    """Play agents against each other in duplicate, and report bb/100 with 95% intervals."""
    from holdem_arena import play_match
    from holdem_cli.standings import print_match, print_warnings, warnings_left_to_the_result

    with progress("Playing") as report, warnings_left_to_the_result():
        play = partial(
            play_match,
            agents,
            table,
            hands,
            seed,
            network=options.networks(network),
            side_lines=side_lines,
            fresh_deals=fresh_deals,
            at_once=at_once,
            on_fault=on_fault.value,
            record=record,
            out=out,
            ray=ray,
            progress=report,
        )
        result, stopped = until_stopped(play)
    if as_json:
        print_json(result.to_dict())
        print_warnings(result.warnings, beside_json=True)
    else:
        print_match(result)
    if stopped:
        raise stopped
