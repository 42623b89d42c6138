"""What the pickles of release 1 leave unsaid. Nothing here may change."""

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


def hand_state(slots: dict[str, Any]) -> dict[str, Any]:
    """A Hand's state. It held its record as bare bytes."""
    kept = {name: slots[f"_{name}"] for name in ("setup", "logged", "earlier")}
    return kept | {"version": 1, "record": slots["_bytes"].view(_TABLE)}


class Setup:
    """A table's setup was pickled whole. It is made anew, in this release's terms."""

    def __new__(cls, table: TableConfig, rules: Array, *derived: object) -> Any:
        return set_up(table, int(rules["ev_samples"][0]), int(rules["reward_unit"][0]))
