"""Starts an outside program from its command."""

import subprocess
from collections.abc import Sequence

from holdem_arena.workers.process import Process
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike, quoted

_STDERR = 2


def start_program(command: Sequence[str], host: str, port: int, cwd: PathLike | None) -> Process:
    """`{host}` and `{port}` in the command are filled in; without `{port}`, both are appended."""
    words = [str(word) for word in command]
    if not any("{port}" in word for word in words):
        words += ["{host}", "{port}"]
    words = [word.replace("{host}", host).replace("{port}", str(port)) for word in words]
    try:
        return Process(words, stdin=subprocess.DEVNULL, stdout=_STDERR, cwd=cwd)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise HoldemError(f"cannot run {quoted(words[0])}: {cause}") from None
