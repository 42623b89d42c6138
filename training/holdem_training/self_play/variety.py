"""Table variety: rules, depths and numbers of players beyond the table's own."""

from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from holdem_env import TableConfig
from holdem_env.arrays import Array
from holdem_env.limits import MAX_CHIPS, UNLIMITED
from holdem_env.settings import Settings
from holdem_env.table.keys import Cap
from holdem_training.sections.values import Share

_STACK_SPREAD = 0.7  # of the log of one seat's stack, where they are uneven


def _ascending(pair: tuple[float, float]) -> tuple[float, float]:
    if not 0 < pair[0] <= pair[1] <= 100:
        raise ValueError(f"give [least, most] above 0 and up to 100, not {list(pair)}")
    return pair


class Variant(Settings):
    """Other rules for a `share` of the shards. The keys are a table's."""

    share: Share
    ante: int | tuple[int, ...] | None = None
    straddles: tuple[int, ...] | None = None
    big_bet: int | None = None
    max_raises: Cap | tuple[Cap, ...] | None = None

    def of(self, table: TableConfig) -> TableConfig:
        """The table with these rules."""
        return table.replace(**self.model_dump(exclude={"share"}, exclude_none=True))


class VarietySettings(Settings):
    """The shares of the tables that differ from the config's. At 0 each kind is left out."""

    varied_stacks: Share = 0.25
    stack_range: Annotated[tuple[float, float], AfterValidator(_ascending)] = (0.1, 2.0)
    short_handed: Share = 0.0
    variants: Annotated[tuple[Variant, ...], Field(max_length=100)] = ()

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if sum(variant.share for variant in self.variants) > 1 + 1e-9:
            raise ValueError("the shares of the variants add up to more than 1; lower one")
        return self


def varied_rules(
    table: TableConfig, settings: VarietySettings, rng: np.random.Generator
) -> TableConfig:
    """The table itself, or one of its variants."""
    if not (variants := settings.variants):
        return table
    drawn = np.searchsorted(np.cumsum([each.share for each in variants]), rng.random())
    return variants[drawn].of(table) if drawn < len(variants) else table


def varied_stacks(
    table: TableConfig, count: int, settings: VarietySettings, rng: np.random.Generator
) -> Array:
    """Stacks for `count` tables, by seat: the table's own, or at some tables a multiple of them."""
    usual = np.array(table.starting_stacks)
    least, most = np.log(settings.stack_range)
    depths, uneven = rng.uniform(least, most, (count, 1)), rng.random((count, 1))
    spreads = rng.normal(0, _STACK_SPREAD, (count, table.num_players)) * (uneven < 0.5)
    factors = np.exp(np.clip(depths + spreads, least, most))
    varied = np.clip(usual * factors, 1, MAX_CHIPS).astype(np.int64)
    chosen = rng.random((count, 1)) < (0 if table.endgame else settings.varied_stacks)
    stacks = np.where(chosen & (usual > 0) & (usual != UNLIMITED), varied, usual)
    share = settings.short_handed
    return _with_empty_seats(stacks, share, rng) if share else stacks


def _with_empty_seats(stacks: Array, share: float, rng: np.random.Generator) -> Array:
    """At a share of the tables, only from two players to all but one stay, in random seats."""
    seated = int(np.count_nonzero(stacks[0]))
    fewer = rng.integers(2, max(3, seated), (len(stacks), 1))
    staying = np.where(rng.random((len(stacks), 1)) < share, fewer, seated)
    return np.where(random_turns(stacks, rng) < staying, stacks, 0)


def random_seats(stacks: Array, rng: np.random.Generator) -> Array:
    """One seat with chips at each table."""
    return (rng.random(stacks.shape) + (stacks > 0)).argmax(axis=1)


def random_turns(stacks: Array, rng: np.random.Generator) -> Array:
    """Each seat's place, from 0, in a random order that has the empty seats last."""
    return (rng.random(stacks.shape) + (stacks == 0)).argsort(axis=1).argsort(axis=1)
