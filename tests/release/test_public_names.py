"""What editors, type checkers and `help()` show of the public names, and what stays private."""

import ast
import dataclasses
import doctest
import functools
import importlib
import inspect
import os
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from holdem_env import HoldemGymEnv, HoldemVectorEnv, TableBatch, TableConfig, env, raw_env
from holdem_env.envs.options import EnvOptions, LearnerOptions
from holdem_env.envs.single_agent import LearnerTables
from holdem_env.game.session_rules import session_rules
from holdem_env.table.keys import TableKeys

ROOT = Path(__file__).parents[2]
PUBLIC = re.findall(r"^## `(.*)`", (ROOT / "docs" / "reference.md").read_text("utf-8"), re.M)
PACKAGES = {
    path.parent.name: path.parent
    for pattern in ("holdem_*/__init__.py", "*/holdem_*/__init__.py")
    for path in ROOT.glob(pattern)
}


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] in PACKAGES


def public_objects(module):
    """The exported classes and functions by name. A constant or a type alias has no docstring."""
    package = importlib.import_module(module)
    found = {name: getattr(package, name) for name in package.__all__}
    return {name: thing for name, thing in found.items() if callable(thing) and is_ours(thing)}


def members(cls):
    """The public methods and properties that a class has from this project's code."""
    kinds = property, functools.cached_property, classmethod, staticmethod
    for name in dir(cls):
        owner = next((base for base in cls.__mro__ if name in vars(base)), None)
        if not name.startswith("_") and is_ours(owner):
            member = vars(owner)[name]
            function = member.fget if isinstance(member, property) else member
            if isinstance(member, kinds) or (inspect.isfunction(member) and is_ours(function)):
                yield name, member


def undocumented(name, thing):
    made_up = dataclasses.is_dataclass(thing) or hasattr(thing, "_fields")
    if not thing.__doc__ or (made_up and thing.__doc__.startswith(f"{thing.__name__}(")):
        yield name
    for key, member in members(thing) if inspect.isclass(thing) else ():
        if not member.__doc__:
            yield f"{name}.{key}"


def test_the_search_finds_a_missing_docstring():
    @dataclasses.dataclass
    class Bare:
        __module__ = "holdem_env"
        size = property(lambda self: 0)

        def act(self): ...

        act.__module__ = "holdem_env"

    assert list(undocumented("Bare", Bare)) == ["Bare", "Bare.act", "Bare.size"]


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_and_member_has_a_docstring(module):
    found = public_objects(module)
    assert found and importlib.import_module(module).__doc__
    assert [gap for name, thing in found.items() for gap in undocumented(name, thing)] == []


def source_files():
    return [(name, file) for name, folder in PACKAGES.items() for file in folder.rglob("*.py")]


