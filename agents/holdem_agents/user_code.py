"""Imports what a user names as `module:name` or `file.py:name`."""

import contextlib
import hashlib
import importlib
import os
import site
import sys
import sysconfig
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any

from holdem_env.errors import HoldemError
from holdem_env.settings import suggest

OUR_PACKAGES = {
    f"holdem_{name}" for name in ("env", "solver", "agents", "arena", "training", "cli")
}


def is_chat(spec: object) -> bool:
    """Whether it names a language model, as `chat:MODEL`."""
    return isinstance(spec, str) and spec.strip().lower().startswith("chat:")


def is_user_code(spec: object) -> bool:
    """Whether it is a `module:name` or `file.py:name`, and no path."""
    if not isinstance(spec, str) or is_chat(spec) or os.path.exists(spec):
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


def file_digest(file: Path) -> str | None:
    """The SHA-256 of a file's bytes, or None if there is no such file to read."""
    with contextlib.suppress(OSError, ValueError):
        if file.is_file():
            with open(file, "rb") as opened:
                return hashlib.file_digest(opened, "sha256").hexdigest()
    return None


def loaded_user_files(spec: str) -> set[str]:
    """The files of the modules loaded so far that are not installed, or are of `spec`'s package."""
    own = spec.rpartition(":")[0].partition(".")[0]
    installed = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    return {
        os.path.abspath(file)
        for name, module in list(sys.modules.items())
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
        and (package := name.partition(".")[0]) not in OUR_PACKAGES
        and (package == own or not file.startswith(installed))
        # Libraries import code that they generate in temporary folders.
        and (file.startswith(os.getcwd()) or not file.startswith(tempfile.gettempdir()))
    }


def import_object(spec: str) -> Any:
    """What a `module:name` or `file.py:name` names."""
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
