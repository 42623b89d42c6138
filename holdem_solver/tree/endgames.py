"""A spot as a table of its own, whose every hand begins there."""

from typing import Any

from holdem_env import HoldemError, PublicState, Range, TableConfig
from holdem_env.game.lines import hand_after
from holdem_env.limits import UNLIMITED
from holdem_solver.tree.nodes import players_of


def checked_to(street: int, pot: int, behind: int, blind: int) -> tuple[dict[str, Any], str]:
    """The keys and the line of a heads-up table that comes to a street with these chips.

    What the blinds leave of the pot is an ante there, and the earlier streets are checked.
    """
    dead = pot - 2 * blind
    antes = dead // 2, dead - dead // 2
    keys = {
        "num_players": 2,
        "stacks": behind + blind + antes[1],
        "ante": antes,
        "ante_trimming": False,
        "straddles": (),
        "allow_limp": True,
    }
    return keys, " / ".join(["c k", *["k k"] * (street - 1)])


def _two_equal_stacks(state: PublicState) -> tuple[dict[str, Any], str]:
    """The same for a decision at any table, with the smaller of the two stacks."""
    seats = players_of(state)
    behind = min(state.stacks[seat] + state.bets[seat] for seat in seats)
    pot = state.pot - sum(state.bets[seat] for seat in seats)
    keys, line = checked_to(state.street, pot, behind, state.table.big_blind)
    words, bets = [], dict.fromkeys(seats, 0)
    for event in state.events():
        if event.street == state.street and event.seat in bets:
            before = max(bets.values())
            bets[event.seat] = event.amount + (event.kind != "raise") * bets[event.seat]
            # To call a third player's bet is, between these two, to make it.
            words.append(
                f"r{min(bets[event.seat], behind)}"
                if bets[event.seat] > before
                else "call"
                if before
                else "k"
            )
    if all(state.table.starting_stacks[seat] == UNLIMITED for seat in seats):
        keys["stacks"] = "unlimited"
    return keys, f"{line} / {' '.join(words)}"


def _repeats(state: PublicState, table: TableConfig, line: str) -> bool:
    """Whether the line leaves the same player with the same price and the same least raise."""
    try:
        hand = hand_after(table, line, state.board)
    except HoldemError:
        return False
    ours, theirs = hand.legal, state.legal
    least = [min(each.raise_to or [0]) for each in (ours, theirs)]
    same_raise = least[0] == least[1] or least[0] == hand.stacks[hand.actor or 0] + min(hand.bets)
    same_player = hand.actor == players_of(state).index(state.actor)
    return same_player and ours.call_amount == theirs.call_amount and same_raise


def endgame_table(state: PublicState, ranges: tuple[Range, Range]) -> TableConfig:
    """The table for a decision between two players. Their ranges go out of position first."""
    table, line = state.table, state.line
    if table.num_players > 2 or len(set(table.starting_stacks)) > 1:
        keys, line = _two_equal_stacks(state)
        table = table.replace(**keys)
        if not _repeats(state, table, line):
            raise HoldemError(
                "two players with equal stacks cannot repeat this street's betting so far; "
                "take the spot from the street's start"
            )
    oop, ip = (each.text() for each in ranges)
    board = "".join(state.board)
    return table.replace(endgame={"line": line.strip(" /"), "board": board, "oop": oop, "ip": ip})
