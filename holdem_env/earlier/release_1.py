"""Migrates the pickles of release 1. Each function leaves a later release's state as it is."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from holdem_env.arrays import Array
from holdem_env.table.config import TableConfig
from holdem_env.table.setup import set_up


def _each(kind: str, names: str) -> list[tuple[Any, ...]]:
    return [(name, kind) for name in names.split()]


_SEAT = [*_each("i8", "stack bet committed ante blind won"), ("reward", "f8"), ("strength", "i8")]
_TABLE = np.dtype(
    [
        *_each("i8", "pot price full_raise call_amount raise_min raise_max"),
        *_each("i8", "stream random hand_number"),
        *_each("u4", "num_actions raises"),
        *_each("u2", "seated live active waiting acted shown"),
        *_each("i1", "actor aggressor"),
        *_each("u1", "button street"),
        ("cards", "u1", 30),
        *_each("?", "can_call forced"),
        ("seats", _SEAT, 11),
        ("log", "i8", 128),
        *_each("u1", "num_pots big_blind_seat"),
        ("mucks", "u2"),
        ("pot_sizes", "i8", 11),
        ("pot_contenders", "u2", 16),
    ],
    align=True,
)


_VIEW = (
    "table seat button actor street hole_cards board pot stacks bets status legal events shown "
    "payoffs"
)


def hand_state(state: Any) -> dict[str, Any]:
    """A Hand pickled its slots, with its record as bare bytes."""
    if not isinstance(state, tuple):
        return state
    kept = {name: state[1][f"_{name}"] for name in ("setup", "logged", "earlier")}
    return kept | {"version": 1, "record": state[1]["_bytes"].view(_TABLE)}


def view_state(state: Any) -> dict[str, Any]:
    """A View pickled its fields in order."""
    return dict(zip(_VIEW.split(), state, strict=True)) if isinstance(state, list) else state


def game_state(state: dict[str, Any], session_rules: Callable[..., Any]) -> dict[str, Any]:
    """A Game held its rules itself, but for the limit on hands."""
    if "_setups" in state:
        ends = tuple(state.pop("_level_ends").tolist())
        state["rules"] = session_rules(tuple(state.pop("_setups")), ends, None)
        state["places"] = state.pop("_places")
    return {name: value for name, value in state.items() if name not in ("_unlimited", "_rewards")}


def env_state(state: dict[str, Any]) -> dict[str, Any]:
    """The PettingZoo environment held that limit."""
    if "_hands" in state:
        state["_game"].rules = replace(state["_game"].rules, hands=state.pop("_hands"))
    return state


def learner_state(state: dict[str, Any], streams: Callable[..., Any]) -> dict[str, Any]:
    """LearnerTables held its random streams itself."""
    if "_rng" in state:
        rng, stream = state.pop("_rng"), state.pop("_stream")
        state["_draws"] = rng and streams(rng, stream)
        state["_first_stacks"] = state["tables"].first_stacks.copy()
    return state


class Setup:
    """A table's setup was pickled whole. It is made anew, in this release's terms."""

    def __new__(cls, table: TableConfig, rules: Array, *derived: object) -> Any:
        return set_up(table, int(rules["ev_samples"][0]), int(rules["reward_unit"][0]))
