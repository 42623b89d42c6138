"""A saved match is played again when a file that its entrant imports has changed."""

import os
import shutil
from pathlib import Path

from holdem_arena import run_tournament
from holdem_arena.tournament.imports import imported_files
from tests.arena.support import write

FIXTURES = Path(__file__).parents[1] / "release" / "fixtures"
CONFIG = 'hands = 4\nentrants = ["bot.py:Bot", "raise"]\nclock = { bank = 300, start = 300 }'


def saved_and_folder(config):
    """How many matches were found saved, and whether the first entrant folded every hand."""
    calls = []
    result = run_tournament(config, config.parent / "results", progress=lambda *c: calls.append(c))
    return calls[0][0], result.players[0].showdown == 0


def test_an_import_that_only_running_the_bot_reveals_counts_wherever_the_folder_moves(tmp_path):
    source = """
        import importlib, sys
        class Bot:
            def act(self, view):
                sys.path.insert(0, "lib")
                return importlib.import_module("strat" + "egy").MOVE or 1 - view.legal.can_fold
    """
    granted = CONFIG.replace('"bot.py:Bot"', '{ agent = "bot.py:Bot", files = ["lib"] }')
    (first := tmp_path / "first").joinpath("lib").mkdir(parents=True)
    write(first / "bot.py", source)
    write(first / "lib/strategy.py", "MOVE = 1")
    assert saved_and_folder(write(first / "t.toml", granted)) == (0, False)
    moved = first.rename(tmp_path / "moved")
    write(moved / "unused.py", "")
    assert saved_and_folder(moved / "t.toml") == (1, False)
    write(moved / "lib/strategy.py", "MOVE = 0  # folds")
    assert saved_and_folder(moved / "t.toml") == (0, True)


def test_imports_are_followed_through_packages_functions_and_mistakes(tmp_path):
    (tmp_path / "pack").mkdir()
    files = {
        "bot.py": "import numpy, missing\ndef act():\n    from pack.a import thing",
        "pack/__init__.py": "",
        "pack/a.py": "from . import b\nimport bot",
        "pack/b.py": "from ..top import *",
        "top.py": "no Python at all",
    }
    bot, *others = (write(tmp_path / name, text) for name, text in files.items())
    write(tmp_path / "pack/unused.py", "")
    assert imported_files([bot, tmp_path / "holdem.game"], tmp_path) == set(others)


def test_a_match_of_version_1_holds_unless_an_import_is_newer_than_it(tmp_path, monkeypatch):
    folder = shutil.copytree(FIXTURES / "v1/timed-bot", tmp_path / "old")
    helper = write(folder / "helper.py", "")
    monkeypatch.setattr("holdem_arena.tournament.locating.imported_files", lambda *_: {helper})
    os.utime(helper, (0, 0))
    assert saved_and_folder(folder / "config.toml")[0] == 2
    os.utime(helper, (2**32, 2**32))
    assert saved_and_folder(folder / "config.toml")[0] == 0
