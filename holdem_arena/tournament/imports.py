"""The user's files that an entrant imports, so that a match is played again when one changes.

They are found in two ways. Reading the code finds them before play, and for an entrant that runs
outside our processes. A bot's own process also reports what it has really loaded.
"""

import ast
import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path


def _named_modules(file: Path, roots: Sequence[Path]) -> Iterator[tuple[Path, list[str]]]:
    """Each module that the file's import statements may mean, by a folder and a dotted name."""
    with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError, IndexError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                level, module = getattr(node, "level", 0), getattr(node, "module", None)
                for root in [file.parents[level - 1]] if level else roots:
                    for alias in node.names:
                        yield root, [*(module.split(".") if module else ()), *alias.name.split(".")]


def imported_files(files: Iterable[Path], folder: Path) -> set[Path]:
    """What these Python files import from beside them or from `folder`, however indirectly."""
    given = [file for file in files if file.suffix.lower() == ".py"]
    roots, found, waiting = [*(file.parent for file in given), folder], set(given), [*given]
    while waiting:
        for root, names in _named_modules(waiting.pop(), roots):
            for depth in range(1, len(names) + 1):
                stem = root.joinpath(*names[:depth])
                for file in (stem / "__init__.py", stem.with_suffix(".py")):
                    if file not in found and file.is_file():
                        found.add(file)
                        waiting.append(file)
    return found - set(given)
