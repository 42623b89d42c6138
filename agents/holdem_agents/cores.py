"""Threads that each run small networks on one core, which beats splitting each product."""

import contextlib
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor


@contextlib.contextmanager
def worker_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """A pool of threads. While it lives, torch (if it is in use) starts none of its own."""
    torch = sys.modules.get("torch")
    usual = torch.get_num_threads() if torch else 1

    def set_torch_threads(threads: int) -> None:
        if torch:
            torch.set_num_threads(threads)

    def start() -> None:
        set_torch_threads(1)
        if torch:
            torch.set_flush_denormal(True)  # tiny probabilities would take a very slow path

    set_torch_threads(1)
    pool = ThreadPoolExecutor(count, initializer=start)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        set_torch_threads(usual)


def safe_in_threads(agent: object) -> bool:
    """Whether several threads may ask an agent at once. That is known only of our own code."""
    ours = type(agent).__module__.startswith("holdem_agents.")
    return ours and not getattr(agent, "own_class", None)
