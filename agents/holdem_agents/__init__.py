"""Who plays: the baselines, networks, saved agents and the shipped agents."""

from holdem_agents.baselines import BASELINES
from holdem_agents.loading import load_agent
from holdem_env.earlier.modules import forward

__all__ = ["BASELINES", "load_agent"]

forward(__name__, network="networks.policy")
