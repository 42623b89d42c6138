"""Measures what many hands at once gain for a bot that sleeps at each decision.

python benchmarks/slow_bots.py
"""

import argparse
import asyncio
import time

from holdem_arena import play_match
from holdem_env import Bot, View


class Sleeper:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    def act(self, view: View) -> int:
        time.sleep(self.seconds)
        return 1


class AsyncSleeper:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    async def act(self, view: View) -> int:
        await asyncio.sleep(self.seconds)
        return 1


def hands_a_second(bot: Bot, hands: int, at_once: int) -> float:
    started = time.perf_counter()
    played = play_match([bot, "call"], hands=hands, at_once=at_once).hands
    return played / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.1, help="a decision")
    parser.add_argument("--at-once", type=int, default=32)
    parser.add_argument("--hands", type=int, default=128, help="of each match")
    given = parser.parse_args()
    hands_a_second(Sleeper(0), 4, 1)  # so that no timing includes compiling
    for label, kind in (("def act", Sleeper), ("async def act", AsyncSleeper)):
        one, many = (
            hands_a_second(kind(given.seconds), given.hands, n) for n in (1, given.at_once)
        )
        print(
            f"{label}: {one:.2f} hands a second one at a time, and {many:.1f} with "
            f"{given.at_once} at once: {many / one:.1f} times as fast ({given.hands:,} hands each)"
        )


if __name__ == "__main__":
    main()
