"""Who plays: the baselines, networks, saved agents and the shipped agents."""

import importlib
from typing import TYPE_CHECKING

from holdem_agents.baselines import BASELINES
from holdem_agents.inputs.features import features
from holdem_agents.loading import load_agent
from holdem_agents.tabular import TabularPolicy
from holdem_env.earlier.modules import forward

__all__ = [
    "BASELINES",
    "NetworkPolicy",
    "SearchAgent",
    "TabularPolicy",
    "features",
    "load_agent",
    "save_agent",
]

# These are slow to import, as torch and the solver are, so each is loaded at its first use.
_LAZY = {
    "NetworkPolicy": "networks.policy",
    "SearchAgent": "search.agent",
    "save_agent": "networks.saved",
}

if TYPE_CHECKING:
    from holdem_agents.networks.policy import NetworkPolicy
    from holdem_agents.networks.saved import save_agent
    from holdem_agents.search.agent import SearchAgent
else:  # hidden from type checkers, which would take any misspelt name for a lazy one

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})


forward(__name__, network="networks.policy")
