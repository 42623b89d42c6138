"""Reads the options of `holdem solve`, and refuses a bad one before the long work begins."""

import re
from collections.abc import Mapping, Sequence

from holdem_env import Agent, HoldemError, PublicState, Range, TableConfig
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.range_notation import MAX_CHARACTERS
from holdem_env.files import quoted, read_text
from holdem_solver import Spot, agent_range
from holdem_solver.tree.following import node_after
from holdem_solver.tree.locks import PlainLocks
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.sizes import Bets, Sizes, read_sizes


def read_range(text: str, option: str) -> Range:
    """A range as it is typed, or from the file after an @."""
    try:
        return Range(read_text(text[1:], 4 * MAX_CHARACTERS) if text.startswith("@") else text)
    except HoldemError as error:
        raise HoldemError(f"{option}: {error}") from None


def _sizes(text: str, option: str) -> list[float | str]:
    words = re.findall(r"[^\s,;]+", re.sub(r"\s+(?=[%x×])", "", text.lower()))
    sizes = [float(w) if re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", w) else w for w in words]
    try:
        if not sizes:
            raise HoldemError(f"{quoted(text)} lists no size; write none for no bets")
        read_sizes(sizes := [] if sizes == ["none"] else sizes)
    except HoldemError as error:
        raise HoldemError(f"{option}: {error}") from None
    return sizes


def sizes_by_key(sizes: str | None, streets: Mapping[str, str | None]) -> Sizes:
    """From texts such as "50%,max; ip raise: 3x", for all streets and for each."""
    found = {}
    for street, text in {"": sizes, **streets}.items():
        if text is not None:
            first, *rest = re.split(r"(?:^|;)([^;:]*):", text)
            parts = [("", first)] * bool(first.strip() or not rest)
            for key, own in [*parts, *zip(rest[::2], rest[1::2], strict=True)]:
                found[f"{street} {key}"] = _sizes(own, f"--{street}{'-' * bool(street)}sizes")
    return found


def read_locks(texts: Sequence[str]) -> PlainLocks:
    """From texts such as "k: AA,KK = 0,0,1"."""
    locks: PlainLocks = {}
    for text in texts:
        try:
            line, held, chances = re.fullmatch(r"([^:]*):(.+)=(.+)", text).groups()  # type: ignore[union-attr]
            numbers = re.findall(r"([^\s,;%]+) *(%?)", chances)
            given = [float(number) / (100 if percent else 1) for number, percent in numbers]
        except (AttributeError, ValueError):
            raise HoldemError(
                f"--lock: write LINE: RANGE = CHANCES, as in 'k: AA = 0,1', not {quoted(text)}"
            ) from None
        locks.setdefault(line.strip(), {})[read_range(held.strip(), "--lock").text()] = given
    return locks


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
        state = PublicState(node_after(Node.root(spot.state(), bets), then).hand, board)
        held = spot.ranges[spot.seats.index(state.actor)].without(board)
    except HoldemError as error:
        raise HoldemError(f"--then and --deal: {error}") from None
    if cards is not None and not (cards.weights * held.weights).any():
        raise HoldemError(f"--cards: the player to act has none of {quoted(cards)}")
