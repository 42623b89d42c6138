"""Each entrant's log: what it printed, match by match."""

import hashlib
import re
from pathlib import Path

from holdem_arena.reports.sheets import printable
from holdem_env import HoldemError
from holdem_env.files import make_writable_folder

MAX_LOG_BYTES = 1_000_000
_CUT = f"\n[cut at {MAX_LOG_BYTES:,} bytes]\n".encode()


class Logs:
    """The folder of logs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str, suffix: str = ".log") -> Path:
        """Named after the entrant, with a digest where its name is no safe and plain one."""
        plain = re.sub(r"[^\w-]+", "_", name)[:50]
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
        return self.folder / f"{plain}{f'-{digest}' * (plain != name)}{suffix}"

    def clear(self, name: str) -> None:
        """Deletes an entrant's log."""
        self.path(name).unlink(missing_ok=True)

    def add(self, name: str, heading: str, printed: str) -> None:
        """Appends to an entrant's log while it has room. Control characters are spelt out."""
        if not printed:
            return
        lines = [f"== {heading}", *printed.expandtabs().splitlines()]
        data = "".join(f"{printable(line)}\n" for line in lines).encode()
        make_writable_folder(self.folder)
        try:
            with open(self.path(name), "ab") as file:
                room = MAX_LOG_BYTES - len(_CUT) - file.tell()
                file.write(data if len(data) < room else (data[:room] + _CUT) * (room > 0))
        except OSError as error:
            raise HoldemError(f"cannot write {self.path(name)}: {error.strerror}") from None
