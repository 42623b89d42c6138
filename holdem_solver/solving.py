"""`solve`: checks that a spot fits in memory, and iterates until it is solved well enough."""

import logging
import time
from collections.abc import Callable
from functools import cache

from loky import cpu_count

from holdem_env import HoldemError
from holdem_env.envs.threads import MAX_THREADS
from holdem_env.game.view import STREET_NAMES
from holdem_env.settings import positive_number, whole_number
from holdem_solver.cfr.packed import PackedSolver, bytes_saved
from holdem_solver.cfr.solver import Solver, bytes_needed
from holdem_solver.memory import GB, free_bytes, in_words
from holdem_solver.solution import Outcome, Solution
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.locks import Locks, locked_play, plain_locks
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.sizes import DEFAULT_SIZES, Bets, Sizes
from holdem_solver.tree.spot import Spot, require_spot, starting_reaches

_LEAST_PAIRS = 1e-3  # clashing holdings are subtracted, in 32 bits, and the rest must stand out
_FIRST_CHECK = 10  # iterations
_DECAY = 1.5  # exploitability falls about as fast as the iterations to this power
_SECONDS_BETWEEN_NOTES = 5

_log = logging.getLogger("holdem_solver")


@cache
def _load_kernels() -> None:
    """Compiles them, or reads them from the cache, which is no part of a solve's time."""
    spot = Spot("no-limit", "c k k k", "2c3c4c5c", "AsAh", "KsKh")
    Solver(Layout.of(spot, Bets.of([])), starting_reaches(spot)[0]).values()


def _too_large(spot: Spot, bets: Bets, layout: Layout, needed: int, limit: str) -> HoldemError:
    streets = STREET_NAMES[layout.root.street :][: len(layout.streets)]
    cuts = [
        f"use fewer sizes on the {street} (now {len(bets.sizes[street])})"
        for street in reversed(streets)
        if len(bets.sizes[street]) > 1 and spot.table.betting != "fixed_limit"
    ]
    first, second = map(len, spot.ranges)
    cuts += [
        "cap the bets and raises of a street with max_raises",
        f"narrow the ranges (now {first:,} and {second:,} holdings)",
        *(f"start on the {street}" for street in streets[1:2]),
    ]
    return HoldemError(
        f"this tree needs {in_words(needed)} of memory, and {limit}. The {streets[-1]} has "
        f"{sum(layout.streets[-1].actions):,} actions on {len(layout.boards[-1]):,} boards. "
        f"To make it smaller, {', '.join(cuts[:-1])}, or {cuts[-1]}"
    )


def _tell_moved_sizes(node: Node, bets: Bets) -> None:
    """At each street's first bet. Deeper in the tree, a size that becomes an all-in is no news."""
    told = set[str]()
    while node.player is not None and node.hand.table.betting != "fixed_limit":
        hand, (least, most) = node.hand, node.hand.legal.raise_to or (0, 0)
        for size in bets(node) if most and not (bets.has_multiples and any(hand.bets)) else ():
            if isinstance(size, float):
                total = max(hand.bets) + int(size * (hand.pot + hand.legal.call_amount) + 0.5)
                legal = f"least, {least:,}" if total < least else f"most, {most:,}"
                text = f"On the {STREET_NAMES[node.street]}, {100 * size:g}% of the pot ({total:,})"
                if not least <= total <= most and text not in told:
                    _log.warning("%s is moved to the legal %s.", text, legal)
                    told.add(text)
        node = node.children[1]


def _iterate_to(
    target: float, most: int, solver: Solver, progress: Callable[[float, float], object]
) -> float:
    """Returns the exploitability that it reached."""
    noted, check, expected = time.perf_counter(), min(_FIRST_CHECK, most), float(most)
    while True:
        solver.iterate()
        if (done := solver.iterations) == check:
            if (exploitability := solver.exploitability()) <= target or done == most:
                progress(done, done)
                return exploitability
            expected = min(done * (exploitability / target) ** (1 / _DECAY), most)
            # A check costs about an iteration, so they come closer only as the end does.
            check = min(done + max(5, int(min(expected - done, 2 * done) / 2)), most)
            if time.perf_counter() > noted + _SECONDS_BETWEEN_NOTES:
                noted = time.perf_counter()
                _log.info("Iteration %d: exploitable for %.3g%% of the pot", done, exploitability)
        progress(done, max(expected, check))


