"""Reads the actions of a PHH hand, such as "p1 cbr 300", and adds them to its script."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from holdem_env.engine.state import NOBODY, UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.histories.amounts import Money, parse_money
from holdem_env.histories.script import Mismatch, Script, Step, StepKind, action_label, card_numbers
from holdem_env.limits import MAX_PLAYERS

SEATS = {f"p{seat + 1}": seat for seat in range(MAX_PLAYERS)}
_SHORT_HAND = 1000  # characters of actions, up to which they are remembered


class Said(NamedTuple):
    """What one action says by itself. One that cannot be read has a `fault`."""

    kind: StepKind | Literal["hole", "comment", "fault"]
    player: str = ""
    cards: tuple[int, ...] | None = None
    amount: Money | None = None
    fault: str = ""


def _said(words: list[str]) -> Said:
    match words:
        case []:
            return Said("comment")
        case [player, "f" | "cc" as verb]:
            return Said("fold" if verb == "f" else "call", player)
        case ["d", "dh", player, *cards] if cards:
            return Said("hole", player, card_numbers("".join(cards)))
        case [player, "cbr", *total] if len(total) < 2:
            amount = parse_money(total[0], "the amount") if total else None
            return Said("raise", player, amount=amount)
        case ["d", "db", *cards] if cards:
            return Said("board", cards=card_numbers("".join(cards)))
        case [player, "sm"]:
            return Said("muck", player)
        case [player, "sm", "-"]:
            return Said("show", player)
        case [player, "sm", *cards]:
            return Said("show", player, card_numbers("".join(cards)))
    raise Mismatch("this is no action of Texas hold'em")


def _read(text: str) -> Said:
    try:
        return _said(text.partition("#")[0].lower().split())
    except HoldemError as error:
        return Said("fault", fault=str(error))


_remembered = lru_cache(maxsize=32768)(_read)


def read_actions(texts: Any) -> list[Said]:
    """A fault is kept until `add_actions` gets there, so that the play before it can be shown."""
    if not isinstance(texts, list) or not set(map(type, texts)) <= {str}:
        raise Mismatch("actions must be a list of strings")
    return list(map(_remembered if sum(map(len, texts)) < _SHORT_HAND else _read, texts))


def first_actor(actions: list[Said]) -> int | None:
    for action in actions:
        if action.kind in ("fold", "call", "raise"):
            return SEATS.get(action.player)
    return None


def _show(script: Script, seat: int, cards: tuple[int, ...] | None) -> None:
    """A player's last word counts: some files have an all-in player show ???? and then cards."""
    script.unshown &= ~(1 << seat)
    if cards is not None:
        script.reveal(seat, cards)
        script.unshown |= (UNKNOWN in cards or len(cards) < 2) << seat


def _deal_board(script: Script, cards: tuple[int, ...], number: int, text: str) -> Step:
    if len(script.board) == 5:
        script.deal_again(cards)
        return Step("rerun", number, text)
    script.deal_board(cards)
    return Step("board", number, text, None, len(cards))


def add_actions(script: Script, texts: list[str], actions: list[Said], scale: int) -> None:
    """Adds each in turn, with `scale` chips to a unit of the file's money."""
    steps, players = script.steps, len(script.stacks)
    for number, (kind, player, cards, amount, fault) in enumerate(actions, 1):
        text, seat = texts[number - 1], SEATS.get(player, MAX_PLAYERS) if player else NOBODY
        try:
            if seat >= players:
                raise Mismatch(f"{quoted(player)} is not one of the players p1 to p{players}")
            if kind == "hole":
                if steps:
                    raise Mismatch("hole cards are dealt before any other action")
                script.deal_hole(seat, cards or ())
            elif kind == "board":
                steps.append(_deal_board(script, cards or (), number, text))
            elif kind == "fault":
                raise Mismatch(fault)
            elif kind != "comment":
                if kind == "muck":
                    script.mucks |= 1 << seat
                elif kind == "show":
                    _show(script, seat, cards)
                chips = None if amount is None else int(amount * scale)
                steps.append(Step(kind, number, text, seat, chips))
        except HoldemError as error:
            raise Mismatch(str(error), action_label(number, text)) from None
