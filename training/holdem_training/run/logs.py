"""What a run leaves for people to look at: TensorBoard events, evaluations and a learning curve."""

import csv
import io
import os
import time
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from holdem_env.errors import HoldemError
from holdem_env.files import write_atomically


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


def write_evaluations(folder: Path, rows: list[dict[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_atomically(folder / "evaluations.csv", text.getvalue())
    write_atomically(folder / "learning_curve.png", _learning_curve(rows))


def _learning_curve(rows: list[dict[str, Any]]) -> bytes:
    from matplotlib.figure import Figure  # slow to import, and not needed before the first result

    figure = Figure(figsize=(7, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="0.6", linewidth=0.8)
    for opponent in dict.fromkeys(row["opponent"] for row in rows):
        own = [row for row in rows if row["opponent"] == opponent]
        x, y, spread = ([row[key] for row in own] for key in ("decisions", "bb_per_100", "ci95"))
        axes.errorbar(
            [n / 1e6 for n in x], y, spread, marker="o", markersize=4, capsize=2, label=opponent
        )
    axes.set(xlabel="Million decisions", ylabel="bb/100", xlim=(0, None))
    axes.set_title(
        f"Win rate against the baselines (95% intervals, {rows[-1]['hands']:,} hands each)",
        fontsize=11,
    )
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
