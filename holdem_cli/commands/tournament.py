"""holdem tournament"""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli import options
from holdem_cli.output import notices, print_json, progress


def _check(entry: str, config: Path | None, as_json: bool) -> None:
    from holdem_arena.reports.sheets import printable
    from holdem_arena.tournament.trial import try_entry

    standing, log = try_entry(entry, config)
    faults = ", ".join(f"{count:,} {kind}" for kind, count in standing.faults.items() if count)
    played = (
        f"{standing.hands:,} hands" if hasattr(standing, "hands") else f"{standing.games} games"
    )
    if as_json:
        print_json({"version": 1, "passed": not faults, "log": log, **asdict(standing)})
    elif faults:
        print(f"{log}{entry} had faults in {played}: {faults}.")
        print(f"The first was {printable(str(standing.first_fault))}")
    else:
        print(f"{log}{entry} played {played} against the baselines without a fault.")
    raise typer.Exit(int(bool(faults)))


def command(
    config: Annotated[
        Path | None, typer.Argument(help="A TOML file: the table, entrants and format.")
    ] = None,
    check: Annotated[
        str | None,
        typer.Option(
            metavar="ENTRY",
            help="Only try this file, folder or file.py:name in the sandbox, under the config's "
            "limits or else the usual ones. Exits with 1 if it has a fault.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The folder for reports and saved matches [default: runs/CONFIG-results]."
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(help="Matches at a time [default: one a core].")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(help="Play on the Ray cluster at this address, or 'local'.")
    ] = None,
    record: options.Record = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Play again the matches that an earlier run saved.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Run a round-robin or repeated freeze-outs. After a kill, the same command resumes."""
    from holdem_arena import run_tournament
    from holdem_cli.standings import print_tournament, print_warnings, warnings_left_to_the_result
    from holdem_env import HoldemError

    if check is not None:
        with warnings_left_to_the_result():
            _check(check, config, as_json)
    if config is None:
        raise HoldemError("give the tournament's TOML file, or --check ENTRY")
    out = out or Path("runs", f"{config.stem}-results")
    with progress("Matches") as report, notices("holdem_arena"), warnings_left_to_the_result():
        result = run_tournament(
            config, out, workers=workers, ray=ray, record=record, fresh=fresh, progress=report
        )
    if as_json:
        print_json(result.to_dict())
        print_warnings(result.warnings, beside_json=True)
    else:
        print_tournament(result)
    print(f"The report is {out / 'report.html'}, with JSON and CSV beside it.", file=sys.stderr)
