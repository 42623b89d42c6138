"""The options with which `holdem ask` and `holdem chart` name a spot."""

from typing import Annotated

import typer

Line = Annotated[
    str,
    typer.Option(help="The actions so far, as in 'r6 c / k r50%': f, c, k, a, or r and a size."),
]
Position = Annotated[
    str | None,
    typer.Option(
        help="BTN, SB, BB, UTG, HJ, CO...: after the line, others check or fold until its turn."
    ),
]
Board = Annotated[str, typer.Option(help="The board, if the line reaches one, as in 2c7d9h.")]
Samples = Annotated[
    int,
    typer.Option(min=1, max=10_000, help="How often a bot with act(view) is asked about a hand."),
]
