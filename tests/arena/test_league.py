"""A league for a term: secret deals, folders of entries, logs, trials, samples and reruns."""

import itertools
import json
import shutil
from collections import Counter

import numpy as np
import pytest

from holdem_arena import run_tournament
from holdem_arena.tournament.logs import MAX_LOG_BYTES, Logs
from holdem_arena.tournament.ratings import Ratings
from holdem_arena.tournament.sample import Sample
from holdem_env import ConfigError, HoldemError
from holdem_env.histories import read_histories
from tests.arena.support import CALLER, PATIENT, faults, files
from tests.command import holdem, refusal, report


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(out="out", **keys):
    """The result, and how many matches had to be played for it."""
    calls, options = [], {key: keys.pop(key) for key in ("fresh", "record") if key in keys}
    keys = {"clock": PATIENT} | ({} if "games" in keys else {"hands": 4}) | keys
    result = run_tournament(keys, out, progress=lambda *call: calls.append(call), **options)
    return result, calls[0][1] - calls[0][0]


def cards(out, **keys):
    run(out, record="hands.phhs", fresh=True, **keys)
    return [list(replay.hands())[-1].hole_cards for replay in read_histories("hands.phhs")]


@pytest.mark.parametrize("keys", [{}, {"format": "freeze-out", "games": 2, "max_hands": 3}])
def test_the_deals_come_from_the_folders_secret_which_lets_anyone_check_them(tmp_path, keys):
    def entrants(agent):
        return [{"name": "Ada", "agent": agent, "remembers": True}, "call"]

    files(tmp_path, {"ada.py": CALLER})
    first = cards("a", entrants=entrants("ada.py:Bot"), **keys)
    assert len(set(map(tuple, first))) == len(first) > 3
    assert first == cards("a", entrants=entrants("ada.py:Bot"), **keys)
    others = cards("b", entrants=entrants("ada.py:Bot"), **keys)
    others += cards("public", entrants=entrants("call"), **keys)
    secret = json.loads((tmp_path / "a/secret.json").read_text())["secret"]
    assert first == cards("c", entrants=entrants("call"), secret=secret, **keys)
    assert [file.name for file in tmp_path.glob("a/**/*.*") if secret in file.read_text()] == [
        "secret.json"
    ]

    files(tmp_path, {"ada.py": CALLER + "# and what its log showed"})
    others += cards("a", entrants=entrants("ada.py:Bot"), **keys)
    assert not any(hand in first for hand in others)
    with pytest.raises(ConfigError, match="another secret"):
        run("b", entrants=entrants("call"), secret=secret, **keys)


def test_a_damaged_secret_is_never_replaced(tmp_path):
    files(tmp_path, {"out/secret.json": '{"version": 2}'})
    with pytest.raises(HoldemError, match=r"secret.json \(version"):
        run(entrants=["call", "fold"], secret="s")


def test_a_folder_is_entered_and_its_broken_entries_are_reported(tmp_path):
    entries = {
        "ada.py": CALLER.replace("Bot", "Clever"),
        "bob/bot.py": "from helper import Base\nclass Bot(Base): pass",
        "bob/helper.py": CALLER.replace("Bot", "Base"),
        "__pycache__/x.pyc": "",
        ".hidden.py": "",
        "typo.py": "class Bot\n",
        "import.py": "import no_such_module\n" + CALLER,
        "twins.py": CALLER.replace("Bot", "A") + CALLER.replace("Bot", "B"),
        "empty/notes.txt": "",
        "essay.pdf": "",
        "net.safetensors": "junk",
    }
    files(tmp_path / "bots", entries)
    result, played = run(entrants=["bots/*", "fold", "gone.py:Bot"])
    assert ([each.name for each in result.players], played) == (["ada", "bob", "fold"], 3)
    assert not any(map(faults, result.players))
    causes = {
        "typo": "SyntaxError: expected ':' (typo.py, line 1)",
        "import": "No module named 'no_such_module'",
        "twins": "several agents (A, B)",
        "empty": "no bot.py",
        "essay.pdf": "no Python file",
        "net": "net.safetensors",
        "gone.py:Bot": "there is no file",
    }
    assert result.left_out.keys() == causes.keys()
    assert all(causes[name] in cause for name, cause in result.left_out.items())
    assert "Left out: essay.pdf" in (tmp_path / "out/report.html").read_text()
    assert "import no_such_module" in (tmp_path / "out/logs/import.log").read_text()
    with pytest.raises(ConfigError, match="matches 0 files"):
        run(entrants=["robots/*"])
    with pytest.raises(ConfigError, match=r"'typo'.*SyntaxError.*2 to 100 entrants"):
        run(entrants=["bots/ty*.py:Bot", "call"])


def test_a_rerun_plays_only_what_changed_and_the_report_shows_each_run(tmp_path):
    files(tmp_path / "bots", {"ada/bot.py": CALLER, "ada/weights.txt": "1"})
    entrants = ["bots/*", "fold", "raise"]
    assert [run(entrants=entrants)[1] for _ in range(2)] == [3, 0]
    assert "Over the reruns" not in (tmp_path / "out/report.html").read_text()
    files(tmp_path / "bots", {"abe.py": CALLER})
    assert run(entrants=entrants)[1] == 3
    files(tmp_path / "bots", {"ada/weights.txt": "2", "ada/__pycache__/bot.pyc": ""})
    result, played = run(entrants=entrants)
    runs = json.loads((tmp_path / "out/history.json").read_text())["runs"]
    assert played == 3 and [len(each["ratings"]) for each in runs] == [3, 4, 4]
    ada = result.players[1]
    assert runs[-1]["ratings"]["ada"] == [ada.rank, ada.bb_per_100, ada.ci95]
    assert "Run 3" in (tmp_path / "out/report.html").read_text().partition("Over the reruns")[2]
    shutil.rmtree(tmp_path / "bots/ada")
    assert run(entrants=entrants)[1] == 0


