"""holdem connect: seats an agent at an ACPC dealer's table, or at Slumbot's."""

import os
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from holdem_cli import options
from holdem_cli.output import print_json, prints_to_stderr, progress


def _play_slumbot(
    agent: str, hands: int, record: Path | None, as_json: bool, **options: Any
) -> None:
    from holdem_arena.reports.sheets import interval
    from holdem_arena.slumbot import SlumbotClient

    name, password = (os.environ.get(f"SLUMBOT_{key}", "") for key in ("USERNAME", "PASSWORD"))
    record = record or Path("runs", time.strftime("slumbot-%Y%m%d-%H%M%S.phhs"))
    given = {key: value for key, value in options.items() if value is not None}
    with prints_to_stderr():
        client = SlumbotClient(agent, login=(name, password) if name else None, **given)
    try:
        with progress("Playing Slumbot") as report:
            client.play(hands, record=record, progress=report)
    finally:
        result: dict[str, Any] = client.report() | {"record": str(record)}
        if client.payoffs and as_json:
            print_json(result)
        elif client.payoffs:
            rate, half = result["bb_per_100"], result["ci95"]
            won = f"{rate:+.1f} ± ?" if half is None else interval(rate, half)
            print(f"{won} bb/100 (95%) in {result['hands']:,} hands of {result['table']}")
            lost = f" {client.lost:,} more were cut off, and do not count." if client.lost else ""
            print(f"The hands are in {record}.{lost}")


def command(
    agent: options.AgentArgument,
    host: Annotated[str | None, typer.Argument(help="The dealer's host.")] = None,
    port: Annotated[
        int | None, typer.Argument(help="The port that the dealer gave this seat.")
    ] = None,
    slumbot: Annotated[
        bool, typer.Option("--slumbot", help="Play Slumbot's web service instead.")
    ] = False,
    url: Annotated[str | None, typer.Option(help="Another address for Slumbot's API.")] = None,
    hands: Annotated[int | None, typer.Option(help="Against Slumbot. [default: 1000]")] = None,
    record: Annotated[
        Path | None,
        typer.Option(
            help="A new .phhs file for Slumbot's hands. [default: runs/slumbot-TIME.phhs]"
        ),
    ] = None,
    table: options.AcpcTable = "acpc-no-limit",
    seed: Annotated[
        int | None, typer.Option(min=0, help="Fixes the agent's random choices.")
    ] = None,
    wait: Annotated[float, typer.Option(min=0, help="Seconds to keep trying to connect.")] = 10,
    timeout: Annotated[
        float | None,
        typer.Option(
            min=0, help="Seconds of silence after which to give up. [default: 3600; Slumbot 60]"
        ),
    ] = None,
    network: options.Network = None,
    as_json: options.Json = False,
) -> None:
    """Play an agent at a dealer that speaks the ACPC protocol, or against Slumbot."""
    from holdem_arena.acpc import AcpcClient
    from holdem_env import HoldemError
    from holdem_env.table.naming import table_name

    if slumbot:
        if host is not None or table_name(table) != "acpc-no-limit":
            raise HoldemError("--slumbot plays acpc-no-limit, and takes --url in place of a host")
        given = {"url": url, "seed": seed, "timeout": timeout, "network": network}
        return _play_slumbot(agent, 1000 if hands is None else hands, record, as_json, **given)
    if host is None or port is None:
        raise HoldemError("give the dealer's host and port, or --slumbot")
    if (url, hands, record) != (None, None, None):
        raise HoldemError("--url, --hands and --record go with --slumbot")
    with prints_to_stderr():
        client = AcpcClient(agent, table, seed, network=network)
    try:
        with prints_to_stderr():
            client.play(host, port, wait=wait, timeout=3600 if timeout is None else timeout)
    finally:
        hands, chips, name = len(client.payoffs), sum(client.payoffs), table_name(client.table)
        if hands and as_json:
            print_json(
                {"table": name, "hands": hands, "chips": chips, "ignored_lines": client.junk}
            )
        elif hands:
            ignored = f"; {client.junk:,} lines were ignored" if client.junk else ""
            print(f"{chips:+,} chips in {hands:,} hands of {name}{ignored}")
