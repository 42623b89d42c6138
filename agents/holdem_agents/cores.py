"""Threads that each run small networks on one core, which beats splitting each product."""

import contextlib
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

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


def safe_in_threads(agent: object) -> bool:
    """Whether several threads may ask an agent at once. That is known only of our own code."""
    ours = type(agent).__module__.startswith("holdem_agents.")
    return ours and not getattr(agent, "own_class", None)
