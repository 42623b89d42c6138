"""Keeps each finished job in a file, so that a tournament can resume."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from holdem_arena.tournament.jobs import Job, JobResult
from holdem_env.files import make_writable_folder, write_atomically

STORE_VERSION = 1


def _checksum(result: Any) -> str:
    return hashlib.sha256(json.dumps(result).encode()).hexdigest()


class Store:
    """Files are named for all that a result depends on, so a changed job finds none."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        make_writable_folder(folder)

    def _path(self, job: Job) -> Path:
        return self._folder / f"{job.key}.json"

    def save(self, job: Job, result: JobResult) -> None:
        """Writes the job's result, whole or not at all."""
        saved = {
            "version": STORE_VERSION,
            "entrants": [each.name for each in job.entrants],
            "checksum": _checksum(result),
            "result": result,
        }
        write_atomically(self._path(job), json.dumps(saved, separators=(",", ":")))

    def load(self, job: Job) -> JobResult | None:
        """The job's result: None if it is missing, is damaged or lacks hands to be recorded."""
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            saved = json.loads(self._path(job).read_bytes())
            result = saved["result"]
            sound = saved["version"] == STORE_VERSION and saved["checksum"] == _checksum(result)
            if sound and ("transcripts" in result or not job.record):
                return result
        return None

    def forget(self, jobs: Sequence[Job]) -> None:
        """Deletes the results of these jobs."""
        for job in jobs:
            self._path(job).unlink(missing_ok=True)
