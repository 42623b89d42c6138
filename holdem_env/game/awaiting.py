"""Waits for the answer of a bot whose methods are `async def`."""

import asyncio
import contextlib
import inspect
import os
import threading
from collections.abc import Awaitable
from typing import Any

from holdem_env.errors import HoldemError

_THREAD_NAME = "holdem-async-bots"
_loops: dict[int, asyncio.AbstractEventLoop] = {}  # by process, as a fork inherits no thread


def _keep_running(loop: asyncio.AbstractEventLoop) -> None:
    while True:
        # A bot's sys.exit() reaches whoever waits for it, and must not strand the others.
        with contextlib.suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()


def _loop() -> asyncio.AbstractEventLoop:
    """One loop for good, since a bot's client and its connections belong to the first it meets.

    It has a thread of its own, so the caller may be in a running loop too, as in a notebook.
    """
    if (process := os.getpid()) not in _loops:
        loop = asyncio.new_event_loop()
        if _loops.setdefault(process, loop) is loop:
            threading.Thread(None, _keep_running, _THREAD_NAME, (loop,), daemon=True).start()
        else:  # another thread was quicker
            loop.close()
    return _loops[process]


async def _await(answer: Awaitable[Any]) -> Any:
    return await answer


def awaited(answer: Any) -> Any:
    """What a bot's method returned or, if that is awaitable, its result."""
    if not inspect.isawaitable(answer):
        return answer
    if threading.current_thread().name == _THREAD_NAME:
        if inspect.iscoroutine(answer):
            answer.close()
        raise HoldemError("one async bot must ask another with `await bot.act(view)`")
    future = asyncio.run_coroutine_threadsafe(_await(answer), _loop())
    try:
        return future.result()
    finally:
        future.cancel()  # does something only after Ctrl-C
