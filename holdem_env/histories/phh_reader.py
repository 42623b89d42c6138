"""Parses one hand in the Poker Hand History format."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.histories.amounts import Money, decimal_places, in_chips, money, parse_money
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
from holdem_env.histories.stakes import arrange_blinds, check_seats, seated_table
from holdem_env.limits import MAX_CHIPS, MAX_PLAYERS, UNLIMITED

OWN_FIELD = "_holdem"
OWN_VERSION = 1
OWN_KEYS = (
    "betting",
    "small_bet",
    "big_bet",
    "streets",
    "max_raises",
    "raise_sizes",
    "allow_limp",
    "rake",
    "rake_cap",
)
EQUAL_BLINDS = "equal_blinds"
LIMIT_CAP = 4  # PHH has no field for the cap, and this is PokerKit's

_OTHER_VARIANTS = {
    "NS": "short-deck hold'em",
    "PO": "pot-limit Omaha",
    "FO/8": "Omaha high-low",
    "F7S": "seven-card stud",
    "F7S/8": "seven-card stud high-low",
    "FR": "razz",
    "N2L1D": "deuce-to-seven single draw",
    "F2L3D": "deuce-to-seven triple draw",
    "FB": "badugi",
}
_SEATS = {f"p{seat + 1}": seat for seat in range(MAX_PLAYERS)}
_PLAIN: dict[str, StepKind] = {"f": "fold", "cc": "call"}
_INFINITY = Decimal("inf")

_Fields = dict[str, Any]
_Action = tuple[int, str, list[str]]


def _required(fields: _Fields, key: str) -> Any:
    if key not in fields:
        raise Mismatch(f"the field {key} is missing")
    return fields[key]


def _each_player(fields: _Fields, key: str, players: int) -> list[Any]:
    values = _required(fields, key)
    if not isinstance(values, list) or len(values) != players:
        raise Mismatch(f"{key} must list one value for each of the {players} players")
    return values


def _amounts(fields: _Fields, key: str, players: int) -> list[Money]:
    return [money(value, key) for value in _each_player(fields, key, players)]


def _posts(fields: _Fields, key: str, players: int) -> list[Money]:
    """PokerKit also takes one ante for all, and a list without its last zeros."""
    given = _required(fields, key)
    if isinstance(given, list):
        given = given + [0] * (players - len(given))
    elif key == "antes":
        given = [given] * players
    return _amounts({key: given}, key, players)


def _stacks(fields: _Fields, key: str, players: int) -> list[Money | None]:
    values = _each_player(fields, key, players)
    return [None if value == _INFINITY else money(value, key) for value in values]


def _variant(fields: _Fields) -> str:
    if not isinstance(variant := _required(fields, "variant"), str) or not variant.strip():
        raise Mismatch("variant must be a code in quotes, such as 'NT'")
    variant = variant.strip().upper()
    if variant not in ("FT", "NT"):
        name = _OTHER_VARIANTS.get(variant, "an unknown game")
        raise Unsupported(f"variant {quoted(variant)} is {name}, not Texas hold'em")
    return variant


def _own_keys(fields: _Fields) -> _Fields:
    """The table keys that PHH has no field for, as our writer keeps them."""
    own = fields.get(OWN_FIELD, {})
    if not isinstance(own, dict):
        raise Mismatch(f"{OWN_FIELD} must be a table of keys")
    if own.get("version", OWN_VERSION) != OWN_VERSION:
        raise Unsupported(f"{OWN_FIELD} is not of version {OWN_VERSION}; upgrade holdem-env")
    return own


def _bet(fields: _Fields, own: _Fields, key: str, limit: bool) -> Money:
    field = key if limit else "min_bet"
    size = money(_required(fields, field), field)
    return money(own[key], key) if key in own else size


def _hashable(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_flat, value))
    return _flat(value)


def _flat(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    if not isinstance(value, str | int) or (type(value) is int and abs(value) > UNLIMITED):
        raise Mismatch(f"{OWN_FIELD} holds a value that no table has")
    return value


def _blinds(listed: list[int], own: _Fields) -> list[int]:
    """Undoes the two ways in which our writers have put equal heads-up blinds."""
    if len(listed) == 2 and (-listed[0] == listed[1] or own.get(EQUAL_BLINDS) is True):
        return [listed[1]] * 2
    return listed


def _first_actor(actions: list[_Action]) -> int | None:
    turns = (words for _, _, words in actions if words[1:2] in (["f"], ["cc"], ["cbr"]))
    return _SEATS.get(next(turns, [""])[0])


def _split_actions(fields: _Fields) -> list[_Action]:
    """Each action's number, text and words, less commentary."""
    actions = _required(fields, "actions")
    if not isinstance(actions, list) or not all(isinstance(text, str) for text in actions):
        raise Mismatch("actions must be a list of strings")
    split = ((n, text, text.partition("#")[0].lower().split()) for n, text in enumerate(actions, 1))
    return [action for action in split if action[2]]


