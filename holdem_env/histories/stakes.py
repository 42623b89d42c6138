"""The table that a recorded hand was played at, from its stacks and forced bets in chips."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from holdem_env.histories.script import Mismatch, Posts, Unsupported
from holdem_env.limits import MAX_CHIPS, MAX_PLAYERS, UNLIMITED
from holdem_env.table.config import TableConfig
from holdem_env.table.gamefile import one_or_each


def check_seats(players: int) -> None:
    if players > MAX_PLAYERS:
        raise Unsupported(f"more than {MAX_PLAYERS} players")


def position_of(seat: int, players: int) -> int:
    """Positions count from the small blind, which heads-up is the button. Its own inverse."""
    return 1 - seat if players == 2 else seat


def _last_to_post(blinds: list[int], big_blind: int, first_actor: int | None) -> int:
    """The position after which the action opens: that of the last of the highest blinds.

    Rooms differ over equal blinds and over straddles out of turn, so there the file decides.
    """
    players, highest = len(blinds), max(blinds)
    if first_actor is not None and first_actor < players:
        first = position_of(first_actor, players)
        before = (first - 1) % players
        if blinds[before] >= big_blind and (highest == big_blind or blinds[first] < highest):
            return before
    return max(position for position in range(players) if blinds[position] == highest)


def arrange_blinds(
    antes: list[int],
    blinds: list[int],
    first_actor: int | None,
    *,
    least_bet: int = 0,
    big_blind: int = 0,
) -> tuple[dict[str, Any], Posts | None]:
    """The table's keys for forced bets listed by position, and the blinds if no table has them.

    A negative blind is a post out of position, as in PHH. It gives no right to act last, and
    whatever it has above the highest blind is dead. `least_bet` helps to tell the big blind.
    """
    if (highest := max(blinds)) <= 0:
        raise Unsupported("the forced bets include no blind, as in a bomb pot")
    if max(highest, -min(blinds)) > MAX_CHIPS:
        raise Mismatch(f"a blind is above the limit of {MAX_CHIPS:,} chips")
    if not big_blind and blinds[1] >= max(blinds[0], 1):
        big_blind = blinds[1]
    big_blind = big_blind or (least_bet if least_bet > 0 and least_bet in blinds else highest)
    dead = [max(0, -blind - highest) for blind in blinds]
    keys: dict[str, Any] = {
        "ante": one_or_each([ante + more for ante, more in zip(antes, dead, strict=True)]),
        "small_blind": blinds[0] if blinds[1] and 0 < blinds[0] <= blinds[1] == big_blind else 0,
        "big_blind": big_blind,
    }
    if any(dead):
        keys["ante_trimming"] = False
    last = _last_to_post(blinds, big_blind, first_actor)
    straddles = blinds[2 : last + 1]
    rising = [big_blind, *filter(None, straddles)]
    usual = [keys["small_blind"], big_blind, *straddles]
    if last and rising == sorted(rising) and usual + [0] * (len(blinds) - len(usual)) == blinds:
        return keys | {"straddles": tuple(straddles)}, None
    live = tuple(min(abs(blind), highest) for blind in blinds)
    return keys, Posts(live, position_of(last, len(blinds)))


def within_caps(kinds: Iterable[str], caps: Sequence[int]) -> bool:
    """Whether no street of these steps has more raises. Some rooms raise or lift the usual cap."""
    raises, street = Counter[int](), 0
    for kind in kinds:
        street += kind == "board"
        raises[street] += kind == "raise"
    return all(raises[street] <= cap for street, cap in enumerate(caps))


@lru_cache(maxsize=1024)
def _table(**keys: Any) -> TableConfig:
    return TableConfig(**keys)


def seated_table(stacks: Sequence[int], keys: dict[str, Any]) -> TableConfig:
    """The table with these keys and a seat for each stack."""
    listed = ["unlimited" if stack == UNLIMITED else min(stack, MAX_CHIPS) for stack in stacks]
    return _table(**keys, num_players=len(stacks), stacks=one_or_each(listed))
