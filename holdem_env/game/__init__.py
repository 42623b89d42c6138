"""Play: a hand, its views, actions and events, hands in a row, and what an agent is."""

import importlib
from typing import Any

# Release 1 pickled these under this package's name.
_PICKLED_HERE = {"Game": "session", "BlindLevel": "session_rules"}


def __getattr__(name: str) -> Any:
    if module := _PICKLED_HERE.get(name):
        return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
