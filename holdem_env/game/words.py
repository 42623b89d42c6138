"""A hand in words: positions, actions, and a seat's whole situation."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from holdem_env.game.view import STREET_NAMES, Event, Status, View
from holdem_env.limits import MOST_FINITE

# What a player does, by `verb`. The gap takes the event's amount.
PHRASES = {
    "ante": "antes {}",
    "blind": "posts {}",
    "fold": "folds",
    "check": "checks",
    "call": "calls {}",
    "bet": "bets {}",
    "raise": "raises to {}",
    "return": "takes back {}",
    "show": "shows",
    "win": "wins {}",
}
_POSITIONS = {
    "BTN": "button",
    "SB": "small blind",
    "BB": "big blind",
    "UTG": "under the gun",
    "LJ": "lojack",
    "HJ": "hijack",
    "CO": "cutoff",
}


def position_names(status: Sequence[Status], button: int) -> list[str]:
    """Each seat's position, such as "BTN" or "UTG"; empty for a seat that is out."""
    clockwise = ((button + step) % len(status) for step in range(len(status)))
    order = [seat for seat in clockwise if status[seat] != "out"]
    others = max(0, len(order) - 3)
    late = ["LJ", "HJ", "CO"][max(0, 4 - others) :]
    early = [f"UTG+{after}" if after else "UTG" for after in range(others - len(late))]
    names = ["BTN", "BB"] if len(order) == 2 else ["BTN", "SB", "BB", *early, *late]
    named = dict(zip(order, names, strict=True))
    return [named.get(seat, "") for seat in range(len(status))]


def verb(event: Event, earlier: Sequence[Event]) -> str:
    """The event's kind, except that the first raise of a later street is a "bet"."""
    if event.kind != "raise" or not event.street:
        return event.kind
    last = next((other for other in reversed(earlier) if other.kind == "raise"), None)
    return "raise" if last and last.street == event.street else "bet"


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


def describe(view: View) -> str:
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
