"""The named tables. Each is a set of TableConfig keys."""

from typing import Any

_BLINDS_50_100 = {"small_blind": 50, "big_blind": 100, "big_bet": 100}

PRESETS: dict[str, dict[str, Any]] = {
    "limit": {"betting": "fixed_limit"},
    "pot-limit": {"betting": "pot_limit"},
    "no-limit": {"betting": "no_limit"},
    "acpc-limit": {
        "betting": "fixed_limit",
        "small_blind": 5,
        "big_blind": 10,
        "max_raises": (3, 4, 4, 4),
        "stacks": "unlimited",
    },
    "acpc-no-limit": {**_BLINDS_50_100, "stacks": 20_000},
    "six-max": {**_BLINDS_50_100, "num_players": 6, "stacks": 10_000},
    # A minimum bet beyond the stacks leaves all-in as the only raise, whatever a player's sizes.
    "push-fold": {"stacks": 20, "small_bet": 1000, "raise_sizes": ("max",), "allow_limp": False},
    "flop-holdem": {
        **_BLINDS_50_100,
        "betting": "fixed_limit",
        "streets": 2,
        "stacks": "unlimited",
    },
}
