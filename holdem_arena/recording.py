"""Records hands in a file that keeps them, whatever stops the play."""

import contextlib
from collections.abc import Iterator

from holdem_arena.transcripts import open_history
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike
from holdem_env.histories import HistoryWriter


def _save(writer: HistoryWriter) -> bool:
    """Puts the file in place. That fails where a full disk has cost the writer its draft."""
    path = writer.path
    before = path.stat().st_ino if path.exists() else None
    with contextlib.suppress(HoldemError):
        writer.close()
    return path.exists() and path.stat().st_ino != before


@contextlib.contextmanager
def kept_history(path: PathLike | None) -> Iterator[HistoryWriter | None]:
    """A writer, or None for no path. If the block fails before the first hand, no file changes."""
    if path is None:
        yield None
        return
    with open_history(path) as writer:
        try:
            yield writer
        except BaseException as error:
            if writer.hands and _save(writer) and isinstance(error, HoldemError):
                kept = f"{writer.hands:,} hand{' is' if writer.hands == 1 else 's are'} kept"
                error.args = (f"{error} ({kept} in {path})",)
            raise
