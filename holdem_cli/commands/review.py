"""holdem review"""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from holdem_cli.options import Json
from holdem_cli.output import print_json, progress

if TYPE_CHECKING:
    from holdem_arena import Review

USUAL_FOLDER = Path("runs/reviews")
_LEAST_SHOWN = 0.005  # big blinds


def _print(review: "Review", most: int) -> None:
    from holdem_arena.reports.sheets import Sheet, interval, paragraph
    from holdem_cli.standings import print_sheets

    losses = [
        [
            street.capitalize(),
            f"{own['decisions']:,}",
            interval(own["bb_per_100"], own["ci95"], "")
            if own["ci95"] is not None
            else f"{own['bb_per_100']:,.1f}",
        ]
        for street, own in review.loss.items()
    ]
    title = (
        f"What {review.player}'s decisions cost in {review.hands:,} hand{'s' * (review.hands > 1)}"
    )
    causes = "".join(f"; {count:,} as {why}" for why, count in review.unpriced_causes.items())
    note = f"± is half a 95% interval. Not priced: all play before the flop{causes}."
    sheets = [Sheet(title, ["Street", "Priced", "Loss, bb/100"], losses, note)]
    if costly := [
        [each.hand, each.cards, each.board, each.action, each.better, f"{each.loss_bb:,.2f}"]
        for each in review.decisions[:most]
        if each.loss_bb >= _LEAST_SHOWN
    ]:
        header = ["Hand", "Cards", "Board", "Played", "Better", "Loss, bb"]
        sheets.append(Sheet("The costliest", header, costly, words=(0, 1, 2, 3, 4)))
    print_sheets(sheets)
    print("", *paragraph(" ".join(["Assumed:", *review.assumptions])), sep="\n")


def command(
    file: Annotated[Path, typer.Argument(help="A hand history, or a folder of them.")],
    player: Annotated[str, typer.Option(help="Whose decisions to price.")],
    table: Annotated[
        str | None,
        typer.Option(help="The preset, table file or game file of ACPC logs that state none."),
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="How many of the costliest to list.")] = 10,
    out: Annotated[
        Path, typer.Option(help="Keeps the solved hands, so that the same command resumes.")
    ] = USUAL_FOLDER,
    as_json: Json = False,
) -> None:
    """Price a player's decisions after the flop with the solver, and list the costliest."""
    from holdem_arena import review_hands

    with progress("Reviewing") as report:
        review = review_hands(file, player, table, out=out, progress=report)
    for problem in review.unreadable:
        print(f"holdem: {problem}", file=sys.stderr)
    if as_json:
        print_json(review.to_dict())
    else:
        _print(review, top)
        words = ["holdem", "play", "--history", str(file), "--review", review.player]
        print(f"\nTo see the hands: {shlex.join([*words, '--table', table] if table else words)}")
