"""View: all that one seat knows of a hand, the way back from it to a record, and its text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import numpy as np

from holdem_env.arrays import Array
from holdem_env.earlier import release_1
from holdem_env.earlier.records import current_records
from holdem_env.engine import direct, single
from holdem_env.engine.state import NOBODY
from holdem_env.errors import HoldemError
from holdem_env.game.actions import Legal, RaiseTo
from holdem_env.game.events import (
    PHRASES,
    STREET_NAMES,
    Event,
    Status,
    played_actions,
    position_names,
    verb,
)
from holdem_env.game.records import dealt_record, fixed_cards, replay
from holdem_env.limits import MOST_FINITE, UNLIMITED
from holdem_env.settings import whole_number
from holdem_env.table.config import TableConfig
from holdem_env.table.setup import Setup, seed_value, set_up
from holdem_env.table.sizes import RaiseSize, size_array

_POSITIONS = {
    "BTN": "button",
    "SB": "small blind",
    "BB": "big blind",
    "UTG": "under the gun",
    "LJ": "lojack",
    "HJ": "hijack",
    "CO": "cutoff",
}


@dataclass(frozen=True, slots=True)
class Pot:
    """The main pot or a side pot.

    `amount` is its chips, and `contenders` the seats that can win it. `winners` are those that
    did, several for a split, and is empty until the hand is over.
    """

    amount: int
    contenders: tuple[int, ...]
    winners: tuple[int, ...] = ()


@dataclass(frozen=True)
class View:
    """All that one seat knows of a hand, in exact chips. `str(view)` says it in plain words.

    Attributes:
        table: The rules and stakes.
        seat: Whose view this is.
        button: The dealer's seat.
        actor: The seat to act, or None when the hand is over.
        street: 0 before the flop, up to 3 on the river.
        hole_cards: The seat's own two cards, such as ("As", "Kd").
        board: The shared cards dealt so far.
        pot: Every chip put in, this street's bets included.
        stacks: By seat, the chips behind.
        bets: By seat, the chips bet on this street.
        status: By seat, "active", "all_in", "folded" or "out" (an empty seat).
        legal: What the seat may do; nothing out of turn.
        events: What has happened, in order.
        shown: By seat, the cards shown at the showdown.
        payoffs: By seat, the net chips, or None until the hand is over.
        first_big_blind: The big blind of the first level if the blinds have risen, else None.
    """

    table: TableConfig
    seat: int
    button: int
    actor: int | None
    street: int
    hole_cards: tuple[str, ...]
    board: tuple[str, ...]
    pot: int
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    status: tuple[Status, ...]
    legal: Legal
    events: tuple[Event, ...]
    shown: tuple[tuple[str, ...], ...]
    payoffs: tuple[int, ...] | None
    first_big_blind: int | None = None
    # Where the events cannot rebuild the hand: the engine's record without cards, and its version.
    _record: tuple[int, Array] | None = field(default=None, repr=False, compare=False)
    # The same for any long hand, so that an observation need not play it all again.
    _shortcut: tuple[int, Array] | None = field(default=None, repr=False, compare=False)

    @property
    def done(self) -> bool:
        """Whether the hand is over."""
        return self.actor is None

    @property
    def complete(self) -> bool:
        """Whether `events` has every action. A batch's hand keeps only its last 128."""
        return self._record is None

    def observation(self, raise_sizes: Sequence[RaiseSize] | None = None) -> dict[str, Array]:
        """What `hand.observe(seat)` gives, so that a bot can ask a policy or a network."""
        view = self if self._shortcut is None else replace(self, _record=self._shortcut)
        setup, record, _ = replayed_record(view, 0)
        sizes = setup.sizes if raise_sizes is None else size_array(raise_sizes)
        out, mask = np.empty(setup.observation_size, np.float32), np.empty(len(sizes) + 2, np.int8)
        direct.observe(setup.rule_bytes, record.view(np.uint8), sizes, self.seat, out, mask)
        return {"observation": out, "action_mask": mask}

    def __str__(self) -> str:
        return _describe(self)

    def __setstate__(self, state: Any) -> None:
        vars(self).update(release_1.view_state(state))


