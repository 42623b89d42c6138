"""The decision that a betting line, a position and a board lead to, and what to call it."""

import re

from holdem_env import Hand, HoldemError, PublicState, TableConfig
from holdem_env.game.lines import read_line
from holdem_env.game.words import position_names, verb

MOST_LINE = 2_000  # characters, as a bot's chart shows it the line once for every holding
_ALIASES = {"BUTTON": "BTN", "BU": "BTN", "SMALLBLIND": "SB", "BIGBLIND": "BB", "CUTOFF": "CO"}


def _pass_to(hand: Hand, position: str) -> None:
    """Those who come before the position check or fold."""
    names = position_names(hand.status, hand.button)
    taken = list(filter(None, names))
    name = re.sub(r"[\s_-]", "", position).upper()
    name = _ALIASES.get(name, name)
    name = {("SB", 2): "BTN", ("LJ", 6): "UTG", ("MP", 6): "HJ"}.get((name, len(taken)), name)
    if name not in taken:
        raise HoldemError(f"{position!r} is no position at this table: use {', '.join(taken)}")
    street = hand.street
    while hand.actor is not None and hand.street == street:
        if names[hand.actor] == name:
            return
        hand.check_or_fold()
    raise HoldemError(
        f"{name} gets no turn if the others check or fold; give the actions before it with --line"
    )


def find_decision(
    table: TableConfig, line: str = "", position: str | None = None, board: str = ""
) -> PublicState:
    """With a `position`, it is that player's next turn after the line."""
    if len(line) > MOST_LINE:
        raise HoldemError(f"a line has at most {MOST_LINE:,} characters")
    for action in read_line(hand := Hand(table, 0), line):
        hand.step(action)
    if position is not None and not hand.done:
        _pass_to(hand, position)
    return PublicState(hand, board)


def facts_of(state: PublicState) -> dict[str, str | int]:
    """The decision as the commands' JSON has it."""
    names, events, told = position_names(state.status, state.button), state.events(), []
    for index, event in enumerate(events):
        if event.kind == "board":
            told.append("/")
        elif event.seat is not None and event.kind not in ("ante", "blind"):
            size = f" {event.amount}" if event.kind == "raise" else ""
            told.append(f"{names[event.seat]} {verb(event, events[:index])}{size},")
    return {
        "position": names[state.actor],
        "line": " ".join(told).replace(", /", " /").rstrip(",/ "),
        "board": " ".join(state.board),
        "pot": state.pot,
    }


def caption(state: PublicState) -> str:
    """The same in a line of text."""
    facts = facts_of(state)
    after = f"after {facts['line']}" if facts["line"] else "first to act"
    board = f"; board {facts['board']}" if state.board else ""
    return f"{facts['position']} {after}{board}; pot {state.pot:,}"
