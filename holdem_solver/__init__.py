"""Ranges in play: how an agent plays every holding, and what right play is after the flop."""

from holdem_env.earlier.modules import forward
from holdem_solver.ranges.strategy import Strategy, agent_range, agent_strategy
from holdem_solver.solution import Solution
from holdem_solver.solving import solve
from holdem_solver.tree.spot import Spot

__all__ = ["Solution", "Spot", "Strategy", "agent_range", "agent_strategy", "solve"]

forward(__name__, sizes="tree.sizes", spot="tree.spot")
