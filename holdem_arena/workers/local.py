"""Runs stateless tasks on this machine's cores, as `cluster` does on Ray."""

import pickle
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from queue import SimpleQueue
from typing import Any, Self

from holdem_arena.workers.child import Child
from holdem_arena.workers.cluster import RETRIES, Argument, Result
from holdem_env.envs.threads import usable_cores
from holdem_env.errors import HoldemError


def run_tasks() -> Callable[[Any], bytes]:
    """The function that answers each (function, argument) in a worker's process."""

    def answer(task: tuple[Callable[[Any], Any], Any]) -> bytes:
        function, argument = task
        try:
            return pickle.dumps((function(argument), None))
        except HoldemError as error:
            return pickle.dumps((None, error))
        except Exception:
            return pickle.dumps((None, RuntimeError(f"in a worker:\n{traceback.format_exc()}")))

    return answer


class LocalWorkers:
    """Up to `size` processes, one a core by default. Use it in a `with` block.

    Unlike a multiprocessing pool, it outlives the death of a worker, its workers do not outlive
    a killed parent, and the calling script needs no `__main__` guard.
    """

    def __init__(self, size: int | None = None) -> None:
        self.size = size or usable_cores()
        self._inbox: SimpleQueue[tuple[Child, bytes | None]] = SimpleQueue()
        self._idle: list[Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        while self._idle:
            self._idle.pop().close()

    def map(
        self, function: Callable[[Argument], Result], arguments: Iterable[Argument]
    ) -> Iterator[tuple[int, Result]]:
        """Yields `(index, function(argument))` as each finishes. Lost tasks run again."""
        waiting = deque((index, argument, 0) for index, argument in enumerate(arguments))
        running: dict[Child, tuple[int, Any, int]] = {}
        try:
            while waiting or running:
                while waiting and len(running) < self.size:
                    child = self._idle.pop() if self._idle else Child(run_tasks, self._inbox)
                    running[child] = waiting.popleft()
                    child.send((function, running[child][1]))
                child, reply = self._inbox.get()
                if reply is None:
                    waiting.extendleft(self._bury(child, running))
                elif child in running:
                    self._idle.append(child)
                    index, (result, error) = running.pop(child)[0], pickle.loads(reply)
                    if error:
                        raise error
                    yield index, result
        finally:
            for child in running:
                child.close()

    def _bury(
        self, child: Child, running: dict[Child, tuple[int, Any, int]]
    ) -> list[tuple[int, Any, int]]:
        """Clears a dead worker away, and returns the task that it was running, if any."""
        child.close()
        if child in self._idle:
            self._idle.remove(child)
        if child not in running:
            return []
        index, argument, deaths = running.pop(child)
        if deaths == RETRIES:
            raise HoldemError(f"a worker died {deaths + 1} times on one task; is memory short?")
        return [(index, argument, deaths + 1)]
