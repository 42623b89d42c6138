"""A match that starts every hand at one spot, with cards drawn from its ranges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from holdem_agents.loading import as_agent
from holdem_arena.long_hands import turns_until
from holdem_arena.match import MAX_HANDS
from holdem_arena.players.seating import Networks, network_of_each
from holdem_arena.variance.estimates import mean_and_half
from holdem_env import Agent, HoldemError, RaiseTo
from holdem_env.arrays import Array
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.ranges import deal_from
from holdem_env.game.agents import choose_moves, one_torch_thread
from holdem_env.game.events import played_actions
from holdem_env.game.protocols import AgentLike
from holdem_env.game.tables import Tables
from holdem_env.kernels import BOARD, CALL, FOLD, NOBODY
from holdem_env.settings import whole_number
from holdem_env.table.setup import set_up
from holdem_solver import Spot
from holdem_solver.tree.spot import require_spot

_AT_ONCE = 20_000  # hands


@dataclass(frozen=True)
class SpotResult:
    """What `play_spot` returns. Pairs are out of position, then in position.

    Attributes:
        values: The chips that each took from the pot on average, less later bets, as in a solution.
        ci95: Half the 95% interval of each.
        hands: The hands played.
    """

    values: tuple[float, float]
    ci95: tuple[float, float]
    hands: int


def _cards(spot: Spot, count: int, places: int, rng: np.random.Generator) -> Array:
    """The cards of so many records: the spot's, and a shuffled deck's in the other places."""
    board = parse_cards(spot.board)
    holes = deal_from(spot.ranges, count, rng).reshape(count, 4)
    known = np.c_[holes, np.tile(board, (count, 1))]
    fixed = [2 * seat + card for seat in spot.seats for card in (0, 1)]
    fixed += range(BOARD, BOARD + len(board))
    order, cards = rng.random((count, 52)), np.empty((count, places), np.uint8)
    np.put_along_axis(order, known, np.inf, axis=1)
    cards[:, fixed] = known
    cards[:, np.delete(np.arange(places), fixed)] = order.argsort(axis=1)[:, : places - len(fixed)]
    return cards


def _play_out(players: list[Agent], spot: Spot, count: int, rng: np.random.Generator) -> Array:
    """By hand, what the two players win from the spot on."""
    tables = Tables(set_up(spot.table), count)
    tables.deal(tables.all_rows, 0, tables.all_rows)
    tables.records["cards"] = _cards(spot, count, tables.records["cards"].shape[1], rng)
    for action in played_actions(spot.state().events()):
        move = action.amount if isinstance(action, RaiseTo) else CALL if action else FOLD
        tables.play(tables.all_rows, np.full(count, move))
    before = tables.records["seats"]["stack"][:, spot.seats]
    for _ in turns_until(lambda: bool((tables.actors == NOBODY).all())):
        for seat, player in zip(spot.seats, players, strict=True):
            if len(rows := np.flatnonzero(tables.actors == seat)):
                tables.play(rows, choose_moves(player, tables, rows, rng))
    return tables.records["seats"]["stack"][:, spot.seats] - before


def play_spot(
    agents: Sequence[AgentLike],
    spot: Spot,
    hands: int = 20_000,
    seed: int = 0,
    *,
    network: Networks = None,
) -> SpotResult:
    """Plays hands from a spot to their end. The players keep their seats and their ranges.

        result = play_spot([solution, "equity"], solution.spot)
        print(result.values[0], "±", result.ci95[0], "against", solution.values[0])

    Args:
        agents: Who is out of position, and who is in position: policies, range players, a
            `Solution`, bots that keep no memory, or what names one to `load_agent`.
        hands: From 2 to 10 million.
        seed: The same seed and agents give the same result.
        network: Your own network class for saved agents that need one, as in `play_match`.
    """
    if isinstance(agents, str) or len(agents) != 2:
        raise HoldemError("a spot takes a list of two agents: out of position, then in position")
    pairs = zip(agents, network_of_each(network, 2), strict=True)
    players = [as_agent(agent, require_spot(spot).table, own) for agent, own in pairs]
    hands = whole_number(hands, 2, MAX_HANDS, "hands")
    rng = np.random.default_rng(whole_number(seed, 0, 2**64 - 1, "seed"))
    counts = (min(_AT_ONCE, hands - start) for start in range(0, hands, _AT_ONCE))
    with one_torch_thread():
        results = [_play_out(players, spot, count, rng) for count in counts]
    first, second = map(mean_and_half, np.concatenate(results, dtype=float).T)
    return SpotResult((first[0], second[0]), (first[1], second[1]), hands)
