"""The named tables. Each is a set of TableConfig keys."""

from typing import Any

_BLINDS_50_100 = {"small_blind": 50, "big_blind": 100, "big_bet": 100}
# Equal blinds stand for the ante. A holding stands for one card of the small game, as only its
# higher card decides on this flop. In Leduc the turn is the public card.
_SMALL_GAME = {"betting": "fixed_limit", "small_blind": 1, "big_blind": 1, "stacks": 100}
_SMALL_START = {"line": "k k", "board": "9c8d6c"}
_KUHN_CARDS, _LEDUC_CARDS = "Js2s,Qs3s,Ks4s", "Js2s,Jh2h,Qs3s,Qh3h,Ks4s,Kh4h"
SMALL_GAMES = ("kuhn", "leduc")

# The big blind has reraised the button and bet the flop. The pot is 30 big blinds, with 85 behind.
_THREE_BET_POT = {**_BLINDS_50_100, "stacks": 10_000, "raise_sizes": (0.33, 0.75, 1.5, "max")}
_THREE_BET_RANGES = {
    "oop": "99+,88-77:0.5,ATs+,A5s-A4s,KTs+,QTs+,JTs,T9s,98s-54s:0.5,AQo+,AJo:0.5,KQo:0.5",
    "ip": "QQ:0.25,JJ-55,AQs-A7s,A5s-A4s,K6s+,Q9s+,J9s+,T8s+,97s+,87s,76s,AQo-AJo,KJo+,QJo:0.5",
}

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
    "kuhn": {
        **_SMALL_GAME,
        "streets": 2,
        "max_raises": 1,
        "endgame": {**_SMALL_START, "oop": _KUHN_CARDS, "ip": _KUHN_CARDS},
    },
    "leduc": {
        **_SMALL_GAME,
        "streets": 3,
        "small_bet": 2,
        "max_raises": 2,
        "endgame": {
            **_SMALL_START,
            "oop": _LEDUC_CARDS,
            "ip": _LEDUC_CARDS,
            "cards_to_come": "JsJhQsQhKsKh",
        },
    },
    "river": {
        **_THREE_BET_POT,
        "endgame": {
            "line": "r250 r900 c / r600 c / k k",
            "board": "Ks9h5d2h7c",
            **_THREE_BET_RANGES,
        },
    },
    "turn": {
        **_THREE_BET_POT,
        "endgame": {"line": "r250 r900 c / r600 c", "board": "Ks9h5d2h", **_THREE_BET_RANGES},
    },
}
