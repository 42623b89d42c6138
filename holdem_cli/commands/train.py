"""`holdem train`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from holdem_cli.options import Json, Network
from holdem_cli.output import notices, print_json, progress


def _setting(text: str) -> tuple[str, Any]:
    """A key and its value as TOML writes it. Words need no quotes, and take any letter case."""
    from holdem_env import HoldemError
    from holdem_env.files import parse_toml, quoted

    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise HoldemError(f"--set takes KEY=VALUE, as in seed=1, not {quoted(text)}")
    if value.lower() in ("true", "false"):
        return key, value.lower() == "true"
    try:
        (parsed,) = parse_toml(f"value = {value}").values()
    except ValueError:
        if value[0] in "[{":
            raise HoldemError(
                f"--set {key}: {quoted(value)} is not valid TOML; inside brackets, put words in "
                "quotes, as in '[\"min\", 0.5]'"
            ) from None
        return key, value
    return key, parsed


def command(
    config: Annotated[
        str | None, typer.Argument(help="A TOML file, or a shipped config such as demo.")
    ] = None,
    table: Annotated[str | None, typer.Option(help="A preset's name or a table file.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="The run's folder. [default: a new one under runs/]")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="How long to train. [default: the config's, or 2]")
    ] = None,
    decisions: Annotated[
        int | None, typer.Option(help="Stop after this many decisions, which repeats exactly.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="[default: the config's, or 0]")] = None,
    opponent: Annotated[
        list[str] | None,
        typer.Option(help="Train against this fixed agent and not in self-play. Repeatable."),
    ] = None,
    init: Annotated[
        str | None, typer.Option(help="Start from this saved agent, run or pretrained.")
    ] = None,
    imitate: Annotated[
        list[Path] | None,
        typer.Option(help="First clone the play in this file or folder of hands. Repeatable."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="Change any setting, as in self_play.entropy=0.02. Repeatable.",
        ),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run in --out.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the run in --out.")
    ] = False,
    network: Network = None,
    device: Annotated[str, typer.Option(help="cpu or cuda.")] = "cpu",
    threads: Annotated[int | None, typer.Option(help="[default: a core each, up to 8]")] = None,
    ray: Annotated[
        str | None, typer.Option(help="Train the shards on Ray: an address, or local.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train an agent, by default in self-play, and print its win rates against the baselines."""
    from holdem_arena.reports.sheets import Sheet, interval, printable
    from holdem_env.table.naming import table_name
    from holdem_training import train

    overrides = dict(map(_setting, settings or ()))
    try:
        with progress("Training") as report, notices("holdem_training"):
            result = train(
                config,
                out,
                resume=resume,
                overwrite=overwrite,
                network=network,
                device=device,
                threads=threads,
                ray=ray,
                progress=report,
                table=table,
                minutes=minutes,
                decisions=decisions,
                seed=seed,
                opponents=opponent or None,
                init=init,
                imitate=imitate or None,
                overrides=overrides,
            )
    except KeyboardInterrupt as stop:
        print("Stopped", *stop.args, sep="; ", file=sys.stderr)
        raise typer.Exit(130) from None
    table = table_name(result.agent.table)
    if as_json:
        keys = "decisions", "seconds", "win_rates", "exploitability"
        figures = {key: getattr(result, key) for key in keys}
        print_json({"out": str(result.folder), "table": table} | figures)
        return
    told = f"Trained for {result.seconds:,.0f} s on {result.decisions:,} decisions at {table}."
    print(told, printable(f"The agent is in {result.folder}"))
    if result.exploitability is not None:
        print(f"The exact best response wins {result.exploitability:,.2f} mbb a hand from it.")
    if rows := [
        [row["opponent"], interval(row["bb_per_100"], row["ci95"]), f"{row['hands']:,}"]
        for row in result.win_rates
    ]:
        note = "bb/100 is the big blinds won in 100 hands, and ± is half its 95% interval."
        print(Sheet("", ["Against", "bb/100", "Hands"], rows, note).as_text())
    if rows := [
        [row["opponent"], interval(row["mean_prize"], row["prize_ci95"], ""), f"{row['games']:,}"]
        for row in result.win_rates
        if "mean_prize" in row
    ]:
        note = "The opponent has all the other seats."
        print(Sheet("", ["Against", "Mean prize", "Games"], rows, note).as_text())