def _raises(actions: list[_Action]) -> list[Money]:
    """The amounts that can be read. `_add` refuses another once it gets there."""
    amounts = []
    for _, _, words in actions:
        if len(words) == 3 and words[1] == "cbr":
            with suppress(Mismatch):
                amounts.append(parse_money(words[2], "the amount"))
    return amounts


def _seat(script: Script, word: str) -> int:
    if _SEATS.get(word, MAX_PLAYERS) >= len(script.stacks):
        raise Mismatch(f"{quoted(word)} is not one of the players p1 to p{len(script.stacks)}")
    return _SEATS[word]


def _show(script: Script, seat: int, cards: str) -> None:
    """A player's last word counts: some files have an all-in player show ???? and then cards."""
    script.unshown &= ~(1 << seat)
    if cards != "-":
        script.reveal(seat, shown := card_numbers(cards))
        script.unshown |= (UNKNOWN in shown or len(shown) < 2) << seat


def _add(script: Script, action: _Action, scale: int) -> None:
    number, text, words = action
    match words:
        case [player, "f" | "cc" as verb]:
            script.steps.append(Step(_PLAIN[verb], number, text, _seat(script, player)))
        case ["d", "dh", player, *cards] if cards:
            if script.steps:
                raise Mismatch("hole cards are dealt before any other action")
            script.deal_hole(_seat(script, player), card_numbers("".join(cards)))
        case [player, "cbr", *total] if len(total) < 2:
            amount = int(parse_money(total[0], "the amount") * scale) if total else None
            script.steps.append(Step("raise", number, text, _seat(script, player), amount))
        case ["d", "db", *cards] if cards and len(script.board) == 5:
            script.deal_again(card_numbers("".join(cards)))
            script.steps.append(Step("rerun", number, text))
        case ["d", "db", *cards] if cards:
            script.deal_board(dealt := card_numbers("".join(cards)))
            script.steps.append(Step("board", number, text, amount=len(dealt)))
        case [player, "sm"]:
            script.mucks |= 1 << _seat(script, player)
            script.steps.append(Step("muck", number, text, _seat(script, player)))
        case [player, "sm", *cards]:
            _show(script, seat := _seat(script, player), "".join(cards))
            script.steps.append(Step("show", number, text, seat))
        case _:
            raise Mismatch("this is no action of Texas hold'em")


def _names(fields: _Fields, players: int) -> tuple[str, ...]:
    names = fields.get("players")
    if isinstance(names, list) and [type(name) for name in names] == [str] * players:
        return tuple(names)
    return tuple(_SEATS)[:players]


def _count_players(fields: _Fields) -> int:
    stacks = _required(fields, "starting_stacks")
    if not isinstance(stacks, list) or len(stacks) < 2:
        raise Mismatch("starting_stacks must list two players or more")
    check_seats(len(stacks))
    return len(stacks)


