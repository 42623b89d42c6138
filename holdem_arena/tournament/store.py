"""Keeps each finished job in a file, so that a tournament can resume."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from holdem_agents.user_code import file_digest
from holdem_arena.tournament.jobs import Job, JobResult
from holdem_env.files import make_writable_folder, write_atomically

STORE_VERSION = 2
_COPYING_SECONDS = 2  # copying a folder gives its files times that differ by less


def _checksum(result: Any) -> str:
    return hashlib.sha256(json.dumps(result).encode()).hexdigest()


def _from_version_1(result: JobResult, job: Job, saved_at: float) -> JobResult:
    """Version 1 noted no imports, so each counts as unchanged unless it is newer than the match."""
    imports = {
        name: digest
        for each in job.entrants
        for name, digest in each.imports
        if Path(each.folder, name).stat().st_mtime < saved_at + _COPYING_SECONDS
    }
    return {
        "fresh": False,
        "unsteady": [],
        "first_plays": result.pop("first_sights", None),
        "imports": imports,
        "remembers": [each.entrant.remembers for each in job.entrants],
        "main_pot_pays_rake": True,
    } | result


class Store:
    """Files are named for the settings and entrants of their match, so a changed job finds none."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._digest = folder, cache(file_digest)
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

    def read(self, job: Job) -> JobResult | None:
        """The job's result, or None if it is missing or damaged."""
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            saved = json.loads((path := self._path(job)).read_bytes())
            result, version = saved["result"], saved["version"]
            if version in (1, STORE_VERSION) and saved["checksum"] == _checksum(result):
                return result if version > 1 else _from_version_1(result, job, path.stat().st_mtime)
        return None

    def still_holds(self, job: Job, result: JobResult) -> bool:
        """Whether it came from the entrants as they now are, and has any hands to be recorded."""
        folder, imports = job.entrants[0].folder, result["imports"]
        editions = [each.edition for each in job.entrants]  # release 2 saved none
        return (
            all(name in imports for each in job.entrants for name, _ in each.imports)
            and all(self._digest(Path(folder, name)) == imports[name] for name in imports)
            and result["remembers"] == [each.entrant.remembers for each in job.entrants]
            and result.get("editions", editions) == editions
            and ("transcripts" in result or not job.record)
        )

    def forget(self, jobs: Sequence[Job]) -> None:
        """Deletes the results of these jobs."""
        for job in jobs:
            self._path(job).unlink(missing_ok=True)
