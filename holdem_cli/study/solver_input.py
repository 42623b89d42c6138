"""Reads the options of `holdem solve`, and refuses a bad one before the long work begins."""

import re
from collections.abc import Mapping

from holdem_env import Agent, HoldemError, Range, TableConfig
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.range_notation import MAX_CHARACTERS
from holdem_env.files import quoted, read_text
from holdem_solver import Spot, agent_range
from holdem_solver.tree.following import along
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.sizes import DEFAULT_SIZES, Bets, Sizes, typed_sizes


def read_range(text: str, option: str) -> Range:
    """A range as it is typed, or from the file after an @."""
    try:
        return Range(read_text(text[1:], 4 * MAX_CHARACTERS) if text.startswith("@") else text)
    except HoldemError as error:
        raise HoldemError(f"{option}: {error}") from None


def _sizes(text: str, option: str) -> list[float | str]:
    words = re.findall(r"[^\s,;]+", re.sub(r"\s+%", "%", text.lower()))
    sizes = [float(w) if re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", w) else w for w in words]
    try:
        if not sizes:
            raise HoldemError(f"{quoted(text)} lists no size; write none for no bets")
        typed_sizes(sizes := [] if sizes == ["none"] else sizes)
    except HoldemError as error:
        raise HoldemError(f"{option}: {error}") from None
    return sizes


def read_sizes(sizes: str | None, streets: Mapping[str, str | None]) -> Sizes:
    """By street, from texts such as "0.5,100%,max"."""
    usual = DEFAULT_SIZES if sizes is None else _sizes(sizes, "--sizes")
    return {
        street: usual if own is None else _sizes(own, f"--{street}-sizes")
        for street, own in streets.items()
    }


def spot_of(
    table: TableConfig, line: str, board: str, oop: str | None, ip: str | None, agent: Agent | None
) -> Spot:
    """A range that is not given is the agent's, or else the table's."""

    def range_of(seat: int, text: str | None, option: str) -> Range | None:
        if text is None and agent is not None:
            return agent_range(agent, table, line, board, seat)
        return None if text is None else read_range(text, option)

    first, second = Spot(table, line, board).seats
    return Spot(table, line, board, range_of(first, oop, "--oop"), range_of(second, ip, "--ip"))


def check_decision(spot: Spot, bets: Bets, then: str, deal: str, cards: Range | None) -> None:
    """Raises unless the tree will have the decision that is to be shown, with these holdings."""
    try:
        board = [*parse_cards(spot.board), *parse_cards(deal)]
        state = along(Node.root(spot.state(), bets), then, board)
        held = spot.ranges[spot.seats.index(state.actor)].without(board)
    except HoldemError as error:
        raise HoldemError(f"--then and --deal: {error}") from None
    if cards is not None and not (cards.weights * held.weights).any():
        raise HoldemError(f"--cards: the player to act has none of {quoted(cards)}")
