"""The solver as a search uses it: stepped, locked, with every holding, and to a depth limit."""

import numpy as np
import pytest

from holdem_arena.exploit.equities import equities
from holdem_env import RaiseTo, Range
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.showdowns import Showdown
from holdem_solver import Spot
from holdem_solver.cfr.gadget import Gadget
from holdem_solver.cfr.passes import RESPOND
from holdem_solver.cfr.solver import Solver
from holdem_solver.tree.boards import Board
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.runouts import Runouts
from holdem_solver.tree.sizes import Bets
from holdem_solver.tree.spot import starting_reaches
from tests.solver.support import IP, OOP, TABLE, TO_RIVER, TO_TURN, TOY

POT_BETS = Bets.of([1], max_raises=1)


def place(holding):
    return int(Range(holding).weights.argmax())


def with_every_holding(spot, bets=POT_BETS):
    root = Node.root(spot.state(), bets)
    return Solver(Layout(root, Board.alone(parse_cards(spot.board))), starting_reaches(spot)[0])


def iterated(solver, times):
    for _ in range(times):
        solver.iterate()
    return solver


def chances(solver, node, holding):
    layout = solver.layout
    row = layout.board.holdings[node.player].tolist().index(place(holding))
    return layout.chances(solver.tree.totals, node, layout.board)[row]


def test_each_holding_has_a_value_and_one_of_weight_0_has_sound_play():
    solver = iterated(with_every_holding(TOY), 400)
    root, weight = solver.layout.root, solver.weights[1].sum()
    values = solver.holding_values(0)[root] / weight
    assert values[[place("AsAd"), place("QsQd")]] == pytest.approx([1.5, 0], abs=0.02)
    facing = root.children[RaiseTo(1000)]
    assert chances(solver, facing, "2h2s")[1] > 0.999 and chances(solver, facing, "5h4h")[0] > 0.999


def test_a_solve_goes_on_from_where_it_was_measured():
    stopped = iterated(with_every_holding(TOY), 20)
    early = stopped.exploitability()
    assert iterated(stopped, 80).exploitability() < early
    assert (stopped.tree.totals == iterated(with_every_holding(TOY), 100).tree.totals).all()


def test_locked_holdings_keep_their_play_and_the_rest_answers_it():
    solver = with_every_holding(TOY)
    root = solver.layout.root
    solver.lock(root, np.outer(Range("QQ").weights, [0.1, 0.9]))  # too many bluffs
    iterated(solver, 300)
    assert chances(solver, root, "QsQd") == pytest.approx([0.1, 0.9], abs=1e-4)
    assert chances(solver, root, "AsAd")[1] > 0.99
    assert chances(solver, root.children[RaiseTo(1000)], "KsKd")[1] > 0.99
    assert solver.values(RESPOND) == pytest.approx([(2 - 0.9) / 2, 1 - (2 - 0.9) / 2], abs=0.005)


@pytest.mark.parametrize("rake", [0, 0.05])
@pytest.mark.parametrize(("river", "error"), [([], 1e-4), ([1], 0.02)])
def test_a_depth_limit_gives_nearly_the_values_of_the_whole_tree(rake, river, error):
    spot = Spot(TABLE.replace(rake=rake), TO_TURN, "AhJc6s5s", "22+,A2s+,K9+,76s", "33+,A7+,Q9s+")
    bets = Bets.of({"turn": [0.5, "max"], "river": river}, max_raises=1)
    short = iterated(with_every_holding(spot, bets), 150)
    whole = iterated(Solver(Layout.of(spot, bets), starting_reaches(spot)[0]), 150)
    assert len(short.layout.streets) == 1 and len(whole.layout.streets) == 2
    assert short.values() == pytest.approx(whole.values(), abs=max(error, 0.002))


@pytest.mark.parametrize(("board", "error"), [("Ah9h6s5s", 1e-6), ("Ah9h6s", 0.03)])
def test_runouts_give_each_holdings_equity_with_card_removal(board, error):
    cards, reach = parse_cards(board), Range(f"{OOP},{IP}").without(board).weights
    showdown = Showdown(cards)
    holdings, facing = np.flatnonzero(showdown.possible), showdown.facing(reach)
    margins = Runouts(cards, 5, holdings).margins_against(reach[holdings])
    for row in range(0, len(holdings), 97):
        exact = (2 * equities(HOLDINGS[holdings[row]].tolist(), cards, 5) - 1) @ reach
        assert (margins[row] - exact) / 2 / facing[holdings[row]] == pytest.approx(0, abs=error)


def test_the_gadget_finds_the_answer_that_leaves_a_new_bet_no_gain():
    """Aces are worth 1.5 pots and queens nothing, so a bet of the pot is called half the time."""
    spot = Spot(TABLE, f"{TO_RIVER} / r1000", TOY.board, "AA,QQ", "KK")
    solver = with_every_holding(spot)
    staying_out = (Range("AA").weights * 1.5 + 1) / 2  # counted from after the bet
    facing = Showdown(parse_cards(spot.board)).facing(solver.weights[1])
    gadget = Gadget(solver, 0, staying_out * facing, least=0.001)
    for _ in range(600):
        gadget.iterate()
    assert chances(solver, solver.layout.root, "KsKd") == pytest.approx([0.5, 0.5], abs=0.03)
    assert gadget.bets[place("QsQd")] == pytest.approx(gadget.bets[place("AsAd")] / 2, abs=0.05)
