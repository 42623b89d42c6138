"""The `opponents` of a config, and the share of the tables that each gets."""

import os
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field

from holdem_env.settings import Settings

MAX_OPPONENTS = 100
_ROUNDING = 1e-9


class Opponent(Settings):
    """A fixed agent, as the command line names it, and the class of its network if it needs one."""

    agent: Annotated[str, Field(min_length=1)]
    share: Annotated[float, Field(gt=0, le=1)] | None = None
    network: str | None = None


def _listed(given: Any) -> Any:
    entries = given if isinstance(given, tuple) else (given,)
    return tuple(
        {"agent": os.fspath(each)} if isinstance(each, str | os.PathLike) else each
        for each in entries
    )


Opponents: TypeAlias = Annotated[
    tuple[Opponent, ...], Field(max_length=MAX_OPPONENTS), BeforeValidator(_listed)
]


def shares_of(opponents: Sequence[Opponent], league_share: float) -> list[float]:
    """Those without a share divide what the others and the league leave."""
    taken = league_share + sum(each.share or 0 for each in opponents)
    unstated = sum(each.share is None for each in opponents)
    if taken > 1 + _ROUNDING or (unstated and taken > 1 - _ROUNDING):
        fault = "more than all the tables" if taken > 1 + _ROUNDING else "no table for the others"
        raise ValueError(
            f"the opponents' shares, pool_share and exploiter_share add up to {taken:g}, "
            f"which {'is' if taken > 1 + _ROUNDING else 'leaves'} {fault}; lower one"
        )
    return [each.share or (1 - taken) / unstated for each in opponents]
