"""Play: a hand, its views, actions and events, hands in a row, and what an agent is."""

import importlib
from typing import Any


def __getattr__(name: str) -> Any:
    if name in ("Game", "BlindLevel"):  # release 1 pickled them under this module's name
        return getattr(importlib.import_module("holdem_env.game.session"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
