"""`holdem compare`."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli.options import Json
from holdem_cli.output import print_json


class Axis(StrEnum):
    DECISIONS = "decisions"
    SECONDS = "seconds"


def command(
    runs: Annotated[list[Path], typer.Argument(help="The folders of training runs.")],
    out: Annotated[
        Path, typer.Option(help="The name of the picture and the CSV file, less .png and .csv.")
    ] = Path("runs", "comparison"),
    by: Annotated[
        Axis, typer.Option(case_sensitive=False, help="What the runs are set side by side at.")
    ] = Axis.DECISIONS,
    as_json: Json = False,
) -> None:
    """Overlay training runs, with the mean and interval over those that differ only in seed."""
    from holdem_arena.reports.sheets import Sheet, interval, printable
    from holdem_training.run.compare import compare_runs, write_comparison

    groups = compare_runs(runs, by.value)
    picture, numbers = write_comparison(groups, out, by.value)
    tables = list(dict.fromkeys(group.table for group in groups))
    if as_json:
        about = {"version": 1, "table": tables[0] if len(tables) == 1 else None}
        files = {"picture": str(picture), "csv": str(numbers)}
        print_json(about | {"groups": [asdict(group) for group in groups]} | files)
        return
    header = ["Runs", "Against", "bb/100", "Seeds", "Hands", by.capitalize()]
    note = "± is half a 95% interval over seeds. For one seed it covers only the luck of the deals."
    for table in tables:
        rows = [
            [
                group.label,
                row["opponent"],
                interval(row["bb_per_100"], row["ci95"]),
                *(f"{row[key]:,.0f}" for key in ("seeds", "hands", by)),
            ]
            for group in groups
            if group.table == table
            for row in {row["opponent"]: row for row in group.rows}.values()
        ]
        print(Sheet(f"The last evaluation, at {table}", header, rows, note, (0, 1)).as_text())
        if rows := [
            [group.label, interval(row["mbb_per_hand"], row["ci95"], ""), str(row["seeds"])]
            for group in groups
            if group.table == table
            for row in group.exploitability[-1:]
        ]:
            columns = ["Runs", "mbb a hand", "Seeds"]
            print(Sheet("Exact exploitability there", columns, rows, "").as_text())
    print(printable(f"Saved {picture} and {numbers}"))
