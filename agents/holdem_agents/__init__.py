"""Who plays: the baselines, networks, saved agents and the shipped agents."""

from typing import TYPE_CHECKING

from holdem_agents.baselines import BASELINES
from holdem_agents.chat import ChatBot
from holdem_agents.loading import load_agent
from holdem_agents.tabular import TabularPolicy
from holdem_env.earlier.modules import forward
from holdem_env.features.rows import features
from holdem_env.lazy import load_lazily

__all__ = [
    "BASELINES",
    "ChatBot",
    "NetworkPolicy",
    "SearchAgent",
    "TabularPolicy",
    "features",
    "load_agent",
    "save_agent",
]

if TYPE_CHECKING:
    from holdem_agents.networks.policy import NetworkPolicy
    from holdem_agents.networks.saved import save_agent
    from holdem_agents.search.agent import SearchAgent
else:  # torch and the solver are slow to import
    load_lazily(
        globals(),
        {
            "networks.policy": "NetworkPolicy",
            "search.agent": "SearchAgent",
            "networks.saved": "save_agent",
        },
    )

forward(__name__, network="networks.policy")
