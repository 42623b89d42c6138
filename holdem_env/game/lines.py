"""Betting lines: everybody's actions in order, as in "r6 c / k r50%"."""

from collections.abc import Iterator

from holdem_env.cards.notation import Cards, parse_cards
from holdem_env.errors import HoldemError, IllegalAction
from holdem_env.files import quoted
from holdem_env.game.actions import RaiseTo
from holdem_env.game.events import STREET_NAMES
from holdem_env.game.grammar import ACTION, HOW, Turn, named_action, pattern
from holdem_env.game.hand import Hand
from holdem_env.game.records import ANY_ROOMS_RULES
from holdem_env.game.view import chosen_actions, earliest_record
from holdem_env.table.config import TableConfig

MAX_LINE_CHARACTERS = 1_000_000

_TOKEN = pattern(rf"[\s,;-]*+(?:(?P<street>/)|{ACTION})[\s,;-]*+")
_PERCENT_DECIMALS = 6


def read_line(hand: Hand, line: str) -> list[int | RaiseTo]:
    """The actions that a line plays from here on. The hand is left as it is.

    A share of the pot, or an all-in, is the legal raise nearest to it. A "/" may mark the end of
    a street. A line that cannot be played raises HoldemError, which names the action at fault.
    """
    if len(line) > MAX_LINE_CHARACTERS:
        raise HoldemError(f"a line has at most {MAX_LINE_CHARACTERS:,} characters")
    hand, text, at = hand.copy(), " ".join(line.lower().split()), 0
    acted_on, actions = hand.street, list[int | RaiseTo]()
    while at < len(text):
        if (token := _TOKEN.match(text, at)) is None:
            raise HoldemError(f"cannot read the line from {quoted(text[at:], 20)} on: {HOW}")
        if not token["street"]:
            acted_on = hand.street
            try:
                if hand.done:
                    raise IllegalAction("the line ends the hand before that")
                actions.append(named_action(Turn.of(hand), token, nearest=True))
            except IllegalAction as error:
                typed = quoted(token[0].strip(" ,;-"))
                raise HoldemError(f"action {len(actions) + 1}, {typed}: {error}") from None
            hand.step(actions[-1])
        elif hand.street == acted_on and not hand.done:
            raise HoldemError(
                f"the line has a '/' after {text[:at][-60:]!r}, but the "
                f"{STREET_NAMES[hand.street]} betting is not over there"
            )
        else:
            acted_on = hand.street
        at = token.end()
    return actions


def require_decision(hand: Hand, cards: int) -> None:
    """Raises unless somebody is to act after a line, with so many cards on the board."""
    if hand.actor is None:
        raise HoldemError("the line ends the hand, so nobody is left to act")
    if cards != len(hand.board):
        raise HoldemError(
            f"the line ends in the {STREET_NAMES[hand.street]} betting, which needs "
            f"{len(hand.board)} cards on the board, not {cards}"
        )


def whole_board(table: TableConfig, board: Cards) -> list[int]:
    """The board's cards. Those with which an endgame begins may be left out of `board`."""
    cards, first = parse_cards(board), parse_cards(table.endgame.board if table.endgame else "")
    return cards if len(cards) >= len(first) else first + cards


def hand_after(table: TableConfig, line: str, board: Cards) -> Hand:
    """The decision that a line leads to from a hand's first. Its hole cards mean nothing."""
    cards = whole_board(table, board)
    hand = Hand(table, 0, board=cards)
    for action in read_line(hand, line):
        hand.step(action)
    require_decision(hand, len(cards))
    return hand


def _raise_word(turn: Turn, total: int, percentages: bool) -> str:
    if turn.table.betting == "fixed_limit":
        return "r"
    if percentages and total == turn.bet + turn.stack:
        return "a"
    share = (total - turn.current_bet) / (turn.pot + turn.legal.call_amount)
    for decimals in range(_PERCENT_DECIMALS + 1) if percentages else ():
        percent = f"{100 * share:.{decimals}f}"
        if turn.pot_raise(float(percent) / 100) == total:
            return f"r{percent}%"
    return f"r{total}"


def past_decisions(hand: Hand, seat: int | None = None) -> Iterator[tuple[Hand, int | RaiseTo]]:
    """Each action so far, with the hand as it stood before it. That one Hand is played on.

    Only the hole cards of `seat`, by default the button, are sure to be the real ones.
    """
    if not (view := hand.view(hand.button if seat is None else seat)).complete:
        raise HoldemError("a batch keeps only a hand's last actions, and this one had more")
    replayed = Hand._from_record(*earliest_record(view, 0))
    for action in chosen_actions(view):
        yield replayed, action
        replayed._step_also_by(action, *ANY_ROOMS_RULES)


def line_of(hand: Hand, percentages: bool = False) -> str:
    """The hand's actions so far, as a line that `read_line` plays back exactly.

    Raises are street totals, as in "r6 c / k r6", and a plain "r" in fixed limit. With
    `percentages` they are shares of the pot, as in "r100% c / k r50%", and an all-in is "a".
    """
    words, street = list[str](), hand.street
    for before, action in past_decisions(hand):
        if before.street > street:
            words.append("/")
        turn, street = Turn.of(before), before.street
        if isinstance(action, RaiseTo):
            words.append(_raise_word(turn, action.amount, percentages))
        else:
            words.append("f" if action == 0 else "c" if turn.legal.call_amount else "k")
    if hand.street > street and not hand.done:
        words.append("/")
    return " ".join(words)