def test_every_example_in_a_docstring_runs_and_is_right(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner, written = doctest.DocTestRunner(verbose=False), 0
    names = {name: thing for each in PUBLIC for name, thing in public_objects(each).items()}
    for package, file in source_files():
        if prompts := len(re.findall(r"^ *>>> ", file.read_text("utf-8"), re.M)):
            parts = file.relative_to(PACKAGES[package].parent).with_suffix("").parts
            module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
            for example in doctest.DocTestFinder().find(module, extraglobs=names):
                runner.run(example)
            written += prompts
    assert runner.failures == 0
    assert runner.tries == written > 30


def keywords(function):
    """The keyword-only arguments that the code itself names."""
    return set(inspect.unwrap(function).__kwdefaults__)


def test_the_typed_keys_are_the_real_ones():
    table_keys = set(TableConfig.model_fields)
    assert set(TableKeys.__annotations__) == table_keys
    rule_keys = table_keys | keywords(session_rules)
    assert set(EnvOptions.__annotations__) == rule_keys | keywords(raw_env.__init__)
    assert set(LearnerOptions.__annotations__) == rule_keys | keywords(LearnerTables.__init__)
    assert {
        key for key in table_keys if f"\n    {key}: " not in inspect.getdoc(TableConfig)
    } == set()


@pytest.mark.parametrize(
    ("call", "key", "default"),
    [
        (TableConfig, "stacks", "200"),
        (TableConfig.load, "stacks", "..."),
        (TableConfig.replace, "stacks", "..."),
        (env, "freeze_out", "False"),
        (raw_env, "on_illegal", "'raise'"),
        (TableBatch, "duplicates", "1"),
        (HoldemGymEnv, "opponents", "'random'"),
        (HoldemVectorEnv, "on_illegal", "'check_fold'"),
    ],
)
def test_help_shows_the_real_keywords(call, key, default):
    parameters = inspect.signature(call).parameters
    assert set(TableConfig.model_fields) <= set(parameters)
    assert all(each.kind != each.VAR_KEYWORD for each in parameters.values())
    assert repr(parameters[key].default) == default


CALLS = """
import numpy as np
import holdem_agents
from holdem_env import *

env("six-max", num_players=6, stacks="unlimited", hands=3, on_hand=print)
raw_env(betting="pot_limit", raise_sizes=["min", 0.5, "max"], max_raises=[3, "none"])
TableConfig.load("limit", ante=[0, 2]).replace(stacks=[200, 0]).big_blind + 1
TableBatch(num_tables=2, stacks=np.ones((2, 2), int), big_blind=4)
HoldemVectorEnv(4, opponents=["equity", holdem_agents.load_agent("call")], small_bet=None)
action: Action = parse_action(Hand.from_view(Hand().view(1), seed=0).view(1), "call")
holdem_agents.save_agent.__name__ + holdem_agents.NetworkPolicy.probabilities.__name__
env(num_playrs="six")  # wrong
env(num_players="six")  # wrong
env(hands="3")  # wrong
raw_env(on_illegal="ignore")  # wrong
TableConfig(stacks="deep")  # wrong
TableConfig.load("limit", blind=2)  # wrong
TableConfig().replace(allow_limp="no")  # wrong
TableBatch(opponents="call")  # wrong
HoldemGymEnv(opponents=3)  # wrong
HoldemVectorEnv(oponents="call")  # wrong
holdem_agents.save_agents  # wrong
"""


def test_mypy_takes_the_right_calls_and_rejects_the_wrong_ones(tmp_path):
    (tmp_path / "calls.py").write_text(CALLS)
    # Reading the libraries' types would take most of a minute.
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nfollow_imports = skip\nignore_missing_imports = True\n"
        f"[mypy-{','.join(f'{name}.*' for name in PACKAGES)}]\nfollow_imports = silent\n"
    )
    path = os.pathsep.join({str(folder.parent) for folder in PACKAGES.values()})
    report = subprocess.run(
        [sys.executable, "-m", "mypy", "--cache-dir", os.devnull, "calls.py"],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": path, "PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    rejected = {int(line) for line in re.findall(r"^calls\.py:(\d+): error", report.stdout, re.M)}
    wrong = {n for n, line in enumerate(CALLS.split("\n"), 1) if line.endswith("# wrong")}
    assert rejected == wrong, report.stdout + report.stderr


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def private_names(tree):
    """The names that code defines, but for its functions, and the underscore ones that it uses.

    A use is (name, line, on self).
    """
    defined, used = set(), []
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            defined.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            defined.add(node.id)
        elif isinstance(node, ast.Attribute) and is_private(node.attr):
            on_self = ast.unparse(node.value) in ("self", "cls", "super()")
            if on_self and isinstance(node.ctx, ast.Store):
                defined.add(node.attr)
            used.append((node.attr, node.lineno, on_self))
    return defined - functions, used


def trespasses(sources, layers):
    """Each use of an underscore name that another package defines.

    It goes by names, so it lets pass one that the same file defines, or for `self` the same
    package. So does a package's own that none of the `layers` below it has too. A named
    tuple's `_fields` is public.
    """
    owners, uses, imported = defaultdict(set), [], []
    for package, file, text in sources:
        defined, used = private_names(tree := ast.parse(text))
        imported += [
            f"{file}:{node.lineno}: {each.name}"
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom)
            and node.module.partition(".")[0] in set(layers) - {package}
            for each in node.names
            if is_private(each.name)
        ]
        for name in set(defined) - {"_fields"}:
            owners[name].add(package)
        uses += [(package, file, *use) for use in used if use[0] not in defined]
    return imported + [
        f"{file}:{line}: {name}"
        for package, file, name, line, on_self in uses
        if owners[name] - {package}
        if package not in owners[name]
        or (not on_self and owners[name] & set(layers[layers.index(package) + 1 :]))
    ]


def test_the_search_finds_a_private_member_of_another_package():
    home = ("a", "a.py", "_LIMIT = 1\nclass A:\n    def f(self): self._x = other._x")
    guest = ("b", "b.py", "from a import _LIMIT\nthing._x = 2\nos._exit(0)\nself._x")
    assert trespasses([home, guest, ("b", "c.py", "self._x = 3")], ["b", "a"]) == [
        "b.py:1: _LIMIT",
        "b.py:2: _x",
    ]


def test_no_package_touches_another_packages_private_members():
    sources = [
        (package, file.relative_to(ROOT), file.read_text("utf-8"))
        for package, file in source_files()
    ]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    assert set(layers) == set(PACKAGES) and trespasses(sources, layers) == []
