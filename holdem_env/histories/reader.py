"""Opens a file of hands, whichever format it has."""

from collections.abc import Iterator
from pathlib import Path

from holdem_env.errors import HoldemError
from holdem_env.files import PathLike, read_text
from holdem_env.histories.acpc_notation import load_acpc_table
from holdem_env.histories.formats import FORMATS
from holdem_env.histories.replay import Replay
from holdem_env.table.config import TableLike

MAX_HISTORY_BYTES = 1_000_000_000


def read_histories(path: PathLike, table: TableLike | None = None) -> Iterator[Replay]:
    """Plays each hand of a PHH file or an ACPC log through the engine.

    `table` is for a log that does not state its own. A bad hand becomes a mismatched Replay, and
    only a file that cannot be read, or holds no hands, raises.
    """
    given = None if table is None else load_acpc_table(table)
    # Files that were joined end to end keep a byte-order mark each.
    text = read_text(path, MAX_HISTORY_BYTES, salvage=True).replace("\ufeff", "")
    for each in FORMATS:
        if each.mark.search(text):
            return each.read(text, Path(path), given)
    missing = " and no ".join(each.mark_name for each in FORMATS)
    raise HoldemError(f"{path} holds no hands: it has no {missing}")
