"""Parses one hand in the Poker Hand History format."""

from decimal import Decimal
from functools import lru_cache
from typing import Any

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
)
from holdem_env.limits import MAX_CHIPS, MAX_PLAYERS, UNLIMITED
from holdem_env.table.config import TableConfig
from holdem_env.table.gamefile import one_or_each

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
    if not isinstance(value, str | int) or (type(value) is int and abs(value) > MAX_CHIPS):
        raise Mismatch(f"{OWN_FIELD} holds a value that no table has")
    return value


@lru_cache(maxsize=1024)
def _table(**keys: Any) -> TableConfig:
    return TableConfig(**keys)


def _forced_bets(blinds: list[int]) -> _Fields:
    """PHH lists blinds by position from the small blind, heads-up too."""
    if len(blinds) == 2 and -blinds[0] == blinds[1]:
        blinds[0] = blinds[1]
    if min(blinds) < 0:
        raise Unsupported("a player posts out of position, which these rules do not have")
    posted = [blinds[1], *filter(None, blinds[2:])]
    if not blinds[1] or blinds[0] > blinds[1] or posted != sorted(posted):
        raise Unsupported("the forced bets are not a small blind, a big blind and rising straddles")
    straddles = blinds[2:]
    while straddles and not straddles[-1]:
        straddles.pop()
    return {"small_blind": blinds[0], "big_blind": blinds[1], "straddles": tuple(straddles)}


def _split_actions(fields: _Fields) -> list[_Action]:
    """Each action's number, text and words, less commentary."""
    actions = _required(fields, "actions")
    if not isinstance(actions, list) or not all(isinstance(text, str) for text in actions):
        raise Mismatch("actions must be a list of strings")
    split = ((n, text, text.partition("#")[0].lower().split()) for n, text in enumerate(actions, 1))
    return [action for action in split if action[2]]


def _raises(actions: list[_Action]) -> dict[int, Money]:
    amounts = {}
    for number, text, words in actions:
        if len(words) == 3 and words[1] == "cbr":
            try:
                amounts[number] = parse_money(words[2], "the amount")
            except Mismatch as error:
                raise Mismatch(str(error), action_label(number, text)) from None
    return amounts


def _seat(script: Script, word: str) -> int:
    if _SEATS.get(word, MAX_PLAYERS) >= len(script.stacks):
        raise Mismatch(f"{quoted(word)} is not one of the players p1 to p{len(script.stacks)}")
    return _SEATS[word]


def _add(script: Script, action: _Action, amount: int | None) -> None:
    number, text, words = action
    match words:
        case [player, "f" | "cc" as verb]:
            script.steps.append(Step(_PLAIN[verb], number, text, _seat(script, player)))
        case ["d", "dh", player, *cards] if cards:
            if script.steps:
                raise Mismatch("hole cards are dealt before any other action")
            script.deal_hole(_seat(script, player), card_numbers("".join(cards)))
        case [player, "cbr", _] | [player, "cbr"]:
            script.steps.append(Step("raise", number, text, _seat(script, player), amount))
        case ["d", "db", *cards] if cards:
            script.deal_board(dealt := card_numbers("".join(cards)))
            script.steps.append(Step("board", number, text, amount=len(dealt)))
        case [player, "sm"]:
            script.mucks |= 1 << _seat(script, player)
            script.steps.append(Step("muck", number, text, _seat(script, player)))
        case [player, "sm", *cards]:
            if cards != ["-"]:
                script.reveal(_seat(script, player), card_numbers("".join(cards)))
            script.steps.append(Step("show", number, text, _seat(script, player)))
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
    if len(stacks) > MAX_PLAYERS:
        raise Unsupported(f"more than {MAX_PLAYERS} players")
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


def _set_result(script: Script, fields: _Fields, stacks: list[Money | None], places: int) -> None:
    if "finishing_stacks" in fields:
        pairs = list(zip(stacks, _stacks(fields, "finishing_stacks", len(stacks)), strict=True))
        payoffs = [
            None if before is None or after is None else in_chips(after - before, places)
            for before, after in pairs
        ]
        if any(before is not None and after is None for before, after in pairs):
            raise Mismatch("finishing_stacks has inf for a stack that began finite")
        script.payoffs = payoffs if any(chips is not None for chips in payoffs) else None
    if "winnings" in fields:
        script.winnings = [
            in_chips(won, places) for won in _amounts(fields, "winnings", len(stacks))
        ]


def parse_phh(given: _Fields) -> Script:
    """A hand from its TOML fields, whose decimals must have been read as Decimal."""
    fields = {key.lower(): value for key, value in given.items()}
    limit, players, own = _variant(fields) == "FT", _count_players(fields), _own_keys(fields)
    stacks = _stacks(fields, "starting_stacks", players)
    antes, blinds = (_posts(fields, key, players) for key in ("antes", "blinds_or_straddles"))
    bets = [_bet(fields, own, key, limit) for key in ("small_bet", "big_bet")]
    actions = _split_actions(fields)
    raises = _raises(actions)
    places = decimal_places([*filter(None, stacks), *antes, *blinds, *bets, *raises.values()])
    scale, chips = 10**places, _starting_chips(stacks, places, own)
    if not isinstance(trimming := fields.get("ante_trimming_status", False), bool):
        raise Mismatch("ante_trimming_status must be true or false")
    keys = {
        "betting": "fixed_limit" if limit else "no_limit",
        "max_raises": LIMIT_CAP if limit else "none",
        **{key: _hashable(own[key]) for key in OWN_KEYS if key in own},
        **_forced_bets([int(blind * scale) for blind in blinds]),
        "num_players": players,
        "stacks": one_or_each(
            ["unlimited" if stack == UNLIMITED else min(stack, MAX_CHIPS) for stack in chips]
        ),
        "ante": one_or_each([int(ante * scale) for ante in antes]),
        "ante_trimming": trimming,
        "small_bet": int(bets[0] * scale),
        "big_bet": int(bets[1] * scale),
    }
    script = Script(_table(**keys), chips, _names(fields, players), Decimal(1).scaleb(-places))
    for action in actions:
        try:
            _add(script, action, int(raises[action[0]] * scale) if action[0] in raises else None)
        except HoldemError as error:
            raise Mismatch(str(error), action_label(*action[:2])) from None
    _set_result(script, fields, stacks, places)
    return script