def test_what_a_bot_prints_goes_to_its_log_as_text_and_is_no_fault(tmp_path):
    chatty = CALLER.replace("return", r"print('\x1b[2J', view.street, 'x' * 3000); return")
    files(tmp_path / "bots", {"ada.py": chatty})
    result, _ = run(entrants=["bots/*", "call"])
    log = (tmp_path / "out/logs/ada.log").read_text()
    assert log.startswith("== ada against call\n\\x1b[2J 0 xxx") and not faults(result.players[0])
    assert log.endswith("[cut at 20,000 bytes]\n") and len(log) < 20_200

    logs = Logs(tmp_path)
    for _ in range(60):
        logs.add("../a", "match", "x" * 20_000)
    assert logs.path("../a").parent == tmp_path and logs.path("../a") != logs.path("./.a")
    assert logs.path("../a").stat().st_size == MAX_LOG_BYTES


def test_a_student_can_try_an_entry_under_the_real_limits(tmp_path):
    reader = "from pathlib import Path\nprint(Path(__file__).with_name('data.txt').read_text())\n"
    hungry = CALLER.replace("return", "bytearray(400 * 2**20); return")
    config = 'entrants = ["bots/*"]\nlimits = { memory = 400 }\nclock = { bank = 300, start = 300 }'
    entries = {"ada/bot.py": reader + CALLER, "ada/data.txt": "hello", "hungry.py": hungry}
    files(tmp_path, entries | {"t.toml": config})
    said = holdem("tournament", "t.toml", "--check", "ada").stdout
    assert "hello" in said and "400 hands against the baselines without a fault" in said
    failed = holdem("tournament", "t.toml", "--check", "hungry.py")
    assert failed.returncode == 1 and "The first was crash: MemoryError" in failed.stdout
    assert "there is no file" in refusal("tournament", "--check", "none.py")
    assert "or --check ENTRY" in refusal("tournament")


@pytest.mark.parametrize(
    ("players", "seats", "each"), [(30, 6, 10), (7, 6, 5), (12, 2, 10), (9, 3, 27)]
)
def test_a_sample_is_balanced_and_a_newcomer_only_adds_groups(players, seats, each):
    names, sample = [f"{number:02}" for number in range(players)], Sample()
    groups = sample.complete(names, seats, each, 0)
    counts = Counter(itertools.chain(*groups))
    assert len(set(groups)) == len(groups) == -(-players * each // seats)
    assert len(counts) == players and min(counts.values()) >= each - 1
    later = sample.complete([*names, "new"], seats, each, 0)
    assert later[: len(groups)] == groups and len(later) - len(groups) in (each - 1, each)
    assert sample.complete([*names, "new"], seats, each, 0) == later


@pytest.mark.parametrize(("players", "seats", "each"), [(30, 6, 30), (30, 6, 5), (20, 2, 8)])
def test_the_intervals_cover_simulated_entrants_of_known_strength(players, seats, each):
    """Some styles beat others, the rake takes its share, and some entrants swing far more."""
    covered, widths = [], []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        strength, swing = rng.normal(0, 40, players), rng.lognormal(3, 0.6, players)
        style = np.triu(rng.normal(0, 30, (players, players)), 1)
        wins = strength[:, None] - strength + style - style.T
        results = {}
        for group in Sample().complete(list(map(str, range(players))), seats, each, seed):
            luck = swing[list(group)] * rng.standard_t(5, seats)
            results[group] = (
                wins[np.ix_(group, group)].sum(axis=1) / (seats - 1) - 3 + luck - luck.mean()
            )
        ratings, truth = Ratings(results, players), wins.sum(axis=1) / (players - 1) - 3
        found = np.array([ratings.estimate({player: 1}) for player in range(players)])
        covered += list(abs(found[:, 0] - truth) < found[:, 1])
        widths += list(found[:, 1] / np.sqrt(np.mean((found[:, 0] - truth) ** 2)))
    assert 0.93 < np.mean(covered) < 0.995 and np.median(widths) < 3.5


def test_a_rating_allows_for_who_was_met():
    strength = np.array([0.0, 10, 20, 30, 40])
    pairs = [(0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (3, 4)]
    won = {(a, b): np.array([1, -1]) * (strength[a] - strength[b]) for a, b in pairs}
    found = [Ratings(won, 5).estimate({player: 1})[0] for player in range(5)]
    assert found == pytest.approx([-25, -12.5, 0, 12.5, 25])


def test_thirty_entrants_at_six_max_play_a_sample_within_the_budget(tmp_path):
    keys = {"table": "six-max", "hands": 12, "entrants": ["fold", "call", "raise"] * 10}
    result, played = run(budget=500, **keys)
    assert played == result.sampled_groups == 40 and {p.hands for p in result.players} == {96}
    assert any(row.count(None) > 1 for row in result.cross_table)
    assert "40 sampled groups" in (tmp_path / "out/report.html").read_text()
    assert run(budget=500, **keys | {"entrants": [*keys["entrants"], "tag"]})[1] == 6
    with pytest.raises(ConfigError, match="raise it to 300"):
        run(budget=200, **keys)
    files(tmp_path, {"t.toml": f'table = "six-max"\nhands = 12\nentrants = {["fold"] * 30}'})
    assert report("tournament", "t.toml")["sampled_groups"] == 150
