"""Discounted counterfactual regret minimisation (Brown and Sandholm, arXiv 1809.04040)."""

import logging
import time
from collections.abc import Callable
from functools import cache

from holdem_env.envs.threads import MAX_THREADS, usable_cores
from holdem_env.settings import positive_number, whole_number
from holdem_solver.layout import Layout
from holdem_solver.memory import in_words, require_room
from holdem_solver.records import FOLLOW, LEARN, RESPOND, Walk
from holdem_solver.sizes import DEFAULT_SIZES, Bets, Sizes
from holdem_solver.solution import Outcome, Solution
from holdem_solver.spot import Spot, require_spot
from holdem_solver.walker import Walker, bytes_needed

# After iteration t, positive regrets keep t^ALPHA / (t^ALPHA + 1) and negative ones the same with
# BETA. Its strategy counts t^GAMMA in the average.
ALPHA, BETA, GAMMA = 1.5, 0.0, 3.0
_FIRST_CHECK = 10  # iterations
_DECAY = 1.5  # exploitability falls about as fast as the iterations to this power
_SECONDS_BETWEEN_NOTES = 5

_log = logging.getLogger("holdem_solver")


def _iterate(walker: Walker, number: int) -> None:
    """The players learn by turns, the second from the first's new strategy."""
    positive, negative = (1 - 1 / ((number - 1) ** power + 1) for power in (ALPHA, BETA))
    for player in (0, 1):
        walker.walk(Walk(player, LEARN, positive, negative, float(number) ** GAMMA))


def _values(walker: Walker, aim: int) -> list[float]:
    return [walker.walk(Walk(player, aim)) for player in (0, 1)]


def _exploitability(walker: Walker, raked: bool) -> float:
    shared = sum(_values(walker, FOLLOW)) if raked else 1.0
    return max(0.0, 100 * (sum(_values(walker, RESPOND)) - shared) / 2)


@cache
def _load_kernels() -> None:
    """Compiles them, or reads them from the cache, which is no part of a solve's time."""
    spot = Spot("no-limit", "c k k k", "2c3c4c5c", "AsAh", "KsKh")
    Walker(Layout(spot, Bets.of([])), 1).walk(Walk(0, FOLLOW))


def solve(
    spot: Spot,
    sizes: Sizes = DEFAULT_SIZES,
    target: float = 0.5,
    *,
    max_raises: int | None = None,
    max_iterations: int = 10_000,
    memory: float | None = None,
    threads: int | None = None,
    progress: Callable[[float, float], object] | None = None,
) -> Solution:
    """Finds a pair of strategies that is close to an equilibrium, for every holding.

    >>> spot = Spot("no-limit", "c k / k k / k k", "2c2d7h8s3c", oop="AA,QQ", ip="KK")
    >>> [round(chips, 1) for chips in solve(spot, [1], target=0.05, max_raises=1).values]
    [3.0, 1.0]

    Args:
        spot: Where play starts, and with which ranges.
        sizes: The bets and raises: pot fractions, "min" and "max". Give one list, or a dict with
            lists for "flop", "turn" and "river". An empty list allows no bet.
        target: It stops at this exploitability, in percent of the pot.
        max_raises: The most bets and raises on a street, if fewer than the table allows.
        max_iterations: It stops after so many, even short of the target.
        memory: The gigabytes that it may take; by default, what is free.
        threads: By default one for each core. They never change the result.
        progress: Called with the iterations done, and an estimate of how many it will take.

    Raises:
        HoldemError: For bad input, and for a tree that is too large, with what to cut.
    """
    spot, bets = require_spot(spot), Bets.of(sizes, max_raises)
    target = positive_number(target, "target")
    memory = None if memory is None else positive_number(memory, "memory")
    most = whole_number(max_iterations, 1, 10**6, "max_iterations")
    threads = min(usable_cores(), MAX_THREADS) if threads is None else threads
    threads = whole_number(threads, 1, MAX_THREADS, "threads")
    _load_kernels()

    started = noted = time.perf_counter()
    layout = Layout(spot, bets)
    require_room(layout, needed := bytes_needed(layout, threads), memory)
    _log.info("The tree needs %s of memory.", in_words(needed))
    walker, check, expected = Walker(layout, threads), min(_FIRST_CHECK, most), float(most)
    for done in range(1, most + 1):
        _iterate(walker, done)
        if done == check:
            exploitability = _exploitability(walker, spot.table.rake > 0)
            if exploitability <= target:
                break
            expected = min(done * (exploitability / target) ** (1 / _DECAY), most)
            # A check costs about an iteration, so they come closer only as the end does.
            check = min(done + max(5, int(min(expected - done, 2 * done) / 2)), most)
            if time.perf_counter() > noted + _SECONDS_BETWEEN_NOTES:
                noted = time.perf_counter()
                _log.info("Iteration %d: exploitable for %.3g%% of the pot", done, exploitability)
        if progress:
            progress(done, max(expected, check))
    if progress:
        progress(done, done)
    first, second = (spot.pot * share for share in _values(walker, FOLLOW))
    outcome = Outcome((first, second), exploitability, done, time.perf_counter() - started)
    return Solution(layout, walker.game.totals, outcome)
