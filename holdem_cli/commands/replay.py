"""holdem replay: checks hand histories against the engine."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from holdem_cli.options import Json
from holdem_cli.output import print_json


def _replay(files: list[Path], table: str | None) -> dict[str, Any]:
    from holdem_env import HoldemError
    from holdem_env.histories import read_histories

    counts: Counter[str] = Counter()
    skips: Counter[str] = Counter()
    mismatches, unreadable = [], list[HoldemError]()
    for file in files:
        try:
            for replay in read_histories(file, table, on_error=unreadable.append):
                counts[replay.status] += 1
                if replay.status == "mismatched":
                    place = {"file": str(replay.path), "line": replay.line, "hand": replay.name}
                    mismatches.append(place | {"action": replay.action, "reason": replay.reason})
                elif replay.status == "skipped":
                    skips[replay.reason] += 1
                elif not replay.checked:
                    counts["without_result"] += 1
        except HoldemError as error:
            unreadable.append(error)
    statuses = {status: counts[status] for status in ("matched", "mismatched", "skipped")}
    return {
        "hands": sum(statuses.values()),
        **statuses,
        "without_result": counts["without_result"],
        "mismatches": mismatches,
        "skip_reasons": dict(skips),
        "unreadable": list(dict.fromkeys(map(str, unreadable))),
    }


def _print(report: dict[str, Any]) -> None:
    from holdem_arena.reports.sheets import printable

    for found in report["mismatches"]:
        where = ", ".join(filter(None, [f"hand {found['hand']}", found["action"]]))
        print(printable(f"{found['file']}:{found['line']}: {where}: {found['reason']}"))
    for reason, count in report["skip_reasons"].items():
        print(printable(f"skipped {count:,}: {reason}"))
    open_ended = report["without_result"]
    print(
        f"{report['hands']:,} hand{'s' * (report['hands'] != 1)}: {report['matched']:,} matched"
        + (f" ({open_ended:,} legal, with no result to compare)" if open_ended else "")
        + f", {report['mismatched']:,} mismatched, {report['skipped']:,} skipped"
    )


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="Files or folders of PHH, ACPC logs, PokerStars or GGPoker text, or OHH."
        ),
    ],
    table: Annotated[
        str | None,
        typer.Option(help="The preset, table file or game file of ACPC logs that state none."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play hand histories through the engine and report those that do not match.

    Exits with 1 if a hand does not match, and with 2 if a file cannot be read.
    """
    from holdem_arena.reports.sheets import printable

    report = _replay(files, table)
    for problem in report["unreadable"]:
        print(printable(f"holdem: {problem}"), file=sys.stderr)
    if report["hands"]:
        (print_json if as_json else _print)(report)
    raise typer.Exit(2 if report["unreadable"] else 1 if report["mismatched"] else 0)
