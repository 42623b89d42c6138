"""Splits a kernel's rows among threads, in a way that survives fork and pickle."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any

MAX_THREADS = 256
_CHUNK = 1024  # rows that repay waking a thread


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process: a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(MAX_THREADS, "holdem")


def run_split(
    kernel: Callable[..., None],
    arguments: tuple[Any, ...],
    rows: int,
    threads: int,
    least: int = _CHUNK,
) -> None:
    """Calls `kernel(*arguments, start, stop)` over all rows, with at `least` so many a thread."""
    threads = min(threads, rows // least)
    if threads < 2:
        kernel(*arguments, 0, rows)
        return
    edges = [rows * part // threads for part in range(threads + 1)]
    pool = _pool(os.getpid())
    others = [pool.submit(kernel, *arguments, *edges[at : at + 2]) for at in range(1, threads)]
    try:
        kernel(*arguments, *edges[:2])
    finally:
        wait(others)
    for other in others:
        other.result()
