"""Lets a package import some of its names only when they are first used."""

import importlib
from collections.abc import Mapping
from typing import Any


def load_lazily(package: dict[str, Any], names_by_module: Mapping[str, str]) -> None:
    """`package` is its `globals()`. Each of its modules comes with names, parted by spaces."""
    homes = {name: module for module, names in names_by_module.items() for name in names.split()}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package['__name__']}.{homes[name]}"), name)

    package["__getattr__"], package["__dir__"] = find, lambda: sorted({*package, *homes})
