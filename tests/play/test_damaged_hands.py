"""A hand that cannot be read to its end is shown as far as it can, in every format."""

import pytest

from holdem_cli.table.history import caveat, timeline_of
from tests.formats.support import SAMPLES, replays


@pytest.mark.parametrize("bad", ["no card", "a card of the flop"])
@pytest.mark.parametrize(
    ("sample", "river"),
    [
        ("irregular/unshown-loser.phh", "db Jd"),
        ("three-handed.log", "/2s/Jc"),
        ("stars-cash.txt", "9h] [3d"),
        ("home-game.ohh", '"River", "cards": ["3d'),
    ],
)
def test_a_bad_river_card_leaves_the_hand_up_to_the_river(tmp_path, sample, river, bad):
    text = (SAMPLES / sample).read_text(encoding="utf-8")
    whole = timeline_of(replays(tmp_path, text)[0])
    board = whole.frames[-1].board
    card = "Zz" if bad == "no card" else board[0]
    replay = replays(tmp_path, text.replace(river, river[:-2] + card, 1))[0]
    timeline = timeline_of(replay)

    def told(timeline):
        frames = (frame for frame in timeline.frames if len(frame.board) < 5)
        return [(line.who, line.kind) for frame in frames for line in frame.log]

    assert replay.status == "mismatched"
    assert card.lower() in caveat(replay).lower()
    assert told(timeline) == told(whole)
    assert timeline.frames[-1].board == (*board[:4], "??")
    assert not any(seat.won for seat in timeline.frames[-1].seats)


@pytest.mark.parametrize("action", ["p2 cbr lots", "p2 dances", "p9 cc"])
def test_an_action_that_cannot_be_read_ends_the_hand_there(tmp_path, action):
    text = (SAMPLES / "irregular/unshown-loser.phh").read_text(encoding="utf-8")
    (replay,) = replays(tmp_path, text.replace("p2 cbr 8", action))
    last = timeline_of(replay).frames[-1]
    assert action in replay.action
    assert (last.board, last.total, last.actor) == (("Ac", "8d", "3s"), "12", 1)
