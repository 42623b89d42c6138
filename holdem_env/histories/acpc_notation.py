"""The betting and cards of an ACPC state, which logs and the protocol write alike."""

import os
import re
from collections.abc import Sequence
from typing import Self

from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import quoted
from holdem_env.game.events import DECISIONS
from holdem_env.game.view import Event, View
from holdem_env.histories.script import (
    Mismatch,
    Script,
    Step,
    StepKind,
    Unsupported,
    action_label,
    card_numbers,
    salvaging,
)
from holdem_env.histories.writing import positions, unasked_seat
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.gamefile import is_game_file, read_game

_TOKEN = re.compile(r"[rb][0-9]{0,18}|.", re.DOTALL)
_KINDS: dict[str, StepKind] = {"f": "fold", "c": "call", "k": "call", "r": "raise", "b": "raise"}


def load_acpc_table(source: TableLike) -> TableConfig:
    """Like TableConfig.load, but the positions must be our seats: in order, and none empty."""
    table = TableConfig.load(source)
    if 0 in table.starting_stacks:
        raise ConfigError("ACPC has no empty seats; give a table with a seat for each player only")
    if table.endgame:
        raise ConfigError("ACPC hands begin with the blinds, so give a table without an endgame")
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


def parse_state(
    table: TableConfig, betting: str, cards: str, players: Sequence[str] = ()
) -> Script:
    """The hand so far, with positions as seats. Cards that are left out are unknown.

    The seats are called p1 onward, unless `players` has a name for each.
    """
    names = tuple(players if len(players) == table.num_players else [""] * table.num_players)
    script = Script(table, table.starting_stacks, names, whole_hand_raises=True, acpc_dealer=True)
    holes, *boards = cards.split("/")
    _deal_holes(script, holes.split("|"))
    dropped = len(boards) - betting.count("/")  # some logs drop them after an all-in
    with salvaging(lambda: script):
        add_betting(script, betting + "/" * dropped, boards)
    return script


def add_betting(script: Script, betting: str, boards: Sequence[str] = ()) -> None:
    """Adds further actions to a script. `boards` has the cards for each / among them."""
    boards = list(boards)
    for number, token in enumerate(_TOKEN.findall(betting.lower()), len(script.steps) + 1):
        try:
            script.steps.append(_step(script, number, token, boards))
        except HoldemError as error:
            raise Mismatch(str(error), action_label(number, token)) from None


class BettingText:
    """Writes the betting and the board of the hand that it is shown, each action only once.

    Attributes:
        earlier: What a player with chips put in before this street. A raise rN counts that too.
    """

    def __init__(self) -> None:
        self._begin()

    def _begin(self) -> None:
        self.earlier = 0
        self._events: tuple[Event, ...] = ()
        self._bets: dict[int | None, int] = {}
        self._words = [""]  # for the deal and for each action, with any / that follows it
        self._boards = [""]

    def __len__(self) -> int:
        """The number of states: the deal's, and one after each action."""
        return len(self._words)

    def follow(self, view: View) -> Self:
        """Catches up with the view, from the deal if it does not continue the last one."""
        if view.events[: len(self._events)] != self._events:
            self._begin()
        sized, bets = view.table.betting != "fixed_limit", self._bets
        owed = "c" if unasked_seat(view) is not None else ""
        for event in view.events[len(self._events) :]:
            if event.kind == "board":
                self._words[-1] += f"{owed}/"
                self._boards[-1] += f"/{''.join(event.cards)}"
                self.earlier, owed = self.earlier + max(bets.values(), default=0), ""
                bets.clear()
            elif event.kind == "raise":
                bets[event.seat] = event.amount
                self._add(f"r{self.earlier + event.amount if sized else ''}")
            elif event.kind in DECISIONS:
                bets[event.seat] = bets.get(event.seat, 0) + event.amount
                self._add("f" if event.kind == "fold" else "c")
            elif event.kind == "blind":
                bets[event.seat] = event.amount
        self._events = view.events
        return self

    def _add(self, word: str) -> None:
        self._words.append(word)
        self._boards.append(self._boards[-1])

    def state(self, actions: int) -> tuple[str, str]:
        """The betting and the board after so many actions."""
        return "".join(self._words[: actions + 1]), self._boards[actions]


def hole_field(view: View, holes: Sequence[Sequence[str]]) -> str:
    """Cards by seat, written by position."""
    return "|".join("".join(holes[seat]) for seat in positions(view))
