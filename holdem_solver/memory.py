"""How much memory this process may still take."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import psutil

GB = 10**9
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By the controller's name, "" in version 2: the limit, the use, and the cache that can be dropped.
_GROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def _left_in_containers() -> Iterator[int]:
    """For each Linux control group round this process. psutil sees only the whole machine."""
    own = _OWN_GROUPS.read_text() if _OWN_GROUPS.exists() else ""
    for controller, path in re.findall(r"^\d+:(|memory):/(.*)", own, re.MULTILINE):
        limit, used, cache = _GROUP_FILES[controller]
        for group in (Path(path), *Path(path).parents):
            with contextlib.suppress(OSError, ValueError):  # not visible from here, or "max"
                folder = _GROUPS / controller / group
                left = int((folder / limit).read_text()) - int((folder / used).read_text())
                stat = re.findall(rf"^{cache} (\d+)", (folder / "memory.stat").read_text(), re.M)
                yield left + sum(map(int, stat))


def free_bytes() -> int:
    """What this process can take without swapping, within its container and its `ulimit`."""
    left, process = [psutil.virtual_memory().available, *_left_in_containers()], psutil.Process()
    if hasattr(process, "rlimit"):
        used = process.memory_info()
        for kind, size in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                left.append(limit - size)
    return max(0, min(left))


def in_words(size: float) -> str:
    """So many bytes, in MB or GB."""
    return f"{size / GB:,.1f} GB" if size >= GB else f"{size / 10**6:,.1f} MB"
