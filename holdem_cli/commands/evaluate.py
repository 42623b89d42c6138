"""`holdem evaluate`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli.options import AgentArgument, Json, Network, table_for_agent
from holdem_cli.output import print_json, progress


def command(
    agent: AgentArgument,
    table: Annotated[
        str | None,
        typer.Option(help="A preset or a table file. [default: the agent's, or acpc-no-limit]"),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="A minute in place of ten, with wider intervals.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            help="A folder for the JSON and the page. The same command resumes from it. "
            "[default: one under runs/scorecards]"
        ),
    ] = None,
    network: Network = None,
    as_json: Json = False,
) -> None:
    """Make an agent's scorecard: win rates, exploitability, blunders and style."""
    from holdem_arena.reports.sheets import printable
    from holdem_cli.standings import print_sheets, print_warnings, warnings_left_to_the_result
    from holdem_env.table.naming import table_name
    from holdem_training import evaluate
    from holdem_training.scorecard.card import JSON_FILE, PAGE_FILE
    from holdem_training.scorecard.report import heading, sections, verdict

    with progress("Evaluating") as report, warnings_left_to_the_result():
        _, where = table_for_agent(agent, table, "acpc-no-limit", network)
        words = re.findall(r"\w+", f"{agent[-80:]} {table_name(where)[:80]} {'quick' * quick}")
        out = out or Path(
            "runs", "scorecards", "-".join(words).encode()[:200].decode(errors="ignore")
        )
        card = evaluate(agent, where, quick=quick, out=out, network=network, progress=report)
    if as_json:
        print_json(card.to_dict())
    else:
        print(printable(heading(figures := card.to_dict())), end="\n\n")
        print_sheets([sheet for sheet, _ in sections(figures)])
        print(f"\n{verdict(figures)}")
        print(printable(f"Saved {out / JSON_FILE} and {out / PAGE_FILE}"))
    print_warnings(card.warnings, beside_json=as_json)
