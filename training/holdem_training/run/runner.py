"""Runs a learner to the end of its budget, with checkpoints, evaluations and logs."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from holdem_agents import save_agent
from holdem_agents.loading import AGENT_FILE
from holdem_arena import exact_best_response
from holdem_arena.duplicate import Progress
from holdem_env import Agent, HoldemError
from holdem_env.arrays import Array
from holdem_env.files import PathLike
from holdem_env.tensor_file import MAX_BYTES
from holdem_training.config import TrainConfig
from holdem_training.learners import Learner, Trained
from holdem_training.run.evaluation import WinRate, has_quick_response, mean_prize, win_rates
from holdem_training.run.folder import Position, RunFolder
from holdem_training.run.logs import RunLog

# Evaluating takes from the time of a run that only the clock bounds.
_LEAST_SECONDS_BETWEEN_EVALUATIONS = 10
_MOST_ARRAY_BYTES = MAX_BYTES - 10_000_000  # the rest of a checkpoint describes them


@dataclass
class TrainState:
    """What a callback is given after each iteration of training.

    `progress` runs from 0 to 1. `metrics` has the iteration's figures, such as `entropy`, and
    `win_rates` the rows of an evaluation if one has just been played, as in `TrainResult`.
    """

    decisions: int
    seconds: float
    progress: float
    metrics: dict[str, float]
    win_rates: list[WinRate]
    _learner: Learner = field(repr=False)
    _stopped: bool = field(default=False, repr=False)

    @property
    def agent(self) -> Trained:
        """A copy of the agent as it plays now. Take it during the call."""
        return self._learner.agent()

    def stop(self) -> None:
        """Ends the run here, saved and evaluated as usual. It can be resumed."""
        self._stopped = True


Callback: TypeAlias = Callable[[TrainState], object]


def passes_mark(before: float, after: float, marks: int) -> bool:
    """Whether a step of progress reaches one of so many even marks, the last being the end."""
    return int(before * marks) < int(min(after, 1.0) * marks)


@contextlib.contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Lets the first Ctrl-C wait for the end of an iteration, when the state is consistent."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked
        return

    def ask(*_: Any) -> None:
        asked.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    usual = signal.signal(signal.SIGINT, ask)
    try:
        yield asked
    finally:
        signal.signal(signal.SIGINT, usual)


class Run:
    """`opponents` are those that evaluations are played against, by name.

    While `replacing`, the folder holds an old run, which stays until this one has learnt once.
    """

    def __init__(
        self,
        config: TrainConfig,
        folder: RunFolder,
        learner: Learner,
        position: Position,
        opponents: Mapping[str, Agent],
        replacing: bool,
    ) -> None:
        self._config, self._folder, self._learner, self._at = config, folder, learner, position
        self._opponents, self._replacing = opponents, replacing
        self._log = RunLog(folder.path, position.decisions)
        self._exact = bool(config.evaluations) and has_quick_response(config)
        self._start = 0.0  # when the run would have begun, had it never paused

    def _share_done(self) -> float:
        config, at = self._config, self._at
        budgets = ((at.seconds / 60, config.minutes), (at.decisions, config.decisions))
        return max(
            used / budget if budget else 1.0 for used, budget in budgets if budget is not None
        )

    def _share_for_marks(self) -> float:
        """By decisions where they are bounded, so all seeds are measured at the same counts."""
        bound = self._config.decisions
        return self._at.decisions / bound if bound else self._share_done()

    def _save_agent(self, path: PathLike) -> None:
        at = self._at
        note = {"seed": self._config.seed, "decisions": at.decisions, "seconds": round(at.seconds)}
        save_agent(self._learner.agent(), path, note)

    def _sound_arrays(self) -> dict[str, Array]:
        arrays = self._learner.arrays()
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise HoldemError(
                "training diverged, and the weights are not finite; lower learning_rate"
            )
        if (size := sum(array.nbytes for array in arrays.values())) > _MOST_ARRAY_BYTES:
            raise HoldemError(
                f"a checkpoint would have {size:,} bytes, and one above {_MOST_ARRAY_BYTES:,} "
                "cannot be resumed; use smaller networks or a lower pool_size"
            )
        return arrays

    def _replace_old_run(self) -> None:
        if self._replacing:
            self._sound_arrays()
            self._folder.create(self._config, overwrite=True)
            self._replacing = False

    def _save(self, last: bool = False) -> None:
        """Until the `last` time, the checkpoint is enough: it holds the agent too."""
        self._folder.save_checkpoint(self._sound_arrays(), self._at)
        path = self._folder.path / AGENT_FILE
        try:
            with contextlib.nullcontext() if last else self._log.attempt(path):
                self._save_agent(path)
        except HoldemError as error:
            raise HoldemError(
                f"{error}. The checkpoint is saved, so --resume can write it"
            ) from None

    def _evaluate(self) -> list[WinRate]:
        """Plays on deals that training never uses."""
        config, at, agent = self._config, self._at, self._learner.agent()
        seed = int(np.random.default_rng((config.seed, at.iteration, 0, 1)).integers(2**31))
        when: WinRate = {"decisions": at.decisions, "seconds": round(at.seconds, 1)}
        found = win_rates(agent, self._opponents, config.table, config.evaluation_hands, seed)
        rows = [when | row for row in found]
        if self._exact:
            began, found_exactly = time.monotonic(), exact_best_response(agent, config.table)
            self._start += time.monotonic() - began  # on the turn it would take most of a run
            rows = [row | {"exploitability": found_exactly.mbb_per_hand} for row in rows]
            self._log.add(at.decisions, "exploitability", {"mbb": found_exactly.mbb_per_hand})
        if config.episode.prizes:
            session = config.episode.rules(config.table), config.episode.evaluation_games, seed
            for row, opponent in zip(rows, self._opponents.values(), strict=True):
                row |= mean_prize(agent, opponent, *session)
            prizes = {row["opponent"]: row["mean_prize"] for row in rows}
            self._log.add(at.decisions, "mean_prize", prizes)
        at.evaluations = [row for row in at.evaluations if row["decisions"] < at.decisions] + rows
        self._log.add(
            at.decisions, "bb_per_100", {row["opponent"]: row["bb_per_100"] for row in rows}
        )
        self._log.write_evaluations(at.evaluations)
        return rows

    def _iterations(self) -> Iterator[TrainState]:
        config, at = self._config, self._at
        saved = evaluated = at.seconds
        self._start = time.monotonic() - at.seconds
        while (done := self._share_done()) < 1:
            before = self._share_for_marks()
            decisions, figures = self._learner.iterate(at.iteration, done)
            self._replace_old_run()
            if not at.iteration:
                self._start = time.monotonic()  # the first may have waited for the compiler
            at.iteration, at.decisions = at.iteration + 1, at.decisions + decisions
            at.seconds = time.monotonic() - self._start
            self._log.add(at.decisions, "train", figures)
            done, after, rows = min(self._share_done(), 1.0), self._share_for_marks(), []
            rested = config.decisions or at.seconds - evaluated > _LEAST_SECONDS_BETWEEN_EVALUATIONS
            if passes_mark(before, after, config.evaluations) and done < 1 and rested:
                rows, evaluated = self._evaluate(), time.monotonic() - self._start
            if passes_mark(before, after if done < 1 else 1, config.kept_agents):
                self._save_agent(self._folder.kept_agent(at.decisions))
            if at.iteration == 1 or at.seconds - saved >= config.checkpoint_seconds:
                self._save()
                saved = at.seconds
            yield TrainState(at.decisions, at.seconds, done, figures, rows, self._learner)

    def to_the_end(self, progress: Progress | None, callback: Callback | None) -> list[WinRate]:
        """Returns the last evaluation."""
        with self._log:
            with _deferred_interrupt() as interrupted:
                for state in self._iterations():
                    if progress:
                        progress(state.progress, 1.0)
                    if callback:
                        callback(state)
                    if state._stopped or interrupted.is_set():
                        break
                self._replace_old_run()
                self._save(last=True)
            if interrupted.is_set():
                folder = self._folder.path
                raise KeyboardInterrupt(f"to go on: holdem train --resume --out {folder}")
            if not self._config.evaluations:
                return []
            rows = self._evaluate()
        # Or a run that is made longer would lose this point of its curve.
        self._folder.save_checkpoint(self._sound_arrays(), self._at)
        return rows
