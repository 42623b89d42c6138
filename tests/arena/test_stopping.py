"""Whatever stops the play, finished hands are in the file, and the result so far is told."""

import json
import resource
import signal

import pytest

from holdem_arena import play_match, run_tournament
from holdem_env import Hand, HoldemError, TableConfig
from holdem_env.histories import HistoryWriter, read_histories
from tests.arena.support import Mixed, write
from tests.command import holdem

EVERY_SUFFIX = pytest.mark.parametrize("suffix", [".phhs", ".log", ".txt"])
TIRED = """
    class Bot:
        hands = 0
        def act(self, view):
            if self.hands == 7:
                raise KeyboardInterrupt
            return int(not view.legal.can_fold)
        def hand_over(self, view):
            self.hands += 1
"""


def folded(seed):
    hand = Hand("no-limit", seed)
    hand.fold()
    return hand


def statuses(path):
    return [replay.status for replay in read_histories(path)]


def stop_after(hands):
    def progress(done, total):
        if done >= hands:
            raise KeyboardInterrupt

    return progress


@EVERY_SUFFIX
def test_each_hand_can_be_read_as_soon_as_it_is_written_and_after_ctrl_c(tmp_path, suffix):
    with pytest.raises(KeyboardInterrupt), HistoryWriter(path := tmp_path / f"h{suffix}") as writer:
        for seed in range(3):
            writer.write(folded(seed))
            assert statuses(path) == ["matched"] * (seed + 1)
        raise KeyboardInterrupt
    assert (statuses(path), list(tmp_path.iterdir())) == (["matched"] * 3, [path])


def test_an_older_file_stays_until_there_is_a_hand_to_take_its_place(tmp_path):
    path = write(tmp_path / "h.phhs", "older")
    with pytest.raises(KeyboardInterrupt), HistoryWriter(path):
        raise KeyboardInterrupt
    assert path.read_text() == "older"


@EVERY_SUFFIX
def test_a_full_disk_leaves_whole_hands(tmp_path, suffix):
    with HistoryWriter(tmp_path / f"compiled{suffix}") as writer:
        writer.write(folded(0))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    with HistoryWriter(path := tmp_path / f"h{suffix}") as writer:
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, usual[1]))
        try:
            with pytest.raises(HoldemError, match=r"cannot write .*File too large"):
                for seed in range(1000):
                    writer.write(folded(seed))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert statuses(path) == ["matched"] * writer.hands and writer.hands > 1


def test_the_command_prints_the_result_of_the_whole_deals_so_far(tmp_path):
    write(tmp_path / "tired.py", TIRED)
    done = holdem("match", "tired.py:Bot", "raise", "--json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (done.returncode, result["hands"], result["table"]) == (130, 6, "no-limit")
    assert result["players"][0]["raw_bb_per_100"] == -75 and "so far" in done.stderr


def test_the_dealer_prints_the_result_so_far(tmp_path):
    write(tmp_path / "tired.py", TIRED)
    done = holdem("dealer", "tired.py:Bot", "raise", cwd=tmp_path)
    assert done.returncode == 130 and done.stdout.startswith("7 hands of acpc-no-limit")


def test_policies_that_stop_have_the_deals_that_a_shorter_match_has():
    with pytest.raises(KeyboardInterrupt) as stop:
        play_match(["raise", "fold"], hands=10_000, progress=stop_after(1))
    assert stop.value.result_so_far == play_match(["raise", "fold"], hands=4096)


@pytest.mark.parametrize(("stacks", "hands"), [(200, 2048), ([9, 200], None)])
def test_before_the_repeats_the_first_plays_count_if_the_seats_are_alike(stacks, hands):
    table, agents = TableConfig(stacks=stacks), [Mixed(), "call"]
    with pytest.raises(KeyboardInterrupt) as stop:
        play_match(agents, table, 10_000, side_lines=False, progress=stop_after(1))
    result = getattr(stop.value, "result_so_far", None)
    assert (result and result.hands) == hands


def test_a_tournament_records_its_matches_as_they_finish(tmp_path):
    config = {"hands": 12, "match_hands": 4, "entrants": ["call", "fold"]}
    with pytest.raises(KeyboardInterrupt):
        run_tournament(config, workers=1, record=tmp_path / "h.log", progress=stop_after(2))
    assert statuses(tmp_path / "h.log") == ["matched"] * 8
