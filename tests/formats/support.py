"""What the tests of formats share: sample files, and random tables and hands."""

import random
from pathlib import Path

import pytest

from holdem_env import Hand, RaiseTo, TableConfig
from holdem_env.histories import read_histories

SHARED = Path(__file__).resolve().parents[2].parent / "shared"
SAMPLES = Path(__file__).parent / "samples"
GAMES = ["limit-2p", "limit-3p", "nolimit-2p", "nolimit-3p"]
needs_shared = pytest.mark.skipif(
    not (SHARED / "acpc").is_dir(), reason="other people's data in ../shared is absent"
)


def replays(folder, text, name="hands.phhs", table=None):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_histories(path, table))


def random_table(rng, short_stacks=True):
    players, small = rng.choice([2, 2, 3, 3, 4, 6, 9, 11]), rng.choice([1, 2, 5])
    big = rng.choice([small, 2 * small, 2 * small, 2 * small + 1])
    straddles = rng.choice([[], [], [2 * big], [0, 2 * big]])[: players - 2]
    ante = rng.choice([0, 0, 1, [0, big] + [0] * (players - 2)])
    least = 1 if short_stacks else big + max([big, *straddles])
    return TableConfig(
        betting=rng.choice(["fixed_limit", "pot_limit", "no_limit"]),
        num_players=players,
        small_blind=small,
        big_blind=big,
        straddles=straddles,
        ante=ante,
        big_bet=rng.choice([big, 2 * big]),
        max_raises=rng.choice([None, None, 4, "none"]),
        stacks=[least + rng.randrange(rng.choice([2, 4, 40]) * big) for _ in range(players)],
    )


def play_randomly(hand, rng):
    while not hand.done:
        legal = hand.legal
        choices = [0] * legal.can_fold + [1] * 2 * legal.can_call
        if legal.raise_to:
            least, most = legal.raise_to
            choices += [RaiseTo(least), RaiseTo(rng.randint(least, min(most, 50 * least)))]
        hand.step(rng.choice(choices))
    return hand


def random_hands(count, seed, short_stacks=True):
    rng = random.Random(seed)
    for number in range(count):
        table = random_table(rng, short_stacks)
        yield play_randomly(Hand(table, number, button=rng.randrange(table.num_players)), rng)


def by_position(hand, values):
    """Values by seat, in a file's order: from the button's left to the button."""
    count = len(values)
    seats = [(hand.button + step) % count for step in range(1, count + 1)]
    return [values[seat] for seat in seats if hand.status[seat] != "out"]


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def changed(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def results(replay):
    """Each player's net result, in the file's money."""
    assert replay.status == "matched", (replay.action, replay.reason)
    pairs = zip(replay.players, replay.payoffs, strict=True)
    return {name: float(chips * replay.chip) for name, chips in pairs}
