"""Spot: the decision that a betting line, a position and a board lead to."""

import re
from dataclasses import dataclass
from decimal import Decimal

from holdem_env import Hand, HoldemError, IllegalAction, RaiseTo, TableConfig
from holdem_env.cards.notation import Cards, card_names, parse_cards
from holdem_env.game.actions import Action
from holdem_env.game.view import STREET_NAMES
from holdem_env.game.words import position_names, verb
from holdem_env.table.sizes import RaiseSize

MOST_LINE = 2_000  # characters

_TOKEN = re.compile(
    r"""[\s,;-]*(?:
        (?P<street>/)
      | (?P<fold>folds?|f)
      | (?P<check>checks?|k|x)
      | (?P<call>calls?|limps?|c)
      | (?P<most>all[\s_-]?in|jam|shove|a)
      | (?P<raise>raises?|bets?|r|b)\s*(?:to\s*)?
        (?:(?P<word>min|max|pot)
          |(?P<number>\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18}(?:\.\d{1,9})?(?!\d))
           \s*(?P<unit>bb|%)?)?
    )[\s,;-]*""",
    re.VERBOSE,
)
_WORDS: dict[str, RaiseSize] = {"min": "min", "max": "max", "pot": 1.0}
_HOW = "write f, c, k, a, or r with a size as in r6, r2.5bb, r50% or 'raise pot'"
_ALIASES = {"BUTTON": "BTN", "BU": "BTN", "SMALLBLIND": "SB", "BIGBLIND": "BB", "CUTOFF": "CO"}


def _sized(hand: Hand, size: RaiseSize) -> Action:
    if (action := hand.legal_actions([size]).get(2)) is None:
        raise IllegalAction(f"no such raise is legal. Legal now: {hand.legal}")
    return action


def _raise(hand: Hand, token: re.Match[str]) -> Action:
    if token["word"]:
        return _sized(hand, _WORDS[token["word"]])
    if not token["number"]:
        if hand.legal.raise_to and len(set(hand.legal.raise_to)) > 1:
            raise IllegalAction(f"give the raise a size. Legal now: {hand.legal}")
        return _sized(hand, "min")
    number = Decimal(token["number"].replace(",", ""))
    if token["unit"] == "%":
        return _sized(hand, float(number) / 100 or "min")
    chips = number * hand.table.big_blind if token["unit"] else number
    if chips % 1:
        raise IllegalAction(f"{chips.normalize()} is not a whole number of chips")
    return RaiseTo(int(chips))


def _action(hand: Hand, token: re.Match[str]) -> Action:
    """The legal action that a token names."""
    legal = hand.legal
    if token["most"]:
        assert hand.actor is not None
        action = 1 if legal.call_amount == hand.stacks[hand.actor] else _sized(hand, "max")
    else:
        action = _raise(hand, token) if token["raise"] else 0 if token["fold"] else 1
    try:
        if token["check"] and legal.call_amount:
            raise IllegalAction
        hand.copy().step(action)
    except IllegalAction:
        raise IllegalAction(f"that is not legal. Legal now: {legal}") from None
    return action


def read_action(hand: Hand, text: str) -> Action:
    """One action as a person types it, such as "c", "r 40" or "bet 50%"."""
    token = _TOKEN.fullmatch(text[:MOST_LINE].lower())
    if token is None or token["street"]:
        raise HoldemError(f"{text[:40]!r} is not an action: {_HOW}")
    return _action(hand, token)


def _play_line(hand: Hand, line: str) -> list[Action]:
    if len(line) > MOST_LINE:
        raise HoldemError(f"a line has at most {MOST_LINE:,} characters")
    text, at, acted_on, actions = line.strip().lower(), 0, 0, []
    while at < len(text):
        token = _TOKEN.match(text, at)
        if token is None:
            raise HoldemError(f"cannot read the line from {text[at : at + 20]!r} on: {_HOW}")
        if hand.done:
            break
        if token["street"]:
            if hand.street == acted_on:
                raise HoldemError(
                    f"the line has a '/' after {text[:at]!r}, but the "
                    f"{STREET_NAMES[hand.street]} betting is not over there"
                )
            acted_on = hand.street
        else:
            try:
                actions.append(_action(hand, token))
            except IllegalAction as error:
                typed = token[0].strip(" ,;-")
                raise HoldemError(f"action {len(actions) + 1}, {typed!r}: {error}") from None
            acted_on = hand.street
            hand.step(actions[-1])
        at = token.end()
    return actions


def _pass_to(hand: Hand, position: str) -> list[Action]:
    """Those who come before the position check or fold."""
    names = position_names(hand.status, hand.button)
    taken = list(filter(None, names))
    name = re.sub(r"[\s_-]", "", position).upper()
    name = _ALIASES.get(name, name)
    name = {("SB", 2): "BTN", ("LJ", 6): "UTG", ("MP", 6): "HJ"}.get((name, len(taken)), name)
    if name not in taken:
        raise HoldemError(f"{position!r} is no position at this table: use {', '.join(taken)}")
    street, actions = hand.street, list[Action]()
    while hand.actor is not None and hand.street == street:
        if names[hand.actor] == name:
            return actions
        actions.append(0 if hand.legal.can_fold else 1)
        hand.step(actions[-1])
    raise HoldemError(
        f"{name} gets no turn if the others check or fold; give the actions before it with --line"
    )


@dataclass(frozen=True)
class Spot:
    table: TableConfig
    actions: tuple[Action, ...]
    board: tuple[str, ...]
    seat: int

    @classmethod
    def find(
        cls, table: TableConfig, line: str = "", position: str | None = None, board: str = ""
    ) -> "Spot":
        cards = card_names(parse_cards(board))
        hand = Hand(table, 0, board=cards)
        actions = _play_line(hand, line)
        if position is not None and not hand.done:
            actions += _pass_to(hand, position)
        if hand.actor is None:
            raise HoldemError("the line ends the hand, so nobody is left to act")
        if len(cards) != len(hand.board):
            raise HoldemError(
                f"the line ends in the {STREET_NAMES[hand.street]} betting, which needs "
                f"{len(hand.board)} cards in --board, not {len(cards)}"
            )
        return cls(table, tuple(actions), cards, hand.actor)

    def hand(self, cards: Cards | None = None) -> Hand:
        """The spot, with these cards for the player to act."""
        holes = [cards if seat == self.seat else None for seat in range(self.table.num_players)]
        hand = Hand(self.table, 0, hole_cards=holes, board=self.board)
        for action in self.actions:
            hand.step(action)
        return hand

    def facts(self) -> dict[str, str | int]:
        """The spot as the commands report it."""
        hand = self.hand()
        names, events, told = position_names(hand.status, hand.button), hand.events(), []
        for index, event in enumerate(events):
            if event.kind == "board":
                told.append("/")
            elif event.seat is not None and event.kind not in ("ante", "blind"):
                size = f" {event.amount}" if event.kind == "raise" else ""
                told.append(f"{names[event.seat]} {verb(event, events[:index])}{size},")
        return {
            "position": names[self.seat],
            "line": " ".join(told).replace(", /", " /").rstrip(",/ "),
            "board": " ".join(self.board),
            "pot": hand.pot,
        }

    def __str__(self) -> str:
        facts = self.facts()
        after = f"after {facts['line']}" if facts["line"] else "first to act"
        board = f"; board {facts['board']}" if self.board else ""
        return f"{facts['position']} {after}{board}; pot {facts['pot']:,}"
