"""holdem connect: seats an agent at an ACPC dealer's table."""

from typing import Annotated

import typer

from holdem_cli import options
from holdem_cli.output import print_json, prints_to_stderr


def command(
    agent: options.AgentArgument,
    host: Annotated[str, typer.Argument(help="The dealer's host.")],
    port: Annotated[int, typer.Argument(help="The port that the dealer gave this seat.")],
    table: options.AcpcTable = "acpc-no-limit",
    seed: Annotated[
        int | None, typer.Option(min=0, help="Fixes the agent's random choices.")
    ] = None,
    wait: Annotated[float, typer.Option(min=0, help="Seconds to keep trying to connect.")] = 10,
    timeout: Annotated[
        float, typer.Option(min=0, help="Seconds of silence after which to give up.")
    ] = 3600,
    network: options.Network = None,
    as_json: options.Json = False,
) -> None:
    """Play an agent at a dealer that speaks the ACPC protocol, until the dealer hangs up."""
    from holdem_arena.acpc import AcpcClient
    from holdem_env.table.naming import table_name

    with prints_to_stderr():
        client = AcpcClient(agent, table, seed, network=network)
    try:
        with prints_to_stderr():
            client.play(host, port, wait=wait, timeout=timeout)
    finally:
        hands, chips, name = len(client.payoffs), sum(client.payoffs), table_name(client.table)
        if hands and as_json:
            print_json(
                {"table": name, "hands": hands, "chips": chips, "ignored_lines": client.junk}
            )
        elif hands:
            ignored = f"; {client.junk:,} lines were ignored" if client.junk else ""
            print(f"{chips:+,} chips in {hands:,} hands of {name}{ignored}")
