"""Starts an outside program from its command."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence

from holdem_arena.workers.launcher import Launcher
from holdem_arena.workers.process import Process
from holdem_env import HoldemError
from holdem_env.files import PathLike, quoted


def split_command(command: str) -> list[str]:
    """A command's words, with quotes as a shell has them. Raises ValueError for an open quote.

    A backslash is kept. It protects a space or a quote only where no path can be Windows's.
    """
    windows = os.name == "nt" or re.search(r"\b[A-Za-z]:\\", command)
    # No command can hold a NUL, so that stands in for a backslash while the words are split.
    hidden = re.sub(r"\\" if windows else r"""\\(?![ "'])""", "\0", command)
    return [word.replace("\0", "\\") for word in shlex.split(hidden)]


def find_program(program: str, cwd: PathLike | None) -> str | None:
    """The program's whole path: from `cwd` if it has a folder, and otherwise by the PATH."""
    # Windows would look for a relative path in our own folder, not in the new process's.
    has_folder = os.path.dirname(program)
    return shutil.which(
        os.path.abspath(os.path.join(cwd or "", program)) if has_folder else program
    )


def start_program(command: Sequence[str], host: str, port: int, launcher: Launcher) -> Process:
    """`{host}` and `{port}` in the command are filled in; without `{port}`, both are appended."""
    words = [str(word) for word in command]
    if not any("{port}" in word for word in words):
        words += ["{host}", "{port}"]
    words = [word.replace("{host}", host).replace("{port}", str(port)) for word in words]
    try:
        program = find_program(words[0], launcher.folder) or words[0]
        return launcher.start([program, *words[1:]], port=port)
    except HoldemError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        shown = f"'{words[0]}'" if words[0].isprintable() else quoted(words[0])
        raise HoldemError(f"cannot run {shown}: {cause}") from None
