"""holdem tournament"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli import options
from holdem_cli.output import notices, print_json, progress


def command(
    config: Annotated[Path, typer.Argument(help="A TOML file: the table, entrants and format.")],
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