def solve(
    spot: Spot,
    sizes: Sizes = DEFAULT_SIZES,
    target: float = 0.5,
    *,
    locks: Locks | None = None,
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
        sizes: The bets and raises: shares of the pot such as 0.5 or "50%", a multiple of the bet
            that is raised such as "3x", "min" and "max". An empty list allows none. Give one list,
            or a dict whose keys have any of the words flop, turn, river; oop, ip; bet, raise. The
            key with the most words counts, or else the last: {"all": [0.5], "ip raise": ["3x"]}.
        target: It stops at this exploitability, in percent of the pot.
        locks: Play to fix, by the line from the spot and then by range: the chance of each action
            there, as in {"k": {"AA": [0, 0, 1]}}. All other play is solved against it.
        max_raises: The most bets and raises on a street, if fewer than the table allows.
        max_iterations: It stops after so many, even short of the target.
        memory: The gigabytes that it may take; by default, what is free. A tree that needs more
            is kept in 16 bits a number, which halves it.
        threads: By default one for each core. They never change the result.
        progress: Called with the iterations done, and an estimate of how many it will take.

    Raises:
        HoldemError: For bad input, and for a tree that is too large, with what to cut.
        KeyboardInterrupt: At Ctrl-C, with the Solution as it stands in its `result_so_far`.
    """
    spot, bets = require_spot(spot), Bets.of(sizes, max_raises)
    target = positive_number(target, "target")
    memory = None if memory is None else positive_number(memory, "memory")
    most = whole_number(max_iterations, 1, 10**6, "max_iterations")
    threads = min(cpu_count(), MAX_THREADS) if threads is None else threads
    threads = whole_number(threads, 1, MAX_THREADS, "threads")
    reaches, pairs = starting_reaches(spot)
    if pairs < _LEAST_PAIRS:
        raise HoldemError(
            f"only {pairs:.2g} of the ranges' weight can be dealt together, which is too "
            "little to solve exactly; leave out the heavy holdings that need the same card"
        )
    _load_kernels()

    started, fixed = time.perf_counter(), plain_locks(locks)
    layout = Layout.of(spot, bets, fixed)
    locked = locked_play(fixed, layout.root, spot.ranges)
    needed, limit = bytes_needed(layout, threads), free_bytes() if memory is None else memory * GB
    last_is_free = layout.streets[-1].rows.keys().isdisjoint(locked)
    if packed := needed > limit and len(layout.streets) > 1 and last_is_free:
        needed -= max(0, bytes_saved(layout, threads))
    if needed > limit:
        room = f"{in_words(limit)} is {'allowed' if memory else 'free'}"
        raise _too_large(spot, bets, layout, needed, room)
    _log.info("The tree needs %s of memory%s.", in_words(needed), ", in 16 bits" * packed)
    _tell_moved_sizes(layout.root, bets)

    def solution(exploitability: float) -> Solution:
        first, second = (spot.pot * share for share in solver.values())
        outcome = (first, second), exploitability, solver.iterations, time.perf_counter() - started
        return Solution(spot, bets, layout, solver.finish(), Outcome(*outcome), fixed)

    try:
        solver = (PackedSolver if packed else Solver)(layout, reaches, threads)
        for node, chances in locked.items():
            solver.lock(node, chances)
        try:
            reached = _iterate_to(target, most, solver, progress or (lambda *_: None))
        except KeyboardInterrupt as stop:
            if solver.iterations:
                vars(stop)["result_so_far"] = solution(solver.exploitability())
            raise
        return solution(reached)
    except MemoryError:
        raise _too_large(spot, bets, layout, needed, "the system refused that") from None
