"""The protocol's messages, made from one player's view, so that they can hold nothing more."""

import re

from holdem_arena.acpc.connection import Junk
from holdem_env import Action, RaiseTo, TableConfig, View
from holdem_env.files import quoted
from holdem_env.histories.acpc_notation import BettingText, hole_field
from holdem_env.histories.writing import positions

VERSION = "VERSION:2.0.0"


def check_version(line: str) -> None:
    """Raises Junk unless this is the greeting of a program that speaks version 2."""
    if not re.fullmatch(r"VERSION:2\.[0-9]+\.[0-9]+", line):
        raise Junk(f"the first line must be {VERSION}, not {quoted(line)}")


def match_states(view: View, hand_number: int, betting: BettingText, first: int) -> list[str]:
    """The hand's messages from the `first` on. It has one at the deal, and one after each action.

    `betting` must have followed the view.
    """
    own = [view.hole_cards if seat == view.seat else () for seat in range(len(view.status))]
    start = f"MATCHSTATE:{positions(view).index(view.seat)}:{hand_number}"
    states = [betting.state(actions) for actions in range(first, len(betting))]
    holes = [hole_field(view, own)] * len(states)
    holes[-1] = hole_field(view, [a or b for a, b in zip(own, view.shown, strict=True)])
    return [
        f"{start}:{actions}:{cards}{board}"
        for (actions, board), cards in zip(states, holes, strict=True)
    ]


def parse_action(text: str, view: View, earlier: int) -> Action:
    """What a program answered, legal or not. A raise rN counts the chips of `earlier` streets."""
    found = re.fullmatch(r"(f)|([ck])|[rb]([0-9]{0,18})", text.lower())
    if found is None:
        raise Junk(f"{quoted(text)} is no action: use f, c, or r with the total for the hand")
    if found[3] is None:
        return int(not found[1])
    if view.table.betting == "fixed_limit":
        return RaiseTo((view.legal.raise_to or (0, 0))[0])
    if not found[3]:
        raise Junk("a raise needs its total for the hand, as in r300")
    return RaiseTo(int(found[3]) - earlier)


def action_text(action: Action, table: TableConfig, earlier: int) -> str:
    """0, 1 or a RaiseTo as the protocol writes it, after so many chips on `earlier` streets."""
    if not isinstance(action, RaiseTo):
        return "c" if action else "f"
    return "r" if table.betting == "fixed_limit" else f"r{action.amount + earlier}"
