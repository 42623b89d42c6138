"""A run's TensorBoard events."""

import os
import time
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from holdem_env.errors import HoldemError


class EventLog:
    """Writes at once, as TensorBoard's own background writer hangs on a full disk."""

    def __init__(self, folder: Path, step: int) -> None:
        self._path = folder / f"events.out.tfevents.{int(time.time())}.{os.getpid()}"
        self._write(Event(file_version="brain.Event:2"))
        # This makes TensorBoard drop what a killed run logged after its last checkpoint.
        self._write(Event(step=step + 1, session_log=SessionLog(status=SessionLog.START)))

    def _write(self, event: Event) -> None:
        event.wall_time = time.time()
        try:
            self._path.parent.mkdir(exist_ok=True)
            with open(self._path, "ab") as file:
                RecordWriter(file).write(event.SerializeToString())
        except OSError as error:
            raise HoldemError(f"cannot write {self._path}: {error.strerror}") from None

    def add(self, step: int, group: str, figures: dict[str, float]) -> None:
        values = [
            Summary.Value(tag=f"{group}/{name}", simple_value=x) for name, x in figures.items()
        ]
        self._write(Event(step=step, summary=Summary(value=values)))
