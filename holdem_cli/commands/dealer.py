"""holdem dealer: deals a match to programs that speak the ACPC protocol."""

import contextlib
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from holdem_cli import options
from holdem_cli.output import print_json, prints_to_stderr, progress

if TYPE_CHECKING:
    from holdem_arena.acpc import AcpcBot
    from holdem_env import TableConfig

_PLAYERS_HELP = (
    "One for each seat: port:N waits for a program (0 takes any free port), 'run:COMMAND' starts "
    "one with the host and port appended, and anything else is an agent. Default: port:0 for all."
)
_CLOCK_HELP = (
    "A program's time: default is a bank of 5 s with 0.5 s a hand, and acpc, the competition's, a "
    "bank of 600 s with 7 s a hand."
)


def _player(spec: str, table: "TableConfig", host: str) -> "AcpcBot | str":
    from holdem_arena.acpc import AcpcBot
    from holdem_arena.acpc.program import split_command
    from holdem_env import HoldemError

    kind, _, rest = spec.partition(":")
    try:
        if kind.lower() == "port":
            port = int(rest)
        elif kind.lower() == "run":
            words = split_command(rest)
        else:
            return spec
    except ValueError:
        raise HoldemError(f"{spec!r} is neither port:NUMBER nor run:COMMAND") from None
    if kind.lower() == "run":
        return AcpcBot(table, command=words)
    return AcpcBot(table, port=port, host=host)


def _print(report: dict[str, Any]) -> None:
    from holdem_arena.reports.sheets import Sheet, interval

    rows = [
        [
            player["name"],
            f"{player['chips']:+,}",
            "-" if player["ci95"] is None else interval(player["bb_per_100"], player["ci95"]),
            ", ".join(f"{count} {kind}" for kind, count in player["faults"].items()) or "none",
        ]
        for player in report["players"]
    ]
    header = ["Player", "Chips", "bb/100", "Faults"]
    note = "± is half a 95% interval."
    title = f"{report['hands']:,} hands of {report['table']}"
    print(Sheet(title, header, rows, note, words=(0, 3)).as_text())


def command(
    players: Annotated[list[str] | None, typer.Argument(help=_PLAYERS_HELP)] = None,
    table: options.AcpcTable = "acpc-no-limit",
    hands: Annotated[int, typer.Option(help="Hands to deal.")] = 1000,
    seed: options.Seed = 0,
    clock: Annotated[str, typer.Option(help=_CLOCK_HELP)] = "default",
    bank: Annotated[
        float | None, typer.Option(help="A program's time bank in seconds, if not the clock's.")
    ] = None,
    per_hand: Annotated[
        float | None, typer.Option(help="Seconds that a hand adds back, if not the clock's.")
    ] = None,
    wait: Annotated[float, typer.Option(min=0, help="Seconds for a program to connect.")] = 600,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    record: options.Record = None,
    network: options.Networks = None,
    as_json: options.Json = False,
) -> None:
    """Deal a match to programs that speak the ACPC protocol, and to agents of ours.

    The first line printed holds the ports that wait for a program (on stderr with --json).
    """
    from holdem_arena.acpc import AcpcBot, AcpcDealer
    from holdem_arena.match import check_hands, table_for
    from holdem_arena.recording import kept_history
    from holdem_env.histories.acpc_notation import load_acpc_table

    hands, config = check_hands(hands), load_acpc_table(table)
    specs = players or ["port:0"] * config.num_players
    config = table_for(config, len(specs))
    seated = [_player(spec, config, host) for spec in specs]
    with contextlib.ExitStack() as stack:
        with prints_to_stderr():
            dealer = AcpcDealer(
                seated,
                config,
                names=specs,
                seed=seed,
                clock=clock,
                bank=bank,
                per_hand=per_hand,
                network=options.networks(network),
            )
        stack.enter_context(dealer)
        writer = stack.enter_context(kept_history(record))
        awaited = (bot for bot in seated if isinstance(bot, AcpcBot) and not bot.command)
        if ports := [bot.listen() for bot in awaited]:
            print(*ports, file=sys.stderr if as_json else sys.stdout, flush=True)
        try:
            with progress("Dealing") as report:
                dealer.start(wait)
                for played in range(1, hands + 1):
                    hand, names = dealer.play_hand()
                    if writer:
                        writer.write(hand, names)
                    report(played, hands)
        finally:
            if dealer.payoffs:
                (print_json if as_json else _print)(dealer.report())
