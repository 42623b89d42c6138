"""Damaged input gives a clear error or a result that holds up, and never a crash."""

import contextlib
import random
import re
from itertools import chain

import pytest

from holdem_agents import load_agent
from holdem_arena.acpc import AcpcClient
from holdem_env import Hand, HoldemError, TableConfig
from holdem_env.histories import HistoryWriter, dumps_phhs
from tests.formats.support import SAMPLES, random_hands, replays, sample

PIECES = [
    *"[]{}'\"=#,.:|/-?0 \n\\frc\0é²",
    *["inf", "-inf", "nan", "true", "[]", "[[1]]", "{}", "''", "'''", "1e400", "1e-30", "0.001"],
    *[
        "9" * 400,
        "0x" + "f" * 5000,
        "9" * 17,
        "9" * 5000,
        "1979-05-27",
        "p0",
        "p12",
        "sm",
        "As",
        "????",
        "null",
        "-1",
        "\ud800",
    ],
]
TOML = 'betting = "pot_limit"\nnum_players = 3\nstacks = [50, 60, 70]\nante = 1\nstraddles = [4]\n'
TOML += 'raise_sizes = ["min", 0.5, "max"]\nmax_raises = [3, 4, "none", 4]\nversion = 1\n'
ROUNDS = pytest.mark.parametrize("rounds", [120, pytest.param(4000, marks=pytest.mark.slow)])


def damaged(text, rounds):
    rng = random.Random(rounds)
    words = list(re.finditer(r"[\w.?]+|\[[^\[\]\n]*\]|\"\w*\"", text))
    for _ in range(rounds):
        changed = text
        for _ in range(rng.choice([1, 1, 2, 4])):
            start = rng.randrange(len(text))
            start, end = rng.choice([(start, start + rng.randrange(3)), rng.choice(words).span()])
            piece = rng.choice([rng.choice(PIECES), rng.choice(words)[0], ""])
            changed = changed[:start] + piece + changed[end:]
        yield changed.encode(errors="surrogatepass")


def own_log(folder):
    with HistoryWriter(folder / "own.log") as writer:
        for hand in random_hands(2, seed=3):
            writer.write(hand)
    return (folder / "own.log").read_text()


def irregular_phh(_):
    names = ("all-in-player-folds", "post", "rake", "run-twice", "raise-nobody-can-call")
    return "".join(f"[{name}]\n{sample(f'irregular/{name}.phh')}" for name in names)


SOURCES = {
    "online": lambda _: (SAMPLES / "online-style.phhs").read_text(),
    "own phh": lambda _: dumps_phhs([Hand("push-fold", 0), Hand("acpc-limit", 0)]),
    "log": lambda _: (SAMPLES / "three-handed.log").read_text(),
    "own log": own_log,
    "irregular phh": irregular_phh,
    **{
        name: lambda _, name=name: sample(name)
        for name in ("stars-cash.txt", "stars-tournament.txt", "ggpoker.txt", "home-game.ohh")
    },
}


def rearranged(text, rounds):
    """Lines dropped, doubled or moved, which leaves more hands that parse."""
    rng = random.Random(rounds)
    for _ in range(rounds):
        lines = text.replace("', '", "',\n'").split("\n")
        for _ in range(rng.choice([1, 2, 3])):
            place = rng.randrange(len(lines))
            line = lines.pop(place) if rng.random() < 0.7 else lines[place]
            if rng.random() < 0.7:
                lines.insert(max(0, place + rng.randint(-6, 6)), line)
        yield "\n".join(lines).encode()


@ROUNDS
@pytest.mark.parametrize("source", SOURCES)
def test_damaged_histories(tmp_path, source, rounds):
    statuses, text = set(), SOURCES[source](tmp_path)
    for data in chain(damaged(text, rounds // 2), rearranged(text, rounds // 2)):
        try:
            found = replays(tmp_path, data)
        except HoldemError as error:
            assert "hands.phhs" in str(error)
            continue
        for replay in found:
            statuses.add(replay.status)
            assert bool(replay.reason) == (replay.status != "matched")
            assert sum(replay.payoffs or ()) == -replay.rake <= 0
            assert len(replay.reason) < 1000
            for hand in replay.hands():
                assert min(hand.stacks) >= 0 and sum(hand.committed) == hand.pot
            assert replay.payoffs is None or hand.payoffs == replay.payoffs
    assert statuses >= {"matched", "mismatched"}


@pytest.mark.parametrize("source", SOURCES)
def test_the_shortcuts_for_ordinary_hands_change_no_verdict(tmp_path, monkeypatch, source):
    text = SOURCES[source](tmp_path)

    def verdicts():
        found = []
        for data in chain([text], damaged(text, 15), rearranged(text, 15)):
            with contextlib.suppress(HoldemError):
                found += replays(tmp_path, data)
        return [(r.status, r.reason, r.action, r.checked, r.payoffs, r.rake, r.runs) for r in found]

    quick = verdicts()
    monkeypatch.setattr("holdem_env.histories.playback.Playback._play_the_ordinary", lambda _: None)
    monkeypatch.setattr("holdem_env.histories.replay._plainly_right", lambda _: None)
    assert quick == verdicts() and len({verdict[0] for verdict in quick}) > 1


@ROUNDS
@pytest.mark.parametrize("name", ["table.toml", "table.game"])
def test_damaged_tables(tmp_path, name, rounds):
    text = TOML if name.endswith("toml") else (SAMPLES / "heads-up.game").read_text()
    loaded = 0
    for data in damaged(text, rounds):
        (tmp_path / name).write_bytes(data)
        try:
            table = TableConfig.load(tmp_path / name)
        except HoldemError as error:
            assert name in str(error) and len(str(error)) < 1000
        else:
            loaded += sum(Hand(table, 0).starting_stacks) == sum(table.starting_stacks)
    assert 0 < loaded < rounds


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a." * 20_000 + "b = 1", "dotted parts"),
        ("stacks = " + "9" * 5000, "too long"),
        ("raise_sizes = [" + "9" * 400 + "]", "too long"),
        ("stacks = " + "[" * 5000, "nested too deeply"),
        ('stacks = "200"', "not the text '200'"),
        ("ante = 1\nstacks = 2,000", "line 2.*'stacks = 2,000'"),
    ],
    ids=range(6),
)
def test_a_table_file_that_cannot_be_parsed_is_refused_with_the_cause(tmp_path, text, words):
    (tmp_path / "table.toml").write_text(text)
    with pytest.raises(HoldemError, match=words):
        TableConfig.load(tmp_path / "table.toml")


@ROUNDS
def test_damaged_messages_from_a_dealer(rounds):
    client, answers = AcpcClient(load_agent("call", "acpc-no-limit"), "acpc-no-limit"), set()
    for data in damaged("MATCHSTATE:1:30:r300c/cr900c/r2000:|JdTc/6d2s9h/Kh", rounds):
        with contextlib.suppress(HoldemError):
            answer = client.respond(data.decode(errors="replace"))
            answers.add(answer and answer[-2:])
    assert answers == {None, ":c"}
