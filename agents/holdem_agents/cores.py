"""Threads that each run small networks on one core, which beats splitting each product."""

import contextlib
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from holdem_env.game.agents import one_torch_thread


def prepare_worker() -> None:
    """Sets torch up, if it is in use, for a thread or a process that has one core."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)  # tiny probabilities would take a very slow path


@contextlib.contextmanager
def worker_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """A pool of threads. While it lives, torch starts none of its own."""
    with one_torch_thread():
        pool = ThreadPoolExecutor(count, initializer=prepare_worker)
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def searches(agent: object) -> bool:
    """Whether it is a SearchAgent, whose decisions take long enough to be worth a process."""
    return type(agent).__module__ == "holdem_agents.search.agent"


def behind_search(agent: Any) -> Any:
    """A SearchAgent's blueprint, which may be a user's code, and any other agent itself."""
    return behind_search(agent.blueprint) if searches(agent) else agent


def safe_in_threads(agent: object) -> bool:
    """Whether several threads may ask an agent at once. That is known only of our own code."""
    agent = behind_search(agent)
    ours = type(agent).__module__.startswith("holdem_agents.")
    return ours and not getattr(agent, "own_class", None)
