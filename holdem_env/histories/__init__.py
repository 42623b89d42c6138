"""Hand histories: PHH, ACPC logs, PokerStars and GGPoker text, and Open Hand History."""

from holdem_env.histories.arrays import Decisions, history_arrays
from holdem_env.histories.phh_writer import dumps_phhs, to_phh
from holdem_env.histories.reader import read_histories
from holdem_env.histories.replay import Replay
from holdem_env.histories.writer import HistoryWriter

__all__ = [
    "Decisions",
    "HistoryWriter",
    "Replay",
    "dumps_phhs",
    "history_arrays",
    "read_histories",
    "to_phh",
]
