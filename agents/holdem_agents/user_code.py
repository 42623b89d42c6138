"""Imports what a user names as `module:name` or `file.py:name`."""

import hashlib
import importlib
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from holdem_env.errors import HoldemError
from holdem_env.settings import suggest


def is_user_code(spec: object) -> bool:
    if not isinstance(spec, str) or os.path.exists(spec):
        return False
    source, _, name = spec.rpartition(":")
    return bool(source) and name.isidentifier()


def _import_file(path: Path) -> ModuleType:
    source = path.read_bytes()
    name = f"_user_{path.stem}_{hashlib.sha256(bytes(path) + source).hexdigest()[:8]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, path, "exec"), module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def import_object(spec: str) -> Any:
    if not is_user_code(spec):
        raise HoldemError(f"write {spec!r} as module:name or file.py:name")
    source, _, name = spec.rpartition(":")
    is_file = source.lower().endswith(".py")
    if is_file and not os.path.isfile(source):
        raise HoldemError(f"cannot load {spec}: there is no file {source}")
    # As when it is run with python, the code can import its neighbours.
    folder = str(Path(source).resolve().parent) if is_file else os.getcwd()
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        module = (
            _import_file(Path(source).resolve()) if is_file else importlib.import_module(source)
        )
    except (Exception, SystemExit) as error:
        raise HoldemError(f"cannot load {spec}: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        names = [each for each in vars(module) if not each.startswith("_")]
        raise HoldemError(f"{source} has no '{name}': {suggest(name, names)}")
    return getattr(module, name)
