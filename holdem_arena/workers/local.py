"""Runs stateless tasks on this machine's cores, as `cluster` does on Ray."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, as_completed
from multiprocessing import Pipe, current_process
from multiprocessing.connection import Connection
from typing import Self

import loky

from holdem_arena.workers.cluster import RETRIES, Argument, Result
from holdem_env import HoldemError

_SETTINGS = {
    "OMP_NUM_THREADS": "1",  # the cores are shared out by process, and sums repeat exactly
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # loky would take a late import of torch for a leak
}


def _end_with_parent(lifeline: Connection) -> None:
    """The pipe closes when the parent ends, even by `kill -9`, which loky would not notice."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


class LocalWorkers:
    """A pool of `size` processes, one a core by default. Use it in a `with` block."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or loky.cpu_count()

    def __enter__(self) -> Self:
        # A daemon, such as a `multiprocessing.Pool`'s worker, may start no process, because that
        # could outlive it. The lifeline rules this out.
        current_process().daemon = False
        self._lifeline = Pipe(duplex=False)
        self._pool = loky.ProcessPoolExecutor(
            self.size, initializer=_end_with_parent, initargs=self._lifeline[:1], env=_SETTINGS
        )
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(kill_workers=True)
        for end in self._lifeline:
            end.close()

    def start(self, tasks: Sequence[Callable[[], Result]]) -> list[Future[Result]]:
        """Starts tasks that need each other, and so must not outnumber the workers or run again."""
        try:
            return list(map(self._pool.submit, tasks))
        except BrokenExecutor:
            self.__exit__()
            return self.__enter__().start(tasks)

    def map(
        self, function: Callable[[Argument], Result], arguments: Iterable[Argument]
    ) -> Iterator[tuple[int, Result]]:
        """Yields `(index, function(argument))` as each finishes. Lost tasks run again."""
        waiting, deaths = dict(enumerate(arguments)), 0
        while waiting:
            try:
                tasks = {self._pool.submit(function, waiting[index]): index for index in waiting}
                for task in as_completed(tasks):
                    yield (index := tasks.pop(task)), task.result()
                    del waiting[index]
                    deaths = 0
            except BrokenExecutor:
                if (deaths := deaths + 1) > RETRIES:
                    raise HoldemError(f"a worker died {deaths} times; is memory short?") from None
                self.__exit__()
                self.__enter__()
