"""Data-parallel training: a worker for each shard, and the gradients of all at every step.

Each worker runs the usual loop on its own copy of the learner, and the copies stay the same. The
first is the run's own, so a lost worker takes nothing along but the iteration in hand.
"""

import contextlib
import copy
import signal
import socket
import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

import torch
from torch import distributed

from holdem_agents.cores import prepare_worker
from holdem_agents.networks.policy import NetworkPolicy
from holdem_arena import RayWorkers
from holdem_arena.workers.cluster import RETRIES, node_address
from holdem_arena.workers.process import LOOPBACK
from holdem_env import HoldemError
from holdem_env.arrays import Array
from holdem_training.learners import LearnerSetup
from holdem_training.self_play.group import PATIENCE, Disbanded, Group
from holdem_training.self_play.loop import SelfPlay
from holdem_training.tensors import Checkpointed

_IDLE = timedelta(days=20)  # between iterations, while the run evaluates or calls back


def _follow(
    rank: int, setup: LearnerSetup, arrays: dict[str, Array], place: Any, core: Any
) -> None:
    """Does each iteration that the first worker calls out, until that leaves."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C lets the iteration end
    prepare_worker()
    (learner := SelfPlay(setup)).restore(copy.deepcopy(arrays))
    store = distributed.TCPStore(*place) if isinstance(place, tuple) else place
    store.add("ready", 1)
    host = node_address() if isinstance(place, tuple) and place[0] != LOOPBACK else LOOPBACK
    with contextlib.suppress(Disbanded), contextlib.ExitStack() as stack:
        group = Group(store, rank, setup.config.self_play.shards, host, core)
        stack.callback(group.leave)
        while True:
            iteration, progress = group.add_up(torch.zeros(2, dtype=torch.float64), _IDLE).tolist()
            learner.iterate(int(iteration), progress, group)


class Team(Checkpointed):
    """A `Learner`: `SelfPlay`, with the other workers in threads or on the setup's `workers`."""

    def __init__(self, setup: LearnerSetup) -> None:
        self._setup, self._learner = setup, SelfPlay(setup)
        self.parts = self._learner.parts
        self._group: Group | None = None
        self._others: list[Future[None]] = []
        self._cleanup = contextlib.ExitStack()

    def agent(self) -> NetworkPolicy:
        """A copy of the averaged actor."""
        return self._learner.agent()

    def _gather(self) -> Group:
        setup, stack, size = self._setup, self._cleanup, self._setup.config.self_play.shards
        none: Any = None
        light, workers = replace(setup, threads=none, workers=None, start=None), setup.workers
        host = node_address() if isinstance(workers, RayWorkers) else LOOPBACK
        core = threading.Semaphore(setup.cores) if not workers and setup.cores < size else None
        store: Any = distributed.HashStore()
        if workers:
            listener = socket.create_server((host, 0))  # or the store would take every address
            place = host, listener.getsockname()[1]
            store = distributed.TCPStore(*place, is_master=True, master_listen_fd=listener.detach())
        given = light, self.arrays(), place if workers else store, core
        tasks = [partial(_follow, rank, *given) for rank in range(1, size)]
        if workers:
            self._others = workers.start(tasks)
        else:
            self._others = list(map(stack.enter_context(ThreadPoolExecutor(size)).submit, tasks))
        deadline = time.monotonic() + PATIENCE.total_seconds()
        while store.add("ready", 0) < size - 1:
            if wait(self._others, 0.002, FIRST_COMPLETED).done:
                raise Disbanded
            if time.monotonic() > deadline:
                raise HoldemError(f"{size - 1} more workers did not start; are the cores busy?")
        group = Group(store, 0, size, host, core)
        stack.callback(group.leave)
        return group

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        """Has every worker do this iteration, and do it again with a new one if one is lost."""
        before, threads = copy.deepcopy(self.arrays()), self._setup.threads
        for _ in range(RETRIES):
            with contextlib.suppress(Disbanded):
                self._group = group = self._group or self._gather()
                group.add_up(torch.tensor([iteration, progress], dtype=torch.float64))
                return threads.submit(self._learner.iterate, iteration, progress, group).result()
            self.close()
            for error in filter(None, (each.exception() for each in wait(self._others, 1).done)):
                cause = getattr(error, "cause", error)  # Ray wraps what a task raised
                if not type(cause).__module__.startswith(("loky", "ray.")):
                    raise cause
            self.restore(copy.deepcopy(before))
        raise HoldemError(f"a worker was lost {RETRIES} times in one iteration; is memory short?")

    def close(self) -> None:
        """Ends the other workers."""
        self._group = None
        self._cleanup.close()
