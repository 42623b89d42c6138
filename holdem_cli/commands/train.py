"""`holdem train`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from holdem_cli.options import Json, Network
from holdem_cli.output import print_json, progress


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
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run in --out.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the run in --out.")
    ] = False,
    network: Network = None,
    device: Annotated[str, typer.Option(help="cpu or cuda.")] = "cpu",
    threads: Annotated[int | None, typer.Option(help="[default: a core each, up to 8]")] = None,
    ray: Annotated[
        str | None, typer.Option(help="Gather rollouts on Ray: an address, or local.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train an agent by self-play, and print its win rates against the baselines."""
    from holdem_training import train

    try:
        with progress("Training") as report:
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
            )
    except KeyboardInterrupt as stop:
        print("Stopped", *stop.args, sep="; ", file=sys.stderr)
        raise typer.Exit(130) from None
    if as_json:
        figures = {key: getattr(result, key) for key in ("decisions", "seconds", "win_rates")}
        print_json({"out": str(result.folder)} | figures)
        return
    print(
        f"Trained for {result.seconds:,.0f} s on {result.decisions:,} decisions. "
        f"The agent is in {result.folder}"
    )
    if result.win_rates:
        print(f"\n{'Against':<8} {'bb/100':>9}   {'95%':<8} {'hands':>8}")
    for row in result.win_rates:
        print(
            f"{row['opponent']:<8} {row['bb_per_100']:>+9.1f}   ± {row['ci95']:<6.1f} "
            f"{row['hands']:>8,}"
        )
