"""A run's logs. One that cannot be written, as when a spreadsheet holds it open, ends no run."""

import contextlib
import logging
import os
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from holdem_env.errors import HoldemError
from holdem_env.files import write_atomically
from holdem_training.run.evaluation import WinRate, evaluation_files

log = logging.getLogger(__name__)

EVENTS_FOLDER = "tensorboard"
_MOST_WAITING = 100_000  # events


class RunLog:
    """The TensorBoard events and the evaluations in a run's folder, from this step on.

    Events are written at once, as TensorBoard's own background writer hangs on a full disk.
    """

    def __init__(self, folder: Path, step: int) -> None:
        self._folder, self._failing = folder, set[Path]()
        name = f"events.out.tfevents.{int(time.time())}.{os.getpid()}"
        self._events = folder / EVENTS_FOLDER / name
        self._waiting = deque[Event](maxlen=_MOST_WAITING)
        self._queue(Event(file_version="brain.Event:2"))
        # This makes TensorBoard drop what a killed run logged after its last checkpoint.
        self._queue(Event(step=step + 1, session_log=SessionLog(status=SessionLog.START)))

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

    def _queue(self, event: Event) -> None:
        event.wall_time = time.time()
        self._waiting.append(event)

    def add(self, step: int, group: str, figures: dict[str, float]) -> None:
        """Writes the figures for TensorBoard, after any that could not be written before."""
        values = [
            Summary.Value(tag=f"{group}/{name}", simple_value=x) for name, x in figures.items()
        ]
        self._queue(Event(step=step, summary=Summary(value=values)))
        with self.attempt(self._events):
            self._events.parent.mkdir(exist_ok=True)
            with open(self._events, "ab") as file:
                while self._waiting:
                    RecordWriter(file).write(self._waiting.popleft().SerializeToString())

    def write_evaluations(self, rows: list[WinRate]) -> None:
        """Replaces the table and the picture of all the evaluations so far."""
        for name, data in evaluation_files(rows).items():
            with self.attempt(path := self._folder / name):
                write_atomically(path, data)
