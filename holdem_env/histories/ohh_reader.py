"""Reads Open Hand History (OHH): a JSON object for each hand, with blank lines between."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Any, TypeVar

from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.histories.amounts import Money, currency, money, parse_money
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import (
    MAX_HAND_CHARACTERS,
    TOO_LONG,
    TOURNAMENT_CHIPS,
    Mismatch,
    Origin,
    Pieces,
    Script,
    StepKind,
    Unsupported,
    card_numbers,
    salvaging,
)
from holdem_env.histories.site_hand import PostKind, SiteHand
from holdem_env.table.config import Betting, TableConfig

_Object = dict[str, Any]
_Kind = TypeVar("_Kind")

OHH_KEY = re.compile(r'(?i)"ohh"\s*+:\s*+(?=\{)')

_ROUNDS_KEY = re.compile(r'(?i)"rounds"\s*+:')
_DECODER = json.JSONDecoder(
    parse_float=Decimal,
    parse_constant=Decimal,
    object_pairs_hook=lambda pairs: {key.lower(): value for key, value in pairs},
)
_STRUCTURES: dict[str, Betting] = {"nl": "no_limit", "pl": "pot_limit", "fl": "fixed_limit"}
_STREETS = {"preflop": 0, "flop": 1, "turn": 2, "river": 3, "showdown": 0}
_POSTS: dict[str, PostKind] = {
    "post ante": "ante",
    "post sb": "small",
    "post bb": "big",
    "post dead": "dead",
    "post extra blind": "extra",
    "straddle": "straddle",
}
_MOVES: dict[str, StepKind] = {
    "fold": "fold",
    "check": "call",
    "call": "call",
    "bet": "raise",
    "raise": "raise",
}
_NOTICES = ("added chips", "sits down", "stands up")
# The moves whose amount is the player's total for the street: none in the specification, and
# these in some programs.
_DIALECTS: tuple[tuple[str, ...], ...] = ((), ("call", "raise"), ("raise",))
_KIND_NAMES: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


def _given(owner: _Object, key: str) -> Any:
    if (value := owner.get(key)) is None:
        raise Mismatch(f"the field {key} is missing")
    return value


def _field(owner: _Object, key: str, kind: type[_Kind]) -> _Kind:
    if type(value := _given(owner, key)) is not kind:
        raise Mismatch(f"{key} must be {_KIND_NAMES[kind]}")
    return value


def _number(owner: _Object, key: str) -> Money:
    """Some programs put a number in quotes, to keep it exact."""
    value = _given(owner, key)
    return parse_money(value.strip(), key) if isinstance(value, str) else money(value, key)


def _whole_number(owner: _Object, key: str) -> int:
    if not isinstance(number := _number(owner, key), int):
        raise Mismatch(f"{key} must be a whole number")
    return number


def _word(owner: _Object, key: str) -> str:
    return _field(owner, key, str).strip().lower()


def _listed(owner: _Object, key: str, kind: type[_Kind]) -> list[_Kind]:
    """A list that is left out, or null, is empty."""
    items = [] if owner.get(key) is None else _field(owner, key, list)
    if any(type(item) is not kind for item in items):
        raise Mismatch(f"each of {key} must be {_KIND_NAMES[kind]}")
    return items


def _amount(owner: _Object, key: str) -> Money:
    """An amount that is left out, or null, is 0."""
    if (amount := 0 if owner.get(key) is None else _number(owner, key)) < 0:
        raise Mismatch(f"{key} must not be negative")
    return amount


def _cards(owner: _Object) -> tuple[int, ...]:
    return card_numbers("".join(_listed(owner, "cards", str)))


def _label(fields: _Object, key: str) -> str:
    value = fields.get(key)
    return str(value)[:100] if isinstance(value, str | int) else ""


def _opening(fields: _Object) -> SiteHand:
    game = _word(fields, "game_type")
    if re.sub(r"\W", "", game) != "holdem":
        raise Unsupported(f"{quoted(game)} is not Texas hold'em")
    limit = _field(fields, "bet_limit", dict)
    if (betting := _STRUCTURES.get(_word(limit, "bet_type"))) is None:
        raise Mismatch("bet_type must be NL, PL or FL")
    small, big = (_amount(fields, f"{blind}_blind_amount") for blind in ("small", "big"))
    stakes = (big, 2 * big) if betting == "fixed_limit" else (small, big)
    tournament = _label(fields, "tournament").lower() == "true" or fields.get("tournament_info")
    unit = TOURNAMENT_CHIPS if tournament else currency(fields.get("currency"))
    origin = Origin(_label(fields, "site_name"), _label(fields, "game_number"), unit)
    cap, button = _amount(limit, "bet_cap"), _whole_number(fields, "dealer_seat")
    return SiteHand(betting, stakes, cap, button, origin)


class _Parser:
    """Goes through the object of one hand."""

    def __init__(self, fields: _Object, totals: tuple[str, ...]) -> None:
        self.hand, self.totals = _opening(fields), totals
        self.seats: dict[int, int] = {}  # by the players' ids
        for player in _listed(fields, "players", dict):
            if (key := _whole_number(player, "id")) in self.seats:
                raise Mismatch(f"two players have the id {quoted(key)}")
            seat = self.seats[key] = _whole_number(player, "seat")
            self.hand.sit(seat, _field(player, "name", str), _amount(player, "starting_stack"))

    def _seat(self, owner: _Object) -> int:
        if (seat := self.seats.get(key := _whole_number(owner, "player_id"))) is None:
            raise Mismatch(f"no player has the id {quoted(key)}")
        return seat

    def read_round(self, betting_round: _Object) -> None:
        if (name := _word(betting_round, "street")) not in _STREETS:
            raise Mismatch(f"{quoted(name)} is no street of Texas hold'em")
        if _STREETS[name]:
            self.hand.deal(_STREETS[name], _cards(betting_round), name)
        for action in _listed(betting_round, "actions", dict):
            self._action(action, name)

    def _action(self, action: _Object, street: str) -> None:
        if (verb := _word(action, "action")) in _NOTICES:
            return
        if verb == "add to pot":
            self.hand.cash_drop += _amount(action, "amount")
            return
        hand, seat, amount = self.hand, self._seat(action), _amount(action, "amount")
        text = f"{street}, {hand.names[seat][:100]}: {verb}"
        if verb in self.totals:
            amount -= hand.bet_of(seat)
        if verb in _MOVES:
            hand.act(seat, _MOVES[verb], 0 if verb == "fold" else amount, text)
        elif verb in _POSTS:
            hand.post(seat, _POSTS[verb], amount + hand.blind_of(seat) * (verb == "straddle"))
        elif verb == "shows cards":
            hand.show(seat, _cards(action))
        elif verb in ("dealt cards", "dealt card", "mucks cards"):
            hand.see(seat, _cards(action))
            if verb == "mucks cards":
                hand.muck(seat, text)
        else:
            raise Mismatch(f"{quoted(verb)} is no action of Open Hand History")

    def read_pot(self, pot: _Object, place: int) -> bool:
        """Adds the pot's result, and says whether its amount is what was paid out of it."""
        hand = self.hand
        paid: Money = 0
        place = number if type(number := pot.get("number")) is int else place
        rake, fee = _amount(pot, "rake"), _amount(pot, "jackpot")
        hand.rake, hand.fees = hand.rake + rake, hand.fees + fee
        for win in _listed(pot, "player_wins", dict):
            hand.win(seat := self._seat(win), won := _amount(win, "win_amount"), place)
            paid += won
            if cash := _amount(win, "cashout_amount"):
                hand.cashed_out.add(seat)
                hand.cash_out(seat, cash - won)
        # Programs differ over whether the amount is before or after the rake.
        return bool(hand.cashed_out) or _amount(pot, "amount") in (0, paid, paid + rake + fee)


