import random

import pytest

from holdem_env import ConfigError, Hand, TableConfig
from holdem_env.histories import HistoryWriter, read_histories
from tests.formats.support import GAMES, SAMPLES, SHARED, needs_shared, play_randomly, replays

GAME = (SAMPLES / "heads-up.game").read_text()
LOG = (SAMPLES / "three-handed.log").read_text()


def load(folder, text, name="table.game"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return TableConfig.load(folder / name)


@needs_shared
@pytest.mark.parametrize("game", GAMES)
def test_the_competitions_game_files_are_the_presets(game):
    preset = "acpc-limit" if game.startswith("limit") else "acpc-no-limit"
    expected = TableConfig.load(preset, num_players=int(game[-2]))
    assert TableConfig.load(str(SHARED / f"acpc/{game}.game")) == expected


@pytest.mark.parametrize(
    "save",
    [
        str,
        str.upper,
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.replace(" = ", "\t").encode("utf-16"),
        lambda text: text.replace("blind = 2 1", "blind = 1 2").replace("2 1 1 1", "1 2 2 2"),
    ],
)
@pytest.mark.parametrize("name", ["table.GAME", "table.game.txt"])
def test_a_game_file_reads_alike_however_it_was_saved(tmp_path, save, name):
    assert load(tmp_path, save(GAME), name) == TableConfig.load("limit")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"Suits = 4": "Suits = 1", "= 13": "= 3", "HoleCards = 2": "HoleCards = 1"}, "Kuhn"),
        ({"Suits = 4": "Suits = 2", "= 13": "= 3", "HoleCards = 2": "HoleCards = 1"}, "Leduc"),
        ({"HoleCards = 2": "HoleCards = 4"}, "Omaha, not Texas hold'em: numHoleCards is 4"),
        ({"= 13": "= 9"}, "short-deck"),
        ({"0 3 1 1": "0 2 2 1"}, "numBoardCards"),
        ({"2 1 1 1": "1 1 1 1"}, "order of play"),
        ({"2 2 4 4": "2 4 6 8"}, "raiseSize"),
        ({"maxRaises": "maxRases"}, "line 9: unknown key 'maxRases': did you mean 'maxRaises'"),
        ({"200 200": "200"}, "stack lists 1 numbers and needs 2"),
        ({"200 200": "200 -1"}, "whole numbers"),
        ({"200 200": "200 0"}, "stacks"),
        ({"numPlayers = 2": "numPlayers = 999999999999"}, "from 2 to 11"),
        ({"numRounds = 4\n": ""}, "numRounds is missing"),
    ],
)
def test_another_game_or_a_faulty_file_is_refused_by_name(tmp_path, changes, words):
    text = GAME
    for old, new in changes.items():
        text = text.replace(old, new)
    with pytest.raises(ConfigError, match=rf"table\.game: .*{words}"):
        load(tmp_path, text)


@needs_shared
@pytest.mark.parametrize("game", GAMES)
def test_the_competitions_logs_replay_alone_and_are_written_back_the_same(tmp_path, game):
    text = (SHARED / f"acpc/{game}.log").read_text()
    assert all(replay.checked for replay in read_histories(SHARED / f"acpc/{game}.log"))
    with HistoryWriter(tmp_path / "again.log") as writer:
        for replay in replays(tmp_path, text, "no-game-file.log"):
            writer.write(list(replay.hands())[-1], replay.players)
    assert (tmp_path / "again.log").read_text().splitlines()[1:] == text.splitlines()[4:]


@needs_shared
def test_the_pluribus_log_replays_with_its_half_chips():
    assert [r.checked for r in read_histories(SHARED / "hands/pluribus.log")] == [True] * 5311


def test_a_raise_in_a_log_counts_the_whole_hand():
    first = next(read_histories(SAMPLES / "three-handed.log"))
    *_, hand = first.hands()
    assert [e.amount for e in hand.events() if e.kind == "raise"] == [300, 400, 800]
    assert first.players == ("ann", "bo", "cy")


@pytest.mark.parametrize(
    ("old", "new", "action", "words"),
    [
        ("-50|750|-700", "-50|749|-699", "the result", "give ['ann' -50, 'bo' 750, 'cy' -700]"),
        ("r700", "r350", "action 6 'r350'", "400..20000"),
        ("r700", "x700", "action 6 'x'", "no action"),
        ("r1500f", "r1500", "the result", "'cy' is to act"),
        ("r300fc/", "r300f/", "action 3 '/Ah9c4d'", "is to act"),
        ("/Jc", "", "action 11", "missing"),
        ("/Jc", "/As", "action 11", "As is dealt twice"),
        ("750|-700", "750", None, "2 payoffs"),
        ("STATE:0", "STA", None, "is not STATE:"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_is_read(tmp_path, old, new, action, words):
    bad, *rest = replays(tmp_path, LOG.replace(old, new, 1), "match.log")
    assert (bad.status, bad.line) == ("mismatched", 2) and words in bad.reason
    assert bad.action is None if action is None else bad.action.startswith(action)
    assert [replay.status for replay in rest] == ["matched"] * 2


def test_a_logs_table_comes_from_the_option_or_the_game_file_beside_it(tmp_path):
    log = "# name/game/hands/seed m ../games/tiny.game 1 0\nSTATE:0:rf:2c7d|AsKd:-2|2:a|b\n"
    assert "are assumed" in replays(tmp_path, log, "m.log")[0].reason
    assert replays(tmp_path, log, "m.log", table="limit")[0].status == "matched"
    (tmp_path / "tiny.game").write_text(GAME)
    assert replays(tmp_path, log, "m.log")[0].status == "matched"


@pytest.mark.parametrize(
    "table",
    [
        TableConfig(small_blind=2, big_blind=5, big_bet=5, stacks=80, num_players=4),
        TableConfig(big_bet=2),
        TableConfig.load("acpc-limit", small_blind=1, big_blind=3),
    ],
)
def test_a_log_without_a_game_file_shows_its_blinds_and_stacks(tmp_path, table):
    with HistoryWriter(path := tmp_path / "match.log") as writer:
        for seed in range(200):
            writer.write(play_randomly(Hand(table, seed), random.Random(seed)))
    found = replays(tmp_path, path.read_text().partition("\n")[2], "bare.log")
    assert all(replay.checked for replay in found) and next(found[0].hands()).table == table


def test_a_log_of_another_game_is_skipped(tmp_path):
    (leduc,) = replays(tmp_path, "STATE:0:rc/cc:Ks|Qh/As:3|-3:a|b\n", "leduc.log")
    assert leduc.status == "skipped" and "not Texas hold'em" in leduc.reason
