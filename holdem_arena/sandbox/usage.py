"""What all the processes in a sandbox use together, read from the sandbox's own /proc."""

import contextlib
import mmap
import os
from pathlib import Path
from typing import NamedTuple

from holdem_arena.sandbox.bubblewrap import SCRATCH, SHARED_MEMORY

# Fields of /proc/PID/stat, counted from the one after the name. The times include ended children's.
_TIMES, _THREADS, _PAGES = slice(11, 15), 17, 21


class Usage(NamedTuple):
    """The bytes in memory, the threads, the CPU seconds so far, and the files that it wrote."""

    memory: int
    threads: int
    seconds: float
    files: int


def usage_of(first_process: int) -> Usage | None:
    """None while the sandbox is not yet built, or no longer there."""
    root, pages, threads, ticks = f"/proc/{first_process}/root", 0, 0, 0
    try:
        if os.stat(f"{root}/proc").st_dev == os.stat("/proc").st_dev:
            return None
        disks = [os.statvfs(root + folder) for folder in (SCRATCH, SHARED_MEMORY)]
        numbers = list(filter(str.isdecimal, os.listdir(f"{root}/proc")))
    except OSError:
        return None
    for number in numbers:
        with contextlib.suppress(OSError, IndexError):
            fields = Path(root, "proc", number, "stat").read_bytes().rpartition(b")")[2].split()
            pages, threads = pages + int(fields[_PAGES]), threads + int(fields[_THREADS])
            ticks += sum(map(int, fields[_TIMES]))
    files = sum(disk.f_files - disk.f_ffree for disk in disks)
    return Usage(pages * mmap.PAGESIZE, threads, ticks / os.sysconf("SC_CLK_TCK"), files)
