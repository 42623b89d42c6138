"""Runs stateless tasks on a Ray cluster."""

import contextlib
import logging
import operator
import os
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import Any, Self, TypeVar
from unittest import mock

import loky

from holdem_arena.workers.process import LOOPBACK
from holdem_env import HoldemError

RETRIES = 8  # of a task whose worker or node died
_STORE_BYTES = 300 * 2**20
_CONNECT_SECONDS = 5
# A socket's path may have 107 bytes (103 on macOS), and Ray adds 70 to its folder's.
LONGEST_FOLDER = 103 - 70

Argument = TypeVar("Argument")
Result = TypeVar("Result")


def _import_ray() -> Any:
    try:
        import ray
    except ImportError:
        raise HoldemError('--ray needs Ray: in the clone, pip install ".[ray]"') from None
    return ray


@contextlib.contextmanager
def loopback_only() -> Iterator[None]:
    """Ray nodes that are started or joined meanwhile talk to nothing beyond this machine."""
    # Without its cluster switch Ray takes the loopback address. With it, it finds its own
    # address by opening a socket toward a public name server.
    settings = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    with mock.patch.dict(os.environ, settings):
        _import_ray()
        with (
            mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
            # This server asks the cloud metadata addresses which provider it runs on, even with
            # the dashboard and usage statistics off. Tasks do not need it.
            mock.patch("ray._private.node.Node.start_api_server"),
        ):
            yield


def _short_folder() -> dict[str, str]:
    """The setting that keeps Ray's sockets out of a temporary folder whose path is too long."""
    too_long = os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) > LONGEST_FOLDER
    return {"RAY_TMPDIR": "/tmp"} if too_long and "RAY_TMPDIR" not in os.environ else {}


def _require_listener(address: str) -> None:
    """Ray itself would retry a wrong address for many minutes."""
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not host or not port.isdecimal() or not 0 < int(port) < 2**16:
        raise HoldemError(f"--ray takes 'local', 'auto' or HOST:PORT, not {address!r}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise HoldemError(f"no Ray cluster answers at {address}: {error}") from None


def node_address() -> str:
    """That of this machine in the cluster which this process has joined."""
    return _import_ray().util.get_node_ip_address()


def _call(function: Callable[[Any], Any], argument: Any) -> Any:
    return function(argument)


class RayWorkers:
    """The cores of a Ray cluster, for the length of a `with` block.

        with RayWorkers("local") as workers:
            squares = dict(workers.map(lambda n: n * n, range(10)))

    `address` is HOST:PORT, "auto" for a cluster that runs on this machine, or "local" to start
    one that stays on loopback. If this process has already joined a cluster, that one is used.
    Entering the block raises HoldemError if Ray is not installed or no cluster answers.
    """

    def __init__(self, address: str) -> None:
        self.address = address.strip()
        self._ray: Any = None
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as cleanup:
            host = self.address.rpartition("://")[2].rpartition(":")[0]
            if self.address == "local" or host in (LOOPBACK, "localhost"):
                cleanup.enter_context(loopback_only())
            if self.address == "local":
                cleanup.enter_context(mock.patch.dict(os.environ, _short_folder()))
            self._ray = _import_ray()
            if not self._ray.is_initialized():
                cleanup.callback(self._ray.shutdown)
                self._join()
            self._task = self._ray.remote(num_cpus=1, max_retries=RETRIES)(_call)
            self._cleanup = cleanup.pop_all()
        return self

    def _join(self) -> None:
        options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        if self.address == "local":
            options |= {
                "num_cpus": loky.cpu_count(),
                "num_gpus": 0,
                "include_dashboard": False,
                "object_store_memory": _STORE_BYTES,
                "_node_ip_address": LOOPBACK,
            }
        elif self.address != "auto":
            _require_listener(self.address)
        try:
            self._ray.init(self.address, **options)
        except (OSError, RuntimeError, self._ray.exceptions.RayError) as error:
            raise HoldemError(f"cannot join the Ray cluster at {self.address}: {error}") from None

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def size(self) -> int:
        """How many tasks can run at once now."""
        return max(1, int(self._ray.cluster_resources().get("CPU", 1)))

    def start(self, tasks: Sequence[Callable[[], Result]]) -> list[Future[Result]]:
        """Starts tasks that need each other: together, sharing cores if need be, and once."""
        task = self._task.options(
            num_cpus=min(1, 100 * self.size // len(tasks) / 100), max_retries=0
        )
        return [task.remote(operator.call, each).future() for each in tasks]

    def map(
        self, function: Callable[[Argument], Result], arguments: Iterable[Argument]
    ) -> Iterator[tuple[int, Result]]:
        """Yields `(index, function(argument))` for each argument, in the order that they finish.

        A task whose worker or node dies runs again, so `function` should keep no state.
        """
        ray, waiting = self._ray, enumerate(arguments)
        running: dict[Any, int] = {}
        try:
            while True:
                # A short queue keeps the workers busy without holding every argument at once.
                room = 2 * self.size - len(running)
                for _, (index, argument) in zip(range(room), waiting, strict=False):
                    running[self._task.remote(function, argument)] = index
                if not running:
                    return
                (ready,), _ = ray.wait(list(running))
                yield running.pop(ready), self._result(ready)
        finally:
            for task in running if ray.is_initialized() else ():
                ray.cancel(task)

    def _result(self, task: Any) -> Any:
        errors = self._ray.exceptions
        try:
            return self._ray.get(task)
        except errors.RayTaskError as error:
            if isinstance(error.cause, HoldemError):
                raise error.cause from None
            raise
        except errors.RayError as error:
            raise HoldemError(f"Ray could not finish a task: {error}") from None
