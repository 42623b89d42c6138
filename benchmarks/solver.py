"""Times the solver: python benchmarks/solver.py [river] [turn] [flop]

Needs Linux, two cores, and a machine that is doing nothing else. The flop takes a few minutes.
"""

import json
import resource
import statistics
import sys
from typing import Any

from holdem_env import TableConfig
from holdem_solver import Spot, solve

# A pot of 1,000 with 9,500 behind, once the blinds are called.
TABLE = TableConfig(small_blind=250, big_blind=500, big_bet=500, stacks=10_000)
TO_FLOP, TO_TURN, TO_RIVER = "c k", "c k / k k", "c k / k k / k k"
NARROW = "TT+,AQs+,A5s-A4s,KQs,AKo", "JJ-55,AQs-ATs,KJs+,QJs,JTs,T9s,AQo"
WIDE = (
    "JJ-22,AQs-A2s,K9s+,Q9s+,J9s+,T8s+,98s-54s,AQo-ATo,KJo+",
    "22+,A2s+,KTs+,QTs+,JTs-76s,ATo+,KJo+",
)


def timed(
    spot: Spot, sizes: list[Any], target: float, threads: int = 1, runs: int = 1
) -> dict[str, Any]:
    solutions = [solve(spot, sizes, target, threads=threads) for _ in range(runs)]
    return {
        "holdings": [len(each) for each in spot.ranges],
        "value": solutions[0].values[0],
        "exploitability": solutions[0].exploitability,
        "iterations": solutions[0].iterations,
        "seconds": statistics.median(solution.seconds for solution in solutions),
    }


def river() -> dict[str, Any]:
    full, narrow = Spot(TABLE, TO_RIVER, "KsTh7s4d2s"), Spot(TABLE, TO_RIVER, "AhJc6s6dTd", *NARROW)
    return {
        "two sizes": timed(full, [1, "max"], 0.1, runs=7),
        "three sizes": timed(full, [0.5, 1, "max"], 0.1, runs=7),
        "narrow ranges": timed(narrow, [0.5, 1, "max"], 0.1, runs=7),
    }


def turn() -> dict[str, Any]:
    spot = Spot(TABLE, TO_TURN, "KsTh7s4d")
    one, two = (timed(spot, [1, "max"], 0.1, threads, runs=3) for threads in (1, 2))
    return {"one thread": one, "two threads": two, "gain": one["seconds"] / two["seconds"]}


def flop() -> dict[str, Any]:
    # Three suits, so that no cards are alike.
    found = timed(Spot(TABLE, TO_FLOP, "KsTh7d", *WIDE), [0.5], 0.5)
    return found | {"peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 10**9}


if __name__ == "__main__":
    streets = {"river": river, "turn": turn, "flop": flop}
    print(json.dumps({name: streets[name]() for name in sys.argv[1:] or streets}, indent=2))
