"""The `algorithm` key, and the `[settings]` section of a one-file algorithm."""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict, model_validator

from holdem_agents.user_code import is_user_code
from holdem_env.files import quoted
from holdem_env.settings import Settings, suggest

OWN_SECTIONS = ("self_play", "maskable_ppo", "distil")  # algorithms with a section of their name
ALGORITHMS = (*OWN_SECTIONS, "cfr", "deep_cfr", "nfsp", "ppo")


def algorithm_name(given: Any) -> str:
    """One of ALGORITHMS, or a user's `file.py:Class`."""
    if is_user_code(given):
        return given
    if (name := str(given).strip().lower().replace("-", "_")) not in ALGORITHMS:
        remedy = suggest(name, list(ALGORITHMS))
        raise ValueError(f"{quoted(given)} is no algorithm or file.py:Class: {remedy}")
    return name


class OpenSettings(Settings):
    """Any keys. The algorithm checks them as a run begins, so reading a config runs no code."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, keys: Any) -> Any:
        if not isinstance(keys, Mapping):
            return keys
        known = {str(k).lower(): tuple(v) if isinstance(v, list) else v for k, v in keys.items()}
        if len(known) < len(keys):
            raise ValueError("a key is given twice in different letter case; keep one")
        return known
