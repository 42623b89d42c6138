"""The entry point that copies hands onto a batch's tables."""

from typing import NamedTuple

from holdem_env.arrays import Array
from holdem_env.engine.dealing import deal_around_fixed, hide_cards
from holdem_env.engine.jit import inlined, threaded
from holdem_env.engine.lockstep import Outputs, State, show
from holdem_env.engine.state import LOG_SIZE, NOBODY, SEAT, TABLE
from holdem_env.engine.stream import branch

# In words of 8 bytes: where the seats and the log, which follows them, start in a record.
_SEATS, _LOG = (TABLE.fields[name][1] // 8 for name in ("seats", "log"))  # type: ignore[index]
_SEAT, _WHOLE = SEAT.itemsize // 8, TABLE.itemsize // 8


class Copies(NamedTuple):
    """A line for each hand to copy."""

    records: Array
    sources: Array  # rows of `records`
    targets: Array  # rows of the batch
    viewers: Array  # the seat whose unseen cards are dealt anew, or NOBODY
    seed: int


@inlined
def _copy_words(source: Array, target: Array, start: int, stop: int) -> None:
    for word in range(start, stop):
        target[word & 0xFFFF] = source[word & 0xFFFF]


@threaded
def copy(
    state: State, copies: Copies, words: tuple[Array, Array], out: Outputs, start: int, stop: int
) -> None:
    """Copies lines `start` to `stop`. `words` are the records and the tables as 8-byte words."""
    r = state.rules[0]
    for line in range(start, stop):
        source, row = copies.sources[line], copies.targets[line]
        t, old, new = state.tables[row], words[0][source], words[1][row]
        stream, hand_number = t.stream, t.hand_number
        # Most of a record is seats and log entries that are not in use.
        _copy_words(old, new, 0, _SEATS + _SEAT * r.num_players)
        _copy_words(old, new, _LOG, _LOG + min(t.num_actions, LOG_SIZE))
        _copy_words(old, new, _LOG + LOG_SIZE, _WHOLE)
        if copies.viewers[line] != NOBODY:
            t.stream = branch(copies.seed, line)
            hide_cards(r, t, copies.viewers[line])
            deal_around_fixed(r, t)
        # The table's later hands are still its own.
        t.stream, t.hand_number, t.mucks = stream, hand_number, 0
        out.dones[row] = False
        for seat in range(r.num_players):
            out.rewards[row, seat] = 0
        show(r, t, state, out, row)
