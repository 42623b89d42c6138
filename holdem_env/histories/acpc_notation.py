"""The betting and cards of an ACPC state, which logs and the protocol write alike."""

import os
import re
from collections.abc import Sequence

from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import quoted
from holdem_env.game.view import View
from holdem_env.histories.script import (
    Mismatch,
    Script,
    Step,
    StepKind,
    Unsupported,
    action_label,
    card_numbers,
)
from holdem_env.histories.seating import DECISIONS, positions, unasked_seat
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.gamefile import is_game_file, read_game

_TOKEN = re.compile(r"[rb][0-9]{0,18}|.", re.DOTALL)
_KINDS: dict[str, StepKind] = {"f": "fold", "c": "call", "k": "call", "r": "raise", "b": "raise"}


def load_acpc_table(source: TableLike) -> TableConfig:
    """Like TableConfig.load, but the positions must be our seats: in order, and none empty."""
    table = TableConfig.load(source)
    if 0 in table.starting_stacks:
        raise ConfigError("ACPC has no empty seats; give a table with a seat for each player only")
    if isinstance(source, str | os.PathLike) and os.path.isfile(source) and is_game_file(source):
        read_game(source, same_positions=True)
    return table


def _deal_holes(script: Script, holes: list[str]) -> None:
    sizes = {len(card_numbers(hole)) for hole in holes} - {0}
    if len(sizes) == 1 and sizes != {2} and all(holes):
        raise Unsupported(f"players hold {sizes.pop()} cards each, so this is not Texas hold'em")
    if len(holes) != len(script.stacks):
        raise Mismatch(f"{len(holes)} players have cards at a table of {len(script.stacks)}")
    if sizes - {2}:
        raise Mismatch("a player gets two cards")
    for seat, hole in enumerate(holes):
        script.deal_hole(seat, card_numbers(hole))


def _step(script: Script, number: int, token: str, boards: list[str]) -> Step:
    if token == "/":
        if not boards:
            raise Mismatch("the cards of this round are missing")
        cards = card_numbers(text := boards.pop(0))
        if len(cards) != (due := 1 if script.board else 3):
            raise Mismatch(f"this round deals {due} to the board, not {quoted(text)}")
        script.deal_board(cards)
        return Step("board", number, f"/{text}", amount=len(cards))
    if token[0] not in _KINDS:
        raise Mismatch("this is no action: use f, c or r")
    return Step(_KINDS[token[0]], number, token, amount=int(token[1:]) if token[1:] else None)


def parse_state(table: TableConfig, betting: str, cards: str) -> Script:
    """The hand so far, with positions as seats. Cards that are left out are unknown."""
    names = tuple(f"p{seat + 1}" for seat in range(table.num_players))
    script = Script(table, table.starting_stacks, names, whole_hand_raises=True)
    holes, *boards = cards.split("/")
    _deal_holes(script, holes.split("|"))
    tokens = _TOKEN.findall(betting.lower())
    tokens += ["/"] * (len(boards) - tokens.count("/"))  # some logs drop them after an all-in
    for number, token in enumerate(tokens, 1):
        try:
            script.steps.append(_step(script, number, token, boards))
        except HoldemError as error:
            raise Mismatch(str(error), action_label(number, token)) from None
    return script


def earlier_streets(view: View) -> int:
    """What the seat put in before this street. A raise rN counts that too."""
    by_street = [0] * 4
    for event in view.events:
        if event.seat == view.seat and event.kind in ("blind", "call"):
            by_street[event.street] += event.amount
        elif event.seat == view.seat and event.kind == "raise":
            by_street[event.street] = event.amount
    return sum(by_street[: view.street])


def betting_states(view: View) -> list[tuple[str, str]]:
    """The betting and the board at the start of the hand, and after each action."""
    states = [("", "")]
    sized = view.table.betting != "fixed_limit"
    bets: dict[int | None, int] = {}
    earlier = 0
    owed = "c" if unasked_seat(view) is not None else ""
    for event in view.events:
        betting, board = states[-1]
        if event.kind == "board":
            states[-1] = (f"{betting}{owed}/", f"{board}/{''.join(event.cards)}")
            earlier, owed = earlier + max(bets.values(), default=0), ""
            bets.clear()
        elif event.kind == "raise":
            bets[event.seat] = event.amount
            states.append((f"{betting}r{earlier + event.amount if sized else ''}", board))
        elif event.kind in DECISIONS:
            bets[event.seat] = bets.get(event.seat, 0) + event.amount
            states.append((betting + ("f" if event.kind == "fold" else "c"), board))
        elif event.kind == "blind":
            bets[event.seat] = event.amount
    return states


def hole_field(view: View, holes: Sequence[Sequence[str]]) -> str:
    """Cards by seat, written by position."""
    return "|".join("".join(holes[seat]) for seat in positions(view))
