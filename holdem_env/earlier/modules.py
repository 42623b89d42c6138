"""A pickle names each class by its module, so a module that moves stays importable."""

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


class _Forwarder(MetaPathFinder, Loader):
    """Answers an import that has found no file with the names of the module's successor."""

    def __init__(self) -> None:
        self.moved: dict[str, str] = {}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.moved else None

    def exec_module(self, module: ModuleType) -> None:
        successor = vars(importlib.import_module(self.moved[module.__name__]))
        vars(module).update({key: value for key, value in successor.items() if key[0] != "_"})


_FORWARDER = _Forwarder()
sys.meta_path.append(_FORWARDER)


def forward(package: str, **moved: str) -> None:
    """Lets each of a package's former modules be imported, given the module that took its place.

    That is named from the package, unless it is in another.
    """
    for old, new in moved.items():
        inside = "" if new.startswith("holdem_") else f"{package}."
        _FORWARDER.moved[f"{package}.{old}"] = inside + new
