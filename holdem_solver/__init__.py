"""What right play is after the flop: spots, their trees, and Discounted CFR."""

from holdem_solver.asking import agent_range
from holdem_solver.cfr import solve
from holdem_solver.solution import Solution, Strategy
from holdem_solver.spot import Spot

__all__ = ["Solution", "Spot", "Strategy", "agent_range", "solve"]
