"""Runs tasks that mostly wait in threads, which cannot keep the program from ending.

An executor's threads would: Ctrl-C would have to wait for a bot that never answers.
"""

import contextlib
import itertools
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import TypeVar

Result = TypeVar("Result")


def work_in_threads(
    work: Callable[[int], Result | None],
    tasks: int,
    threads: int,
    stop: threading.Event,
    *,
    take: Callable[[Result], object],
    salvage: Callable[[Result], object],
) -> None:
    """Gives `take` the result of `work(0)`, `work(1)` and so on, in order and in this thread.

    At the first error, here or in a task, `stop` is set, after which `work` may give up with None.
    Results that `take` has not seen through then go to `salvage`, and the error is raised.
    A single thread is this one.
    """
    numbers, finished = itertools.count(), dict[int, Result]()
    news: SimpleQueue[BaseException | None] = SimpleQueue()

    def do(number: int) -> None:
        if (result := work(number)) is not None:
            finished[number] = result

    def keep_working() -> None:
        try:
            while not stop.is_set() and (number := next(numbers)) < tasks:
                do(number)
                news.put(None)
        except BaseException as error:
            stop.set()
            news.put(error)

    try:
        for _ in range(min(threads, tasks) if threads > 1 else 0):
            threading.Thread(target=keep_working, daemon=True).start()
        for number in range(tasks):
            if threads == 1:
                do(number)
            while number not in finished:
                if (error := news.get()) is not None:
                    raise error
            take(finished[number])
            del finished[number]
    except BaseException:
        stop.set()
        with contextlib.suppress(Exception):  # the first error is the one to tell of
            for number in sorted(finished.copy()):
                salvage(finished[number])
        raise
