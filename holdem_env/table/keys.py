"""TableConfig's keys as a caller may write them, for type checkers, editors and `help()`.

A test holds these against TableConfig's fields.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

from holdem_env.arrays import Array
from holdem_env.table.endgame import Endgame

Stack: TypeAlias = int | Literal["unlimited"]
Cap: TypeAlias = int | Literal["none"]


class RuleKeys(TypedDict, total=False):
    """Every key but `stacks`, which the batch takes in more shapes."""

    betting: str
    num_players: int
    small_blind: int
    big_blind: int
    ante: int | Sequence[int]
    ante_trimming: bool | None
    straddles: Sequence[int]
    small_bet: int | None
    big_bet: int | None
    streets: int
    max_raises: Cap | Sequence[Cap] | None
    raise_sizes: Sequence[float | str] | None
    allow_limp: bool
    rake: float
    rake_cap: Cap
    endgame: Endgame | Mapping[str, str] | None


class TableKeys(RuleKeys, total=False):
    """Every key of a table."""

    stacks: Stack | Sequence[Stack] | Array