def _starting_chips(stacks: list[Money | None], places: int, own: _Fields) -> tuple[int, ...]:
    unlimited = own.get("unlimited", [])
    if not isinstance(unlimited, list):
        raise Mismatch(f"{OWN_FIELD}.unlimited must list players")
    chips = tuple(
        UNLIMITED if stack is None or f"p{seat + 1}" in unlimited else int(stack * 10**places)
        for seat, stack in enumerate(stacks)
    )
    most = MAX_PLAYERS * MAX_CHIPS
    if not all(0 < stack <= most or stack == UNLIMITED for stack in chips):
        raise Mismatch(f"starting_stacks must be above 0 and at most {most:,} chips")
    return chips


def _payoffs(fields: _Fields, stacks: list[Money | None]) -> list[Money | None]:
    """By seat, with None for an unknown stack. Empty if the file gives none."""
    if "finishing_stacks" not in fields:
        return []
    pairs = list(zip(stacks, _stacks(fields, "finishing_stacks", len(stacks)), strict=True))
    if any(before is not None and after is None for before, after in pairs):
        raise Mismatch("finishing_stacks has inf for a stack that began finite")
    payoffs = [None if old is None or new is None else new - old for old, new in pairs]
    return payoffs if any(net is not None for net in payoffs) else []


def _result(fields: _Fields, stacks: list[Money | None]) -> tuple[list[Money | None], ...]:
    """The payoffs and the winnings. Programs that know no result write winnings of all zeros."""
    payoffs = _payoffs(fields, stacks)
    winnings = _amounts(fields, "winnings", len(stacks)) if "winnings" in fields else []
    if min(winnings, default=0) < 0:  # they are net, then
        return payoffs or [*winnings], []
    return payoffs, [*winnings] if any(winnings) else []


def _raked_amounts(payoffs: list[Money | None], winnings: list[Money | None]) -> list[Money]:
    """A result's cents set the chip only if they may come of a rake, and not of a tie alone."""
    known = [amount for amount in payoffs or winnings if amount is not None]
    if payoffs and abs(Fraction(sum(known))) * 10_000 < 1:
        return []
    return [amount for amount in known if 100 % amount.denominator == 0]


def parse_phh(given: _Fields) -> Script:
    """A hand from its TOML fields, whose decimals must have been read as Decimal."""
    fields = {key.lower(): value for key, value in given.items()}
    limit, players, own = _variant(fields) == "FT", _count_players(fields), _own_keys(fields)
    stacks = _stacks(fields, "starting_stacks", players)
    antes, blinds = (_posts(fields, key, players) for key in ("antes", "blinds_or_straddles"))
    bets = [_bet(fields, own, key, limit) for key in ("small_bet", "big_bet")]
    actions = _split_actions(fields)
    payoffs, winnings = _result(fields, stacks)
    amounts: list[Money] = [*filter(None, stacks), *antes, *blinds, *bets, *_raises(actions)]
    places = decimal_places(amounts + _raked_amounts(payoffs, winnings))
    scale, chips = 10**places, _starting_chips(stacks, places, own)
    if not isinstance(trimming := fields.get("ante_trimming_status", False), bool):
        raise Mismatch("ante_trimming_status must be true or false")
    forced, posts = arrange_blinds(
        [int(ante * scale) for ante in antes],
        _blinds([int(blind * scale) for blind in blinds], own),
        _first_actor(actions),
        least_bet=int(bets[0] * scale),
    )
    keys = {
        "betting": "fixed_limit" if limit else "no_limit",
        "max_raises": LIMIT_CAP if limit else "none",
        "ante_trimming": trimming,
        **{key: _hashable(own[key]) for key in OWN_KEYS if key in own},
        **forced,
        "small_bet": int(bets[0] * scale),
        "big_bet": int(bets[1] * scale),
    }
    table, names = seated_table(chips, keys), _names(fields, players)
    script = Script(table, chips, names, Decimal(1).scaleb(-places), card_room=True, posts=posts)
    with salvaging(lambda: script):
        for action in actions:
            try:
                _add(script, action, scale)
            except HoldemError as error:
                raise Mismatch(str(error), action_label(*action[:2])) from None
    script.payoffs, script.winnings = (
        [None if amount is None else in_chips(amount, places) for amount in result] or None
        for result in (payoffs, winnings)
    )
    if not own or winnings:  # our own tables state their rake
        script.rake = None
    return script
