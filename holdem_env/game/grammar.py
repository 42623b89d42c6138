"""The words for one action, such as "f", "r6" or "bet half pot", and what they mean in a hand.

Betting lines and `parse_action` both read these. The patterns expect lower case.
"""

import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from holdem_env.errors import IllegalAction
from holdem_env.game.actions import Legal, RaiseTo
from holdem_env.game.hand import Hand
from holdem_env.game.view import View
from holdem_env.limits import MOST_FINITE
from holdem_env.table.config import TableConfig

HOW = "write f, c, k, a, or r with a size as in r6, r2.5bb, r50% or 'raise pot'"

_NUMBER = r"""(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}|[0-9]{1,18})(?:\.[0-9]{1,9})?|\.[0-9]{1,9})
    (?![0-9])"""
_MONEY, _CHIPS = r"(?:[$€£]\s?)?", r"(?:\s?(?:chips?|dollars?|[$€£]))?"
_BLINDS = r"(?:x\s?(?:the\s)?)?(?:bbs?|big\sblinds?)"
_POT = r"[\s-]?(?:of\s)?(?:the\s)?pot"
_SHARES = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "full": 1.0, "double": 2.0}
_COUNTS = {None: 1, "a": 1, "one": 1, "two": 2, "three": 3}

ALL_IN = r"all[\s_-]?in"
RAISE = r"(?:(?:re-?)?raises?|(?:[3-6]-?)?bets?|opens?)"
SIZE = rf"""(?:
    (?:the\s)?(?:(?P<least>min(?:imum)?)|(?P<most>max(?:imum)?))
  | (?:the\s)?(?P<pot>pot)
  | (?:(?P<count>a|one|two|three)[\s-])?(?P<share>{"|".join(_SHARES)})s?{_POT}
  | (?P<above>[0-9]{{1,3}})/(?P<below>[1-9][0-9]{{0,2}})(?:rds?|ths?)?{_POT}
  | {_MONEY}(?P<number>{_NUMBER})
    (?:\s?(?:(?P<blinds>{_BLINDS})
            |(?P<percent>%|per\s?cent)(?:{_POT})?
            |(?P<pots>(?:x|times)?{_POT}s?)
            |(?P<times>x))
      |{_CHIPS})
)"""
ACTION = rf"""(?:
    (?P<fold>folds?|f)
  | (?P<check>checks?|k|x)
  | (?:(?P<call>calls?|c)|(?P<limp>limps?)|(?P<all_in>{ALL_IN}|jams?|shoves?|a))
    (?:\s?(?:for\s)?{_MONEY}(?P<stated>{_NUMBER})(?!-?bet)
       (?:\s?(?P<stated_blinds>{_BLINDS})|{_CHIPS}))?
  | (?:{RAISE}|r|b)\s?(?:{_MONEY}(?P<added>{_NUMBER})\s(?=to\s))?(?:to\s?|(?P<by>by)\s?)?
    (?:{SIZE}(?P<more>\smore)?)?
)"""


def pattern(text: str) -> re.Pattern[str]:
    """Compiles a pattern made from the parts above, for text whose white space is single."""
    return re.compile(text, re.VERBOSE)


class Turn(NamedTuple):
    """What gives the words their meaning: the actor's choices and chips."""

    table: TableConfig
    legal: Legal
    pot: int
    bet: int
    stack: int
    raised: bool  # someone has bet or raised, in this street or an earlier one

    @classmethod
    def of(cls, state: Hand | View) -> "Turn":
        """The turn of the seat to act, which a view must be the view of."""
        assert state.actor is not None
        table, bets = state.table, state.bets
        raised = state.street > 0 or max(bets) > max((table.big_blind, *table.straddles))
        bet, stack = bets[state.actor], state.stacks[state.actor]
        return cls(table, state.legal, state.pot, bet, stack, raised)

    @property
    def current_bet(self) -> int:
        """The street total after a call."""
        return self.bet + self.legal.call_amount

    def pot_raise(self, share: float) -> int:
        """The total of a raise by this share of the pot, rounded as the numbered raises are."""
        return self.current_bet + int(share * (self.pot + self.legal.call_amount) + 0.5)

    def refusal(self, reason: str) -> IllegalAction:
        return IllegalAction(f"{reason}. Legal now: {self.legal}")