def chosen_actions(view: View) -> list[int | RaiseTo]:
    """The hand's actions, less those with which an endgame opens."""
    return played_actions(view.events)[set_up(view.table).opening_length :]


def _starting_stacks(view: View) -> list[int]:
    if view.payoffs is not None:
        return [chips - net for chips, net in zip(view.stacks, view.payoffs, strict=True)]
    stacks, bets = list(view.stacks), [0] * len(view.stacks)
    for event in view.events:
        if event.seat is None:
            bets = [0] * len(bets)
        else:
            chips = event.amount - bets[event.seat] * (event.kind == "raise")
            stacks[event.seat] += chips
            bets[event.seat] += chips * (event.kind != "ante")
    return stacks


def earliest_record(view: View, seed: int | None) -> tuple[Setup, Array]:
    """The hand before the view's first action, or as it stands if the view is not complete.

    Only the cards that the view holds are right, and the others may be UNKNOWN.
    """
    setup = set_up(view.table, False, view.first_big_blind or 0)
    players, seats = view.table.num_players, range(view.table.num_players)
    holes = [view.hole_cards if seat == view.seat else view.shown[seat] for seat in seats]
    cards = fixed_cards(players, [hole or None for hole in holes], view.board)
    if view._record is not None:
        version, stored = view._record
        record = current_records(stored, version)
        record["cards"] = cards
        return setup, record
    stacks = _starting_stacks(view)
    # Anyone can make a View, and the kernels trust what they are given.
    seated = [seat for seat, chips in enumerate(stacks) if chips >= 1]
    possible = len(stacks) == players and all(0 <= chips <= UNLIMITED for chips in stacks)
    if not possible or len(seated) < 2 or view.button not in seated:
        raise HoldemError("its stacks and button do not fit its table")
    record = dealt_record(setup, np.array(stacks, np.int64), cards, seed, view.button)
    if view.done:
        record["mucks"] = sum(1 << seat for seat in seats if not view.shown[seat])
        if record["forced"][0]:
            replay(setup, record, [1])
    return setup, record


def replayed_record(view: View, seed: int | None) -> tuple[Setup, Array, tuple[int, ...]]:
    """The hand as it stands, unseen cards dealt anew, and the actions that have left its ring."""
    try:
        setup, record = earliest_record(view, seed)
        earlier = replay(setup, record, chosen_actions(view) if view.complete else ())
        t, actor = record[0], NOBODY if view.actor is None else view.actor
        seats = t["seats"][: view.table.num_players]
        now = t["actor"], t["street"], t["pot"], *seats["stack"], *seats["bet"]
        told = actor, max(0, len(view.board) - 2), view.pot, *view.stacks, *view.bets
        if now != told or len(view.board) in (1, 2):
            raise HoldemError("its events lead to another state")
    except (HoldemError, IndexError) as error:
        raise HoldemError(f"no hand gives this view: {error}") from None
    seat = whole_number(view.seat, 0, view.table.num_players - 1, "seat")
    single.resample(setup.rule_bytes, record.view(np.uint8), seat, seed_value(seed))
    return setup, record, earlier


def _game(view: View, players: int) -> str:
    table = view.table
    structure = table.betting.replace("_", "-").capitalize()
    parts = [
        f"{structure} Texas hold'em, {players} players.",
        f"Blinds {table.small_blind}/{table.big_blind}.",
    ]
    if table.betting == "fixed_limit":
        later = f", and {table.big_bet} after the flop's betting" * (table.streets > 2)
        parts.append(f"Bets and raises are {table.small_bet}{later}.")
    if table.streets < len(STREET_NAMES):
        parts.append(f"No cards come after the {STREET_NAMES[table.streets - 1]}.")
    if endgame := table.endgame:
        parts.append(
            f"The big blind is dealt one of {endgame.oop}, the button one of {endgame.ip}."
        )
        if endgame.cards_to_come:
            parts.append(f"The last board card is one of {endgame.cards_to_come}.")
    if table.rake:
        cap = "" if table.rake_cap == "none" else f", up to {table.rake_cap}"
        parts.append(f"The house takes {100 * table.rake:g}% of a pot that sees a flop{cap}.")
    return " ".join(parts)