def _script(fields: _Object | Mismatch, totals: tuple[str, ...] = ()) -> Script:
    if isinstance(fields, Mismatch):
        raise fields
    parser = _Parser(fields, totals)
    with salvaging(parser.hand.script):
        try:
            for betting_round in _listed(fields, "rounds", dict):
                parser.read_round(betting_round)
        except HoldemError as error:
            raise Mismatch(f"rounds: {error}") from None
        sound = [parser.read_pot(pot, n) for n, pot in enumerate(_listed(fields, "pots", dict))]
    script = parser.hand.script()
    if not all(sound):
        script.flaw = "the amount of a pot is not what its winners and the rake take"
    return script


def _decode(text: str, start: int, end: int, line: int) -> tuple[_Object | Mismatch, int]:
    """The object at `start`, and where it ends."""
    try:
        fields, length = _DECODER.raw_decode(text[start : min(end, start + MAX_HAND_CHARACTERS)])
    except json.JSONDecodeError as error:
        if end - start > MAX_HAND_CHARACTERS:
            return Mismatch(TOO_LONG), end
        return Mismatch(f"not valid JSON: {error.msg} at line {line + error.lineno - 1}"), end
    except (ValueError, ArithmeticError, RecursionError):
        return Mismatch("a number is too long, or lists are nested too deeply"), end
    return fields, start + length


def _replay(
    name: str, line: int, fields: _Object | Mismatch, dialects: list[tuple[str, ...]]
) -> Replay:
    """The hand in the first dialect that makes it match. Later hands try that one first."""
    failed = []
    for totals in dialects:
        if (replay := Replay(name, line, partial(_script, fields, totals))).status != "mismatched":
            dialects.sort(key=lambda each: each != totals)
            return replay
        failed.append(replay)
    return failed[0]


def read_ohh(pieces: Pieces, path: Path, table: TableConfig | None) -> Iterator[Replay]:
    """A hand for each "ohh" key, so a JSON list of them will do too. `table` is not used."""
    numbers, dialects = count(1), list(_DIALECTS)
    for text, first in pieces:
        line, rest = first, 0
        starts = chain([0], (key.end() for key in OHH_KEY.finditer(text)), [len(text)])
        for start, end in pairwise(starts):
            if start:
                (fields, rest), number = _decode(text, start, end, line), next(numbers)
                name = _label(fields, "game_number") if isinstance(fields, dict) else ""
                yield _replay(name or str(number), line, fields, dialects)
            if lost := _ROUNDS_KEY.search(text, rest, end):
                unmarked = partial(_script, Mismatch('these rounds are in no "ohh" object'))
                yield Replay("?", line + text.count("\n", start, lost.start()), unmarked)
            line += text.count("\n", start, end)
