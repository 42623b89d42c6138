"""Group: the workers of a data-parallel run, who add up tensors through `torch.distributed`."""

import contextlib
import os
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Any

import torch
from torch import distributed, nn

PATIENCE = timedelta(minutes=10)  # for a worker that is neither heard from nor known to be gone


class Disbanded(Exception):
    """Another worker has left the group."""


def _connect(store: Any, rank: int, size: int, host: str) -> Any:
    """Needs a thread of its own, as it changes how that is scheduled, for Gloo's to inherit."""
    if sys.platform == "linux":
        # Gloo's listening thread polls. If it may interrupt the one that sends, as it does when
        # every core is busy, an exchange takes over twice as long.
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    # `init_process_group` has one group a process, which would be the user's too.
    gloo: Any = distributed.ProcessGroupGloo
    options = gloo._Options()
    options._devices = [gloo.create_device(hostname=host)]
    return gloo(store, rank, size, options)


class Group:
    """One worker's end. Each must make the same calls in the same order.

    Args:
        store: Where the workers meet.
        rank, size: This worker's number from 0, and how many there are.
        host: The address at which the others reach this one.
        core: What a worker holds while it works, where threads outnumber the cores.
    """

    def __init__(
        self, store: Any, rank: int, size: int, host: str, core: threading.Semaphore | None
    ) -> None:
        self.rank, self.size, self._core = rank, size, core
        self._owners: dict[nn.Parameter, int] = {}
        try:
            with ThreadPoolExecutor(1) as thread:
                self._gloo = thread.submit(_connect, store, rank, size, host).result()
        except RuntimeError as error:
            raise Disbanded(str(error)) from None
        if core:
            core.acquire()

    def leave(self) -> None:
        """The others get Disbanded."""
        self._gloo = None
        if self._core:
            self._core.release()

    def add_up(self, tensor: torch.Tensor, patience: timedelta = PATIENCE) -> torch.Tensor:
        """Replaces its values with their sum over the workers, and returns it."""
        if (gloo := self._gloo) is None:
            raise Disbanded
        options = distributed.AllreduceOptions()
        options.timeout = patience
        with contextlib.ExitStack() as stack:
            if self._core:
                self._core.release()
                stack.callback(self._core.acquire)
            try:
                gloo.allreduce([tensor], options).wait()
            except RuntimeError as error:
                raise Disbanded(str(error)) from None
            finally:
                del gloo  # a traceback would keep its connections open
        return tensor

    def add_up_all(self, tensors: list[torch.Tensor]) -> list[torch.Tensor]:
        """The sums of many, in one exchange."""
        sums = self.add_up(torch.cat([each.flatten() for each in tensors]))
        parts = sums.split([each.numel() for each in tensors])
        return [part.view_as(each) for part, each in zip(parts, tensors, strict=True)]

    def share_out(self, networks: Mapping[str, nn.Module]) -> None:
        """Gives each layer's step to one worker: the largest first, to whoever has the least."""
        layers = [
            own
            for network in networks.values()
            for module in network.modules()
            if (own := list(module.parameters(recurse=False)))
        ]
        loads = [0.0] * self.size
        for own in sorted(layers, key=lambda own: -own[0].numel()):
            loads[rank := loads.index(min(loads))] += own[0].numel() ** 1.5
            self._owners |= dict.fromkeys(own, rank)

    def owns(self, weight: Any) -> bool:
        """Whether its step is this worker's to take."""
        return self._owners[weight] == self.rank

    @torch.no_grad()
    def spread_weights(self) -> None:
        """Gives every worker each weight as its owner has it."""
        given = [each if self.owns(each) else torch.zeros_like(each) for each in self._owners]
        for weight, latest in zip(self._owners, self.add_up_all(given), strict=True):
            weight.copy_(latest)
