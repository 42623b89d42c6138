"""The files behind an agent, so that its saved results are worked out again when one changes.

Imports are found in two ways. Reading the code finds them before play, and for an entrant that
runs outside our processes. A bot's own process also reports what it has really loaded.
"""

import ast
import contextlib
import importlib.machinery
import importlib.util
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from holdem_agents.chat import chat_options
from holdem_agents.loading import AGENT_FILE, BUILT_IN, built_in_files
from holdem_agents.user_code import is_chat, is_user_code
from holdem_env import HoldemError, TableConfig

MAX_CODE_BYTES = 5_000_000


def parse_code(file: Path) -> ast.Module:
    """A Python file's syntax tree. Raises HoldemError if it has none."""
    try:
        if not file.is_file() or file.stat().st_size > MAX_CODE_BYTES:
            raise OSError(0, f"it is no file of at most {MAX_CODE_BYTES:,} bytes")
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(file.read_bytes(), file.name)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
        raise HoldemError(f"cannot read {file.name}: {cause}") from None


def _named_modules(file: Path, roots: Sequence[Path]) -> Iterator[tuple[Path, list[str]]]:
    """Each module that the file's import statements may mean, by a folder and a dotted name."""
    with contextlib.suppress(HoldemError, IndexError):
        for node in ast.walk(parse_code(file)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                level, module = getattr(node, "level", 0), getattr(node, "module", None)
                for root in [file.parents[level - 1]] if level else roots:
                    for alias in node.names:
                        yield root, [*(module.split(".") if module else ()), *alias.name.split(".")]


def imported_files(
    files: Iterable[Path], folder: Path, allowed: Callable[[Path], bool] = lambda file: True
) -> set[Path]:
    """What these Python files import from beside them or from `folder`, however indirectly."""
    given = [file for file in files if file.suffix.lower() == ".py"]
    roots, found, waiting = [*(file.parent for file in given), folder], set(given), [*given]
    while waiting:
        for root, names in _named_modules(waiting.pop(), roots):
            for depth in range(1, len(names) + 1):
                stem = root.joinpath(*names[:depth])
                for file in (stem / "__init__.py", stem.with_suffix(".py")):
                    if file not in found and os.path.isfile(file) and allowed(file):
                        found.add(file)
                        waiting.append(file)
    return found - set(given)


def _module_file(module: str, folder: Path) -> Path | None:
    """Where a module's code is, found without running any of it."""
    first, *rest = module.split(".")
    try:
        found = importlib.util.find_spec(first)
    except (ImportError, ValueError):
        found = None
    found = found or importlib.machinery.PathFinder.find_spec(first, [str(folder)])
    if found is None:
        raise HoldemError(f"there is no module {first}, installed or in {folder}")
    for place in (found.submodule_search_locations or ()) if rest else ():
        stem = Path(place, *rest)
        for file in (stem / "__init__.py", stem.with_suffix(".py")):
            if file.is_file():
                return file
    return Path(found.origin) if found.has_location and found.origin else None


def find_agent(spec: str, table: TableConfig, folder: Path) -> tuple[str, list[Path]]:
    """The spec as any working folder reads it, and the files behind it."""
    if (name := spec.strip().lower()) in BUILT_IN:
        return name, built_in_files(name, table)
    if is_chat(spec):
        prompt = chat_options(spec)[1].get("prompt")
        return spec, [folder / prompt] if prompt else []
    if os.path.exists(path := folder / os.path.expanduser(spec)):
        return str(path), [path / AGENT_FILE if path.is_dir() else path]
    if not is_user_code(spec):
        raise HoldemError(
            f"{spec!r} is no built-in agent ({', '.join(BUILT_IN)}), no module:name, "
            f"and no file or folder in {folder}"
        )
    source, _, name = spec.rpartition(":")
    if not source.lower().endswith(".py"):
        return spec, list(filter(None, [_module_file(source, folder)]))
    if not os.path.isfile(path := folder / os.path.expanduser(source)):
        raise HoldemError(f"there is no file {path}")
    return f"{path}:{name}", [path]
