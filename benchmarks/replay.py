"""Times writing and reading hand histories at several sizes, to show that cost grows in line.

Each file is read in a process of its own, whose peak memory the system reports (Linux).
"""

import argparse
import math
import multiprocessing
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from holdem_env import Hand, TableBatch
from holdem_env.histories import HistoryWriter, read_histories


def write_random(path: Path, table: str, count: int) -> float:
    """Writes hands of random play, and returns the CPU seconds that the writing took."""
    hands: list[Hand] = []
    rng = np.random.default_rng(0)
    batch = TableBatch(table, num_tables=256, seed=0, on_hand=hands.append)
    step = batch.reset()
    while len(hands) < count:
        step = batch.step((rng.random(step.action_masks.shape) * step.action_masks).argmax(1))
    started = time.process_time()
    with HistoryWriter(path) as writer:
        for hand in hands[:count]:
            writer.write(hand)
    return time.process_time() - started


def peak_megabytes() -> float:
    # getrusage would give the parent's peak, which a new process inherits.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000


def measure(small: Path, path: Path) -> str:
    """The cells for reading `path`. Reading `small` first loads the compiled engine."""
    list(read_histories(small))
    started, before = time.process_time(), peak_megabytes()
    statuses = Counter(replay.status for replay in read_histories(path))
    seconds = time.process_time() - started
    memory = peak_megabytes() - before
    return f"{statuses.total():,} | {statuses['matched']:,} | {seconds:.1f} | {memory:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="histories to repeat to each size")
    parser.add_argument("--table", default="six-max")
    parser.add_argument("--hands", nargs="+", type=int, default=[5_000, 50_000])
    args = parser.parse_args()
    print("| File | Hands | Matched | Read, CPU s | Added memory, MB | Write, CPU s |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        own = [Path(folder, f"random{suffix}") for suffix in (".phhs", ".log", ".txt")]
        for small in own + args.files:
            path, writing = Path(folder, f"large{small.suffix}"), ""
            for count in args.hands:
                if small in own:
                    write_random(small, args.table, 10)
                    writing = f"{write_random(path, args.table, count):.1f}"
                else:
                    copies = math.ceil(count / len(list(read_histories(small))))
                    path.write_bytes((small.read_bytes() + b"\n\n") * copies)
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    print(f"| {small.name} | {pool.apply(measure, (small, path))} | {writing} |")


if __name__ == "__main__":
    main()
