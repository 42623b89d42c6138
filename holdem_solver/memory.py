"""Whether a solve fits in memory, and what to cut if it does not."""

import contextlib
import os
import re
from pathlib import Path

from holdem_env.errors import HoldemError
from holdem_env.game.view import STREET_NAMES
from holdem_solver.layout import Layout

GB = 10**9
_IF_UNKNOWN = 8 * GB
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def free_bytes() -> int:
    """What this process can take without swapping, as far as the system tells."""
    limits = []
    with contextlib.suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with contextlib.suppress(OSError):
        free = re.findall(r"MemAvailable:\s*(\d+) kB", Path("/proc/meminfo").read_text())
        limits += [1024 * int(kilobytes) for kilobytes in free]
    for file in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    return min(limits, default=_IF_UNKNOWN)


def in_words(size: float) -> str:
    return f"{size / GB:,.1f} GB" if size >= GB else f"{size / 10**6:,.1f} MB"


def require_room(layout: Layout, needed: int, gigabytes: float | None) -> None:
    """Raises unless `needed` bytes fit in so many gigabytes, or else in what is free."""
    limit = free_bytes() if gigabytes is None else gigabytes * GB
    if needed <= limit:
        return
    streets = STREET_NAMES[layout.root.street :][: len(layout.streets)]
    cuts = [
        f"use fewer sizes on the {street} (now {len(layout.bets.sizes[street])})"
        for street in reversed(streets)
        if len(layout.bets.sizes[street]) > 1 and layout.spot.table.betting != "fixed_limit"
    ]
    first, second = map(len, layout.spot.ranges)
    cuts += [
        "cap the bets and raises of a street with max_raises",
        f"narrow the ranges (now {first:,} and {second:,} holdings)",
    ]
    if len(streets) > 1:
        cuts.append(f"start on the {streets[1]}")
    last = layout.streets[-1]
    raise HoldemError(
        f"this tree needs {in_words(needed)} of memory, and {in_words(limit)} is "
        f"{'free' if gigabytes is None else 'allowed'}. The {streets[-1]} has "
        f"{sum(last.actions):,} actions on {len(last.boards):,} boards. To make it smaller, "
        f"{', '.join(cuts[:-1])}, or {cuts[-1]}"
    )
