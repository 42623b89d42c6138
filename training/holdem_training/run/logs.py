"""A run's logs. One that cannot be written, as when a spreadsheet holds it open, ends no run."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from torch.utils.tensorboard import SummaryWriter

from holdem_env import HoldemError
from holdem_env.files import write_atomically
from holdem_training.run.evaluation import WinRate, evaluation_files

log = logging.getLogger(__name__)

EVENTS_FOLDER = "tensorboard"


class RunLog:
    """The TensorBoard events and the evaluations in a run's folder, from this step on.

    Use it in a `with` block.
    """

    def __init__(self, folder: Path, step: int) -> None:
        self._folder, self._step, self._failing = folder, step, set[Path]()
        self._writer: SummaryWriter | None = None

    def __enter__(self) -> Self:
        # On a full disk the writer's thread would print a traceback beside our warning.
        self._usual_hook = usual = threading.excepthook
        threading.excepthook = lambda failure: (
            type(failure.thread).__module__.startswith("tensorboard.") or usual(failure)
        )
        return self

    def __exit__(self, *exception: object) -> None:
        if self._writer:
            self._writer.close()
        threading.excepthook = self._usual_hook

    @contextlib.contextmanager
    def attempt(self, path: Path) -> Iterator[None]:
        """Turns a failure to write this file into a warning, once until it works again."""
        try:
            yield
        except (HoldemError, OSError) as error:
            if path not in self._failing:
                self._failing.add(path)
                log.warning(
                    "Warning: %s. The run goes on, and tries again later. If it ends first, close "
                    "any program that holds the file, and --resume the run",
                    f"cannot write {path}: {error.strerror}"
                    if isinstance(error, OSError)
                    else error,
                )
        else:
            self._failing.discard(path)

    def _new_writer(self, path: Path) -> SummaryWriter:
        # TensorBoard reads files by name, and those of one second may sort in the wrong order.
        if any(path.glob(f"events.out.tfevents.{int(now := time.time())}.*")):
            time.sleep(1 - now % 1)
        # The purge drops what a killed run logged after its last checkpoint.
        return SummaryWriter(path, purge_step=self._step + 1)

    def add(self, step: int, group: str, figures: dict[str, float]) -> None:
        """Writes the figures for TensorBoard."""
        with self.attempt(path := self._folder / EVENTS_FOLDER):
            writer, self._writer = self._writer, None  # one that fails is of no more use
            writer = writer or self._new_writer(path)
            for name, value in figures.items():
                writer.add_scalar(f"{group}/{name}", value, step)
            writer.flush()
            self._writer, self._step = writer, step

    def write_evaluations(self, rows: list[WinRate]) -> None:
        """Replaces the table and the picture of all the evaluations so far."""
        for name, data in evaluation_files(rows).items():
            with self.attempt(path := self._folder / name):
                write_atomically(path, data)
