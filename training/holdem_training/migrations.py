"""Brings the training configs of earlier releases up to date, a run's own `config.toml` included.

To rename a key or change what it means, add a step to `STEPS`. That raises the version.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

Keys: TypeAlias = dict[str, Any]

# How runs trained before these keys existed. The earliest runs of version 1 lack them.
_BEFORE_VERSION_2: dict[str, Keys] = {
    "self_play": {
        **dict.fromkeys(("data_parallel", "mixed_precision", "raises_as_one", "whitening"), False),
        **dict.fromkeys(("bet_discount", "card_luck", "overbet_doubt", "trace_falloff"), 0.0),
        **dict.fromkeys(("nudges", "rare_boards", "shoves", "wild_hands", "wild_tables"), 0.0),
        **dict.fromkeys(("exploiter_share", "premium_shoves", "short_handed"), 0.0),
        "warm_up": 0,
    },
    "maskable_ppo": {"pot_units": False, "optimizer": "adam"},
}


def _to_version_2(keys: Keys, of_run: bool) -> Keys:
    """A run's config lists every key of its day, so one that it lacks must not get the default."""
    for name, absent in _BEFORE_VERSION_2.items():
        if of_run and isinstance(section := keys.get(name), dict):
            given = {key.lower() for key in section}
            keys[name] = {key: absent[key] for key in absent.keys() - given} | section
    return keys


STEPS: list[Callable[[Keys, bool], Keys]] = [_to_version_2]


def config_version() -> int:
    """The version of the configs that this release writes."""
    return len(STEPS) + 1


def migrate(keys: Keys, version: int, of_run: bool) -> Keys:
    """The keys of a config of that `version`, as this release takes them."""
    for step in STEPS[version - 1 :]:
        keys = step(keys, of_run)
    return keys
