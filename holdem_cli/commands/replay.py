"""holdem replay: checks hand histories against the engine, and sums up each player."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from holdem_cli.options import Json
from holdem_cli.output import print_json

if TYPE_CHECKING:
    from holdem_cli.table.summary import Summary

MOST_PLAYERS_PRINTED = 20


def _replay(files: list[Path], table: str | None, summary: "Summary") -> dict[str, Any]:
    from holdem_cli.table.hand_summary import summarise
    from holdem_env import HoldemError
    from holdem_env.histories import read_histories

    counts: Counter[str] = Counter()
    skips: Counter[str] = Counter()
    mismatches, unreadable = [], list[HoldemError]()
    for replay in read_histories(files, table, on_error=unreadable.append):
        counts[replay.status] += 1
        if replay.status == "mismatched":
            place = {"file": str(replay.path), "line": replay.line, "hand": replay.name}
            mismatches.append(place | {"action": replay.action, "reason": replay.reason})
        elif replay.status == "skipped":
            skips[replay.reason] += 1
        elif not replay.checked:
            counts["without_result"] += 1
        if replay.payoffs is not None:
            summary.add(summarise(replay))
    statuses = {status: counts[status] for status in ("matched", "mismatched", "skipped")}
    return {
        "hands": sum(statuses.values()),
        **statuses,
        "without_result": counts["without_result"],
        "mismatches": mismatches,
        "skip_reasons": dict(skips),
        "unreadable": list(dict.fromkeys(map(str, unreadable))),
    }


def _players(summary: "Summary") -> dict[str, Any]:
    players = [player._asdict() | {"net": float(player.net)} for player in summary.players()]
    return {
        "table": summary.table,
        "summed_up": summary.hands,
        "duplicates": summary.duplicates,
        "missing": {unit: float(money) for unit, money in summary.missing.items()},
        "players": players,
    }


def _print(report: dict[str, Any], summary: "Summary") -> None:
    from holdem_arena.reports.sheets import printable

    for found in report["mismatches"]:
        where = ", ".join(filter(None, [f"hand {found['hand']}", found["action"]]))
        print(printable(f"{found['file']}:{found['line']}: {where}: {found['reason']}"))
    for reason, count in report["skip_reasons"].items():
        print(printable(f"skipped {count:,}: {reason}"))
    if summary.hands:
        print("\n" * bool(report["mismatches"] or report["skip_reasons"]), end="")
        players = summary.players()
        print(summary.sheet(players[:MOST_PLAYERS_PRINTED], report["hands"]).as_text())
        if len(players) > MOST_PLAYERS_PRINTED:
            shown = f"{MOST_PLAYERS_PRINTED} of {len(players):,} players"
            print(f"These are the {shown} with the most hands. --json gives them all.")
        print()
    open_ended = report["without_result"]
    print(
        f"{report['hands']:,} hand{'s' * (report['hands'] != 1)}: {report['matched']:,} matched"
        + (f" ({open_ended:,} legal, with no result to compare)" if open_ended else "")
        + f", {report['mismatched']:,} mismatched, {report['skipped']:,} skipped"
    )


def command(
    files: Annotated[
        list[Path],
        typer.Argument(help="Files or folders of PHH, ACPC logs, PokerStars-style text, or OHH."),
    ],
    table: Annotated[
        str | None,
        typer.Option(help="The preset, table file or game file of ACPC logs that state none."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play hand histories through the engine, report those that differ, and sum up each player.

    Exits with 1 if a hand does not match, and with 2 if a file cannot be read.
    """
    from holdem_arena.reports.sheets import printable
    from holdem_cli.table.summary import Summary

    summary = Summary()
    report = _replay(files, table, summary)
    for problem in report["unreadable"]:
        print(printable(f"holdem: {problem}"), file=sys.stderr)
    if report["hands"] and as_json:
        print_json(report | _players(summary))
    elif report["hands"]:
        _print(report, summary)
    raise typer.Exit(2 if report["unreadable"] else 1 if report["mismatched"] else 0)
