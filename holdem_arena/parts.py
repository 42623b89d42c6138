"""A long measurement in parts, which run on every core or on Ray, and are kept as they finish."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from holdem_agents.user_code import file_digest
from holdem_arena.tournament.imports import find_agent, imported_files
from holdem_arena.workers.cluster import RayWorkers
from holdem_arena.workers.local import LocalWorkers
from holdem_env import HoldemError, TableConfig
from holdem_env.files import PathLike, make_writable_folder

JOURNAL_VERSION = 1


class Journal:
    """A file of finished parts, a line of JSON each. A line that a kill cut short is passed over.

    It is named for all that the results depend on, so another measurement gets another file.

    Args:
        named: The agents and any network classes, each as `load_agent` takes its name.
    """

    def __init__(
        self, folder: PathLike, named: Sequence[object], table: TableConfig, settings: object
    ) -> None:
        digests: list[object] = []
        for spec in filter(None, named):
            if not isinstance(spec, str | os.PathLike):
                raise HoldemError(
                    "to resume from `out`, give the agent by its name, folder or file.py:name, "
                    "since nothing tells whether an object has changed"
                )
            name, files = find_agent(os.fspath(spec), table, Path.cwd())
            files += sorted(imported_files(files, Path.cwd()))
            digests.append([os.path.basename(name), *map(file_digest, files)])
        about = json.dumps([digests, table.model_dump(mode="json"), settings], sort_keys=True)
        make_writable_folder(folder)
        self._path = Path(folder, f"{hashlib.sha256(about.encode()).hexdigest()[:24]}.jsonl")
        self.saved: dict[str, Any] = {}
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
                if (entry := json.loads(line))["version"] == JOURNAL_VERSION:
                    self.saved[json.dumps(entry["part"])] = entry["result"]

    def add(self, part: object, result: object) -> None:
        """Keeps a part's result."""
        entry = {"version": JOURNAL_VERSION, "part": part, "result": result}
        try:
            with open(self._path, "a", encoding="utf-8") as file:
                file.write("\n" + json.dumps(entry, separators=(",", ":")))
        except OSError as error:
            raise HoldemError(f"cannot write {self._path}: {error.strerror}") from None


def run_parts(
    work: Callable[[Any], Any],
    parts: Sequence[Any],
    *,
    here: Callable[[Callable[[Any], Any], Sequence[Any]], Generator[Any, None, None]] | None,
    journal: Journal | None = None,
    ray: str | None = None,
    on_result: Callable[[int, Any], object] = lambda number, result: None,
) -> Iterator[Any]:
    """Yields `work(part)` for each part in order. Parts and results are what JSON holds.

    They run on the `ray` cluster, or else in this process by `here`, or else in one a core.
    `on_result` is called from in here, so that an error in it stops the workers.
    """
    saved: Mapping[str, Any] = journal.saved if journal else {}
    done = {n: saved[key] for n, part in enumerate(parts) if (key := json.dumps(part)) in saved}
    missing = [number for number in range(len(parts)) if number not in done]
    with contextlib.ExitStack() as stack:
        results: Iterator[tuple[int, Any]] = iter(())
        if missing and here and not ray:
            stack.callback((found := here(work, [parts[number] for number in missing])).close)
            results = enumerate(found)
        elif missing:
            stack.enter_context(workers := RayWorkers(ray) if ray else LocalWorkers())
            results = workers.map(work, [parts[number] for number in missing])
        for number in range(len(parts)):
            while number not in done:
                place, result = next(results)
                done[missing[place]] = result
                if journal:
                    journal.add(parts[missing[place]], result)
            yield (result := done.pop(number))
            on_result(number, result)
