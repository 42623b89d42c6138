"""Writes hands in the Poker Hand History format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import tomli_w

from holdem_env.errors import HoldemError
from holdem_env.game.events import DECISIONS
from holdem_env.game.hand import Hand
from holdem_env.game.view import View
from holdem_env.histories.phh_file import read_phh
from holdem_env.histories.phh_reader import (
    EQUAL_BLINDS,
    LIMIT_CAP,
    OWN_FIELD,
    OWN_KEYS,
    OWN_VERSION,
)
from holdem_env.histories.writing import (
    antes_and_blinds,
    has_sites_rake,
    names_of,
    positions,
    require_readable,
    unasked_seat,
    whole_view,
    written_stacks,
)
from holdem_env.limits import MOST_FINITE
from holdem_env.table.config import TableConfig

_VERBS = {"fold": "f", "check": "cc", "call": "cc"}


@lru_cache(maxsize=4096, typed=True)
def _plain(value: str | float | bool) -> str:
    return tomli_w.dumps({"k": value}).removeprefix("k = ").rstrip("\n")


def _toml(value: Any) -> str:
    """A value on one line, as PHH files have them."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_toml(item)}' for key, item in value.items())} }}"
    return str(value) if type(value) is int else _plain(value)


@lru_cache(maxsize=256)
def _betting_fields(table: TableConfig, as_limit: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """PHH's fields for the bet sizes, and the keys that a reader could not tell from them."""
    if as_limit:
        fields = {"small_bet": table.small_bet, "big_bet": table.big_bet}
        implied = TableConfig(
            betting="fixed_limit",
            max_raises=LIMIT_CAP,
            small_bet=table.small_bet,
            big_bet=table.big_bet,
        )
    else:
        fields = {"min_bet": (least := min(table.small_bet, table.big_bet))}
        implied = TableConfig(small_bet=least, big_bet=least)
    own = {
        key: getattr(table, key) for key in OWN_KEYS if getattr(table, key) != getattr(implied, key)
    }
    if table.raise_sizes == TableConfig(betting=table.betting).raise_sizes:
        own.pop("raise_sizes", None)
    else:
        own["raise_sizes"] = table.raise_sizes
    return fields, own


def _owed_check(hand: Hand, view: View) -> int | None:
    """PokerKit asks the last player with chips if, at the deal, anyone could have bet more."""
    seat = unasked_seat(view)
    if seat is None:
        return None
    reach = [s - ante for s, ante in zip(hand.starting_stacks, hand._by_seat("ante"), strict=True)]
    return seat if sorted(reach)[-2] > hand._by_seat("blind")[seat] else None


def _actions(hand: Hand, view: View, viewer: int | None) -> list[str]:
    labels: dict[int | None, str] = {
        seat: f"p{place}" for place, seat in enumerate(positions(view), 1)
    }
    holes = hand.hole_cards
    actions = [
        f"d dh {labels[seat]} {''.join(holes[seat]) if viewer in (None, seat) else '????'}"
        for seat in positions(view)
    ]
    boards: list[str] = []  # held back, as all-in players show before the rest is dealt
    for event in view.events:
        if event.kind == "board":
            boards.append(f"d db {''.join(event.cards)}")
        elif event.kind in DECISIONS:
            verb = _VERBS.get(event.kind) or f"cbr {event.amount}"
            actions += [*boards, f"{labels[event.seat]} {verb}"]
            boards.clear()
    if (seat := _owed_check(hand, view)) is not None:
        actions.append(f"{labels[seat]} cc")
    shows = [event for event in view.events if event.kind == "show"]
    actions += [f"{labels[event.seat]} sm {''.join(event.cards)}" for event in shows]
    if shows:
        live = (seat for seat in positions(view) if view.status[seat] != "folded")
        actions += [f"{labels[seat]} sm" for seat in live if not view.shown[seat]]
    return actions + boards


def _both_act_on_equal_blinds(hand: Hand, view: View) -> bool:
    """Heads-up, PokerKit would then have the button act last.

    The button's blind is written as 0 and its check as a call, which moves the same chips.
    """
    order, table = positions(view), view.table
    if len(order) > 2 or table.small_blind != table.big_blind:
        return False
    antes, stacks = hand._by_seat("ante"), hand.starting_stacks
    return all(stacks[seat] > antes[seat] + table.big_blind for seat in order)


def to_phh(hand: Hand, players: Sequence[str] | None = None, viewer: int | None = None) -> str:
    """One hand as PHH. `players` are names by seat; `viewer` hides what that seat did not see."""
    view = whole_view(hand)
    table, order, (antes, blinds) = view.table, positions(view), antes_and_blinds(view)
    raises = Counter(event.street for event in view.events if event.kind == "raise")
    as_limit = table.betting == "fixed_limit" and max(raises.values(), default=0) <= LIMIT_CAP
    sizes, own = _betting_fields(table, as_limit)
    if _both_act_on_equal_blinds(hand, view):
        blinds[0], own = 0, own | {EQUAL_BLINDS: True}
    by_seat = hand.starting_stacks
    starting = written_stacks([by_seat[seat] for seat in order], view)
    fields: dict[str, Any] = {
        "variant": "FT" if as_limit else "NT",
        "ante_trimming_status": table.ante_trimming,
        "antes": antes,
        "blinds_or_straddles": blinds,
        **sizes,
        "starting_stacks": starting,
        "actions": _actions(hand, view, None if viewer is None else hand._seat(viewer)),
        "seats": [seat + 1 for seat in order],
        "seat_count": table.num_players,
        "players": names_of(players, view),
    }
    if view.payoffs is not None:
        pairs = zip(starting, order, strict=True)
        fields["finishing_stacks"] = [chips + view.payoffs[seat] for chips, seat in pairs]
    if has_sites_rake(hand):
        fields["winnings"] = [hand._by_seat("won")[seat] for seat in order]
    if unlimited := [f"p{n}" for n, seat in enumerate(order, 1) if by_seat[seat] >= MOST_FINITE]:
        own = own | {"unlimited": unlimited}
    fields[OWN_FIELD] = {"version": OWN_VERSION, **own}
    text = "".join(f"{key} = {_toml(value)}\n" for key, value in fields.items())
    require_readable(text, hand, "PHH", read_phh)
    return text


def numbered(number: int, phh: str) -> str:
    """A hand as one of many in a .phhs file."""
    return ("\n" if number > 1 else "") + f"[{number}]\n{phh}"


def dumps_phhs(
    hands: Iterable[Hand], players: Sequence[str] | None = None, viewer: int | None = None
) -> str:
    """The text of a .phhs file, with each hand as `to_phh` writes it."""
    return "".join(numbered(n, to_phh(hand, players, viewer)) for n, hand in enumerate(hands, 1))


class ManyHands:
    """The text of a .phhs file."""

    holds = "many hands"

    def hand(self, number: int, hand: Hand, players: Sequence[str] | None) -> str:
        return numbered(number + 1, to_phh(hand, players))

    def end(self) -> str:
        return ""


class OneHand(ManyHands):
    """The text of a .phh file."""

    holds = "one hand"

    def hand(self, number: int, hand: Hand, players: Sequence[str] | None) -> str:
        if number:
            raise HoldemError("a .phh file can hold only one hand; end its name in .phhs")
        return to_phh(hand, players)