def _player(view: View, seat: int, names: list[str]) -> str:
    name, heads_up = names[seat], "SB" not in names
    role = "button and small blind" if name == "BTN" and heads_up else _POSITIONS.get(name)
    who = ", ".join(filter(None, (role, f"seat {seat}", "you" * (seat == view.seat))))
    chips = "unlimited" if view.stacks[seat] > MOST_FINITE else view.stacks[seat]
    facts = [f"stack {chips}"]
    if view.bets[seat]:
        facts.append(f"{view.bets[seat]} bet on this street")
    if view.payoffs is not None:
        facts.append(f"result {view.payoffs[seat]:+}")
    if view.status[seat] == "folded" or (view.status[seat] == "all_in" and not view.done):
        facts.append(view.status[seat].replace("_", "-"))
    return f"- {name} ({who}): {', '.join(facts)}"


def _streets(view: View, names: list[str]) -> Iterator[str]:
    for street, events in groupby(view.events, lambda event: event.street):
        heading, told, earlier = STREET_NAMES[street].capitalize(), [], list[Event]()
        for event in events:
            if event.seat is None:
                heading += f" [{' '.join(event.cards)}]"
            elif event.kind != "hole":
                phrase = PHRASES[verb(event, earlier)].format(event.amount)
                told.append(" ".join((names[event.seat], phrase, *event.cards)))
            earlier.append(event)
        yield f"{heading}: {', '.join(told) or 'no betting'}."


def _raising(view: View, least: int, most: int) -> str:
    words = "raise to" if view.street == 0 or any(view.bets) else "bet"
    if most >= MOST_FINITE:
        return f"{words} {least} or more"
    amounts = f"any amount from {least} to {most}" if most > least else least
    all_in = most == view.stacks[view.seat] + view.bets[view.seat]
    return f"{words} {amounts}{' (all-in)' * all_in}"


def _turn(view: View, names: list[str]) -> str:
    if view.actor is None:
        return "Play is over."
    if view.actor != view.seat:
        return f"{names[view.actor]} is to act."
    legal, choices = view.legal, ["fold"] * view.legal.can_fold
    if legal.can_call:
        all_in = " (all-in)" * (legal.call_amount == view.stacks[view.seat])
        choices.append(f"call {legal.call_amount}{all_in}" if legal.call_amount else "check")
    if legal.raise_to:
        choices.append(_raising(view, *legal.raise_to))
    note = ' "Raise to" names your total for this street.' * ("raise to" in "".join(choices))
    return f"It is your turn. You may: {'; '.join(choices)}.{note}"


def _describe(view: View) -> str:
    """The situation in plain words, for a person or a language model."""
    names, seats = position_names(view.status, view.button), len(view.status)
    clockwise = ((view.button + step) % seats for step in range(1, seats + 1))
    players = [_player(view, seat, names) for seat in clockwise if names[seat]]
    you = f"You are {names[view.seat]} and hold {' '.join(view.hole_cards)}."
    lines = [
        _game(view, len(players)),
        you if names[view.seat] else "You are not in this hand.",
        "Players, clockwise:",
        *players,
        *["Only the latest actions are listed."] * (not view.complete),
        *_streets(view, names),
        f"Board: {' '.join(view.board) or 'none'}.",
        f"Pot: {view.pot}{', bets on this street included' * any(view.bets)}.",
        _turn(view, names),
    ]
    return "\n".join(lines)
