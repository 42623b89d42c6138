"""A file whose writer was stopped, at any byte, loses only its last hand."""

import random

import pytest

from holdem_env import Hand, TableConfig
from holdem_env.histories import HistoryWriter
from tests.formats.support import play_randomly, replays


def told(replay):
    return replay.status, replay.players, replay.payoffs, next(replay.hands()).table


@pytest.mark.parametrize("name", ["hands.phhs", "hands.log", "hands.txt"])
def test_a_hand_that_is_cut_is_whole_or_skipped_and_spoils_no_other(tmp_path, name):
    def written(count):
        with HistoryWriter(path := tmp_path / f"{count}{name}") as writer:
            for seed in range(count):
                table = TableConfig(betting="pot_limit", stacks=300 + seed, rake=0.2)
                writer.write(play_randomly(Hand(table, seed), random.Random(5)), ["Jörg", "Zoë"])
        return path.read_bytes()

    data = written(2)
    first, last = map(told, replays(tmp_path, data))
    start = len(written(1).partition(b"SCORE")[0])
    # Every byte near the hand's two ends, and some between.
    ends = {*range(start, start + 50), *range(max(start, len(data) - 250), len(data))}
    for size in sorted(ends.union(range(start, len(data), 7))):
        kept, *cut = replays(tmp_path, data[:size])
        assert told(kept) == first
        assert all("cut short" in replay.reason or told(replay) == last for replay in cut), size
    assert told(*cut) == last
