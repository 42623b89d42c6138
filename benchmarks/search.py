"""What search's decisions take, and what its depth limit costs. Prints figures for the docs.

python benchmarks/search.py times     # on one core, with nothing else running
python benchmarks/search.py limit
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from holdem_agents import SearchAgent, load_agent
from holdem_agents.search.menus import USUAL, Menu
from holdem_env import Hand, TableConfig, choose_action
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.notation import parse_cards
from holdem_env.game.events import STREET_NAMES
from holdem_env.game.lines import line_of
from holdem_solver import Spot
from holdem_solver.cfr.solver import Solver
from holdem_solver.tree.boards import Board
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.spot import starting_reaches


def times(table: TableConfig, hands: int, seed: int, effort: str) -> None:
    """Against the network, whose sizes the trees often lack."""
    search, network = SearchAgent("pretrained", table, effort), load_agent("pretrained", table)
    rng, seconds = np.random.default_rng(seed), defaultdict(list)
    for number in range(-5, hands):  # the first few load the kernels
        if number == 0:
            seconds.clear()
        hand = Hand(table, int(rng.integers(2**63)))
        while not hand.done:
            own, street, started = hand.actor == number % 2, hand.street, time.perf_counter()
            hand.step(choose_action(search if own else network, hand, rng))
            if own:
                seconds[street].append(time.perf_counter() - started)
    for street, each in sorted(seconds.items()):
        median, most = np.median(each), max(each)
        print(f"{STREET_NAMES[street]}: {median:.3f} s, at most {most:.2f} ({len(each)} decisions)")
    print(f"A hand: {sum(map(sum, seconds.values())) / hands:.3f} s (the mean of {hands:,})")


def _turns(table: TableConfig, seed: int) -> Iterator[Spot]:
    network, rng = load_agent("pretrained", table), np.random.default_rng(seed)
    while True:
        hand = Hand(table, int(rng.integers(2**63)))
        while not hand.done and hand.street < 2:
            hand.step(choose_action(network, hand, rng))
        if not hand.done:
            yield Spot.of_agent(network, table, line_of(hand), hand.board)


def _solved(solver: Solver, iterations: int) -> float:
    """Returns the seconds that it took."""
    started = time.perf_counter()
    for _ in range(iterations):
        solver.iterate()
    return time.perf_counter() - started


def limit(table: TableConfig, spots: int, seed: int) -> None:
    """Locks one player's turn to the depth-limited solve's, and solves the rest exactly."""
    rows = []
    for number, spot in zip(range(spots), _turns(table, seed), strict=False):
        root = Node.root(spot.state(), Menu(USUAL, street=2, raises=0))
        reaches, cards, player = starting_reaches(spot)[0], parse_cards(spot.board), number % 2
        short = Solver(Layout(root, Board.alone(cards)), reaches)
        whole = Layout(root, Board.root(cards, np.array(reaches), 5))
        free, locked = Solver(whole, reaches), Solver(whole, reaches)
        seconds = _solved(short, 150), _solved(free, 150)
        for node in whole.streets[0].rows:
            if node.player == player and node.street == root.street:
                chances, board = np.zeros((len(HOLDINGS), len(node.children))), short.layout.board
                chances[board.holdings[0]] = short.layout.chances(short.tree.totals, node, board)
                locked.lock(node, chances)
        _solved(locked, 150)
        rows.append((*seconds, 100 * (free.values()[player] - locked.values()[player])))
    quick, exact, loss = np.mean(rows, axis=0)
    print(f"{spots} turns: {quick:.2f} s in place of {exact:.1f}, for {loss:.2f}% of the pot")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["times", "limit"])
    parser.add_argument("--table", default="acpc-no-limit", type=TableConfig.load)
    parser.add_argument("--hands", type=int, default=300)
    parser.add_argument("--spots", type=int, default=8)
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--seed", type=int, default=2026)
    given = parser.parse_args()
    if given.what == "times":
        times(given.table, given.hands, given.seed, given.effort)
    else:
        limit(given.table, given.spots, given.seed)
