"""Endgame: the part of a table that makes its hands begin after the flop."""

import pkgutil
from typing import TYPE_CHECKING, Any

from holdem_env.arrays import Array
from holdem_env.errors import ConfigError
from holdem_env.settings import Settings

if TYPE_CHECKING:
    from holdem_env.table.config import TableConfig


class Endgame(Settings):
    """A table's `endgame` key: every hand starts after the same betting, on the same board.

    `Spot.endgame` makes such a table from a solver's spot.

    Attributes:
        line: The actions that are already played, from the blinds on, as in "r6 c / k k".
        board: The cards that are out by then.
        oop, ip: The ranges that hole cards are dealt from: out of position, and on the button.
        cards_to_come: Where one card is still to come, the few that it is among. By default any.
    """

    line: str
    board: str
    oop: str = "any"
    ip: str = "any"
    cards_to_come: str = ""


def check_endgame_stacks(table: "TableConfig", stacks: Array) -> None:
    """Raises if the table has an endgame, and a hand is to begin with other stacks than its own."""
    if table.endgame and (stacks != table.starting_stacks[0]).any():
        raise ConfigError("every hand of an endgame begins with the table's own stacks")


def opening_of(table: "TableConfig") -> Any:
    """The `Opening` of a table that has an endgame. An impossible one raises ConfigError."""
    # It takes a Hand to read the line, and hands are built on tables.
    return pkgutil.resolve_name("holdem_env.game.endgames:opening")(table)
