"""Reads each history repeated to several sizes, to show that time and memory grow in line.

Each size is read in a process of its own, whose peak memory the system reports (Linux).
"""

import argparse
import math
import multiprocessing
import resource
import tempfile
import time
from collections import Counter
from pathlib import Path

from holdem_env.histories import read_histories


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def measure(sample: Path, path: Path) -> str:
    list(read_histories(sample))  # loads the compiled engine outside the measurement
    started, before = time.process_time(), peak_megabytes()
    statuses = Counter(replay.status for replay in read_histories(path))
    seconds, memory = time.process_time() - started, peak_megabytes() - before
    return (
        f"| {sample.name} | {statuses.total():,} | {statuses['matched']:,} "
        f"| {path.stat().st_size / 1e6:.0f} | {seconds:.1f} | {memory:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="histories that can be joined")
    parser.add_argument("--hands", nargs="+", type=int, default=[10_000, 100_000])
    args = parser.parse_args()
    print("| File | Hands | Matched | Size, MB | CPU, s | Added memory, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for sample in args.files:
        data, held = sample.read_bytes() + b"\n\n", len(list(read_histories(sample)))
        for hands in args.hands:
            with tempfile.TemporaryDirectory() as folder:
                with open(path := Path(folder, sample.name), "wb") as file:
                    file.writelines([data] * math.ceil(hands / held))
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    print(pool.apply(measure, (sample, path)), flush=True)


if __name__ == "__main__":
    main()