def _number(text: str) -> Fraction:
    return Fraction(Decimal(text.replace(",", "")))


def _chips(turn: Turn, text: str, in_blinds: bool = False) -> int:
    if not in_blinds and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
        raise turn.refusal(f"{text} may be thousands or a decimal, so write it without the point")
    chips = _number(text) * (turn.table.big_blind if in_blinds else 1)
    if chips.denominator > 1:
        raise turn.refusal(f"{float(chips)} is not a whole number of chips")
    return int(chips)


def _share(words: re.Match[str]) -> float | None:
    """The share of the pot that the words name, if they do."""
    if words["pot"]:
        return 1.0
    if words["share"]:
        return _COUNTS[words["count"]] * _SHARES[words["share"]]
    if words["above"]:
        return int(words["above"]) / int(words["below"])
    if words["percent"] or words["pots"]:
        return float(_number(words["number"])) / (100 if words["percent"] else 1)
    return None


def _named_total(turn: Turn, words: re.Match[str]) -> int:
    """The street total behind a number of chips, big blinds or current bets."""
    adding = words["by"] or words["more"]
    if not words["times"]:
        chips = _chips(turn, words["number"], bool(words["blinds"]))
        return chips + turn.current_bet if adding else chips
    if adding or not turn.current_bet:
        raise turn.refusal("say what that is a multiple of, as in '2x pot' or '3x bb'")
    return int(_number(words["number"]) * turn.current_bet + Fraction(1, 2))


def _raise_total(turn: Turn, words: re.Match[str], nearest: bool) -> int:
    if turn.legal.raise_to is None:
        raise turn.refusal("a bet or raise is not legal")
    least, most = turn.legal.raise_to
    if words["most"] or words["all_in"]:
        if most >= MOST_FINITE:
            raise turn.refusal("an unlimited stack has no largest raise")
        return most if nearest or words["most"] else turn.bet + turn.stack
    if (share := _share(words)) is not None:
        total = turn.pot_raise(share)
        return min(max(total, least), most) if nearest else total
    if words["number"]:
        return _named_total(turn, words)
    if least < most and not words["least"]:
        raise turn.refusal("give the raise a size")
    return least


def _check_stated(turn: Turn, words: re.Match[str], total: int) -> None:
    """A second amount, as in "call 4" or "raises 4 to 6", must fit the action."""
    if words["stated"]:
        stated = _chips(turn, words["stated"], bool(words["stated_blinds"]))
        if stated not in (total, total - turn.bet):
            raise turn.refusal(f"that takes {total - turn.bet} chips, not {stated}")
    if words["added"] and _chips(turn, words["added"]) != total - turn.current_bet:
        raise turn.refusal(f"a raise to {total} is a raise by {total - turn.current_bet}")


def named_action(turn: Turn, words: re.Match[str], nearest: bool = False) -> int | RaiseTo:
    """The legal action behind a match of ACTION, or else IllegalAction.

    With `nearest`, a share of the pot or an all-in becomes the legal raise that is nearest to it.
    """
    legal = turn.legal
    if words["fold"]:
        if not legal.can_fold:
            raise turn.refusal("a fold is not legal where a check is free")
        return 0
    all_in_call = words["all_in"] and legal.call_amount == turn.stack
    if words["check"] or words["call"] or words["limp"] or all_in_call:
        mistaken = (words["check"] and legal.call_amount) or (
            words["limp"] and turn.raised and not nearest
        )
        if mistaken or not legal.can_call:
            raise turn.refusal("that is not legal")
        _check_stated(turn, words, turn.current_bet)
        return 1
    total = _raise_total(turn, words, nearest)
    _check_stated(turn, words, total)
    if legal.raise_to is None or not legal.raise_to[0] <= total <= legal.raise_to[1]:
        raise turn.refusal(f"a raise to {total} is not legal")
    return RaiseTo(total)
