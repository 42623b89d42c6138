"""Times writing and replaying hand histories, at two sizes to show that time grows in line."""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from holdem_env import Hand, TableBatch
from holdem_env.histories import HistoryWriter, read_histories


def random_hands(table: str, count: int) -> list[Hand]:
    hands: list[Hand] = []
    rng = np.random.default_rng(0)
    batch = TableBatch(table, num_tables=256, seed=0, on_hand=hands.append)
    step = batch.reset()
    while len(hands) < count:
        step = batch.step((rng.random(step.action_masks.shape) * step.action_masks).argmax(1))
    return hands[:count]


def time_writing(path: Path, hands: list[Hand]) -> float:
    started = time.perf_counter()
    with HistoryWriter(path) as writer:
        for hand in hands:
            writer.write(hand)
    return time.perf_counter() - started


def print_replay(name: str, path: Path, writing: str) -> None:
    started = time.perf_counter()
    statuses = Counter(replay.status for replay in read_histories(path))
    seconds, hands = time.perf_counter() - started, statuses.total()
    print(
        f"| {name} | {hands:,} | {statuses['matched']:,} | {writing} | {seconds:.2f} "
        f"| {hands / seconds:,.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="histories to time as well")
    parser.add_argument("--table", default="six-max")
    parser.add_argument("--hands", type=int, default=50_000)
    args = parser.parse_args()
    hands = random_hands(args.table, args.hands)
    print("| File | Hands | Matched | Write, s | Replay, s | Replayed a second |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".phhs", ".log"):
            path = Path(folder, f"hands{suffix}")
            time_writing(path, hands[:10])
            list(read_histories(path))  # loads the compiled engine outside the timings
            for count in (max(1, args.hands // 10), args.hands):
                writing = time_writing(path, hands[:count])
                print_replay(f"Random play, {suffix}", path, f"{writing:.2f}")
    for file in args.files:
        print_replay(file.name, file, "")


if __name__ == "__main__":
    main()
