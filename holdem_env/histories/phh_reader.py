"""Parses one hand in the Poker Hand History format."""

from decimal import Decimal
from functools import lru_cache
from typing import Any

from holdem_env.files import quoted
from holdem_env.histories.amounts import (
    MAX_PLACES,
    Money,
    are_whole,
    currency,
    decimal_places,
    in_chips,
    money,
)
from holdem_env.histories.phh_actions import SEATS, add_actions, first_actor, read_actions
from holdem_env.histories.script import (
    TOURNAMENT_CHIPS,
    Chips,
    Mismatch,
    Origin,
    Posts,
    Script,
    Unsupported,
    salvaging,
)
from holdem_env.histories.stakes import arrange_blinds, check_seats, seated_table, within_caps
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
LIMIT_CAP = 4  # PHH has no field for the cap, and this is the usual one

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
_INFINITY = Decimal("inf")
_CHIPS = [Decimal(1).scaleb(-places) for places in range(MAX_PLACES + 1)]

_Fields = dict[str, Any]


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
    values = _each_player(fields, key, players)
    return values if are_whole(values) else [money(value, key) for value in values]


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
    if are_whole(values):
        return values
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


def _names(fields: _Fields, players: int) -> tuple[str, ...]:
    names = fields.get("players")
    if isinstance(names, list) and list(map(type, names)) == [str] * players:
        return tuple(names)
    return ("",) * players


def _origin(fields: _Fields) -> Origin:
    """Without a venue, a hand's number counts only within its file."""
    site, number = (
        str(value)[:100] if isinstance(value, str) or are_whole([value]) else ""
        for value in (fields.get("venue"), fields.get("hand"))
    )
    unit = currency(fields.get("currency") or fields.get("currency_symbol"))
    return Origin(site, site and number, TOURNAMENT_CHIPS if "level" in fields else unit, number)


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
        UNLIMITED if stack is None or player in unlimited else int(stack * 10**places)
        for player, stack in zip(SEATS, stacks, strict=False)
    )
    most = MAX_PLAYERS * MAX_CHIPS
    if not all(0 < stack <= most or stack == UNLIMITED for stack in chips):
        raise Mismatch(f"starting_stacks must be above 0 and at most {most:,} chips")
    return chips


def _payoffs(fields: _Fields, stacks: list[Money | None]) -> list[Money | None]:
    """By seat, with None for an unknown stack. Empty if the file gives none."""
    if "finishing_stacks" not in fields:
        return []
    finals = _stacks(fields, "finishing_stacks", len(stacks))
    pairs = list(zip(stacks, finals, strict=True))
    if None in finals and any(before is not None and after is None for before, after in pairs):
        raise Mismatch("finishing_stacks has inf for a stack that began finite")
    payoffs = [None if old is None or new is None else new - old for old, new in pairs]
    return payoffs if payoffs.count(None) < len(payoffs) else []


def _result(fields: _Fields, stacks: list[Money | None]) -> tuple[list[Money | None], ...]:
    """The payoffs and the winnings. Programs that know no result write winnings of all zeros."""
    payoffs = _payoffs(fields, stacks)
    if "winnings" not in fields:
        return payoffs, []
    if min(winnings := _amounts(fields, "winnings", len(stacks))) < 0:  # they are net, then
        return payoffs or [*winnings], []
    return payoffs, [*winnings] if any(winnings) else []


def _raked_amounts(payoffs: list[Money | None], winnings: list[Money | None]) -> list[Money]:
    """A result's cents set the chip only if they may come of a rake, and not of a tie alone."""
    known = [amount for amount in payoffs or winnings if amount is not None]
    if payoffs and -1 < 10_000 * sum(known) < 1:
        return []
    return [amount for amount in known if 100 % amount.denominator == 0]


def _result_in_chips(amounts: list[Money | None], places: int) -> list[Chips | None] | None:
    if not places:
        return list(amounts) or None
    return [None if amount is None else in_chips(amount, places) for amount in amounts] or None


@lru_cache(maxsize=256)
def _stakes(
    posts: tuple[Money, ...],
    bets: tuple[Money, Money],
    places: int,
    opener: int | None,
    equal_blinds: bool,
) -> tuple[dict[str, Any], Posts | None]:
    """The table's keys for the antes, which are the first half of `posts`, the blinds and bets."""
    chips, players = [int(in_chips(post, places)) for post in posts], len(posts) // 2
    antes, blinds = chips[:players], chips[players:]
    # Our writers have put equal heads-up blinds in two ways.
    if players == 2 and (-blinds[0] == blinds[1] or equal_blinds):
        blinds = [blinds[1]] * 2
    small_bet, big_bet = (int(in_chips(bet, places)) for bet in bets)
    keys, irregular = arrange_blinds(antes, blinds, opener, least_bet=small_bet)
    return keys | {"small_bet": small_bet, "big_bet": big_bet}, irregular


def parse_phh(given: _Fields) -> Script:
    """A hand from its TOML fields, whose decimals must have been read as Decimal."""
    fields = dict(zip(map(str.lower, given), given.values(), strict=True))
    limit, players, own = _variant(fields) == "FT", _count_players(fields), _own_keys(fields)
    stacks = _stacks(fields, "starting_stacks", players)
    posts = *_posts(fields, "antes", players), *_posts(fields, "blinds_or_straddles", players)
    bets = _bet(fields, own, "small_bet", limit), _bet(fields, own, "big_bet", limit)
    actions = read_actions(_required(fields, "actions"))
    payoffs, winnings = _result(fields, stacks)
    raises = [action.amount for action in actions if action.amount]
    amounts = [*filter(None, stacks), *posts, *bets, *raises, *_raked_amounts(payoffs, winnings)]
    places = decimal_places(amounts)
    scale, chips = 10**places, _starting_chips(stacks, places, own)
    if not isinstance(trimming := fields.get("ante_trimming_status", False), bool):
        raise Mismatch("ante_trimming_status must be true or false")
    equal_blinds = own.get(EQUAL_BLINDS) is True
    stakes, irregular = _stakes(posts, bets, places, first_actor(actions), equal_blinds)
    capped = limit and (own or within_caps((each.kind for each in actions), [LIMIT_CAP] * 4))
    keys = {
        "betting": "fixed_limit" if limit else "no_limit",
        "max_raises": LIMIT_CAP if capped else "none",
        "ante_trimming": trimming,
        **({key: _hashable(own[key]) for key in OWN_KEYS if key in own} if own else {}),
        **stakes,
    }
    table, names = seated_table(chips, keys), _names(fields, players)
    script = Script(table, chips, names, _CHIPS[places], card_room=True, posts=irregular)
    script.origin = _origin(fields)
    with salvaging(lambda: script):
        add_actions(script, fields["actions"], actions, scale)
    script.payoffs = _result_in_chips(payoffs, places)
    script.winnings = _result_in_chips(winnings, places)
    if not own or winnings:  # our own tables state their rake
        script.rake = None
    return script
