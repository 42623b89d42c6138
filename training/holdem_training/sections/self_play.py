"""The `[self_play]` section."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from holdem_agents.networks.policy import Widths
from holdem_env.settings import Settings
from holdem_env.table.config import TableConfig
from holdem_env.table.keys import Cap
from holdem_training.sections.values import Count, Schedule, Share, Weight

MAX_DECISIONS_PER_ITERATION = 2**23


def _ascending(pair: tuple[float, float]) -> tuple[float, float]:
    if not 0 < pair[0] <= pair[1] <= 100:
        raise ValueError(f"give [least, most] above 0 and up to 100, not {list(pair)}")
    return pair


class Variant(Settings):
    """Other rules for a `share` of the hands. The keys are a table's."""

    share: Share
    ante: int | tuple[int, ...] | None = None
    straddles: tuple[int, ...] | None = None
    big_bet: int | None = None
    max_raises: Cap | tuple[Cap, ...] | None = None

    def of(self, table: TableConfig) -> TableConfig:
        return table.replace(**self.model_dump(exclude={"share"}, exclude_none=True))


class SelfPlayConfig(Settings):
    """The settings of our own trainer."""

    shards: Count = 2
    tables: Count = 512
    steps: Count = 32
    data_parallel: bool = False
    mixed_precision: bool = False
    minibatch: Count = 2048
    epochs: Count = 1
    learning_rate: Schedule = (2.5e-3, 3e-4)
    critic_learning_rate: Schedule = (6e-3, 1e-3)
    whitening: bool = True
    warm_up: Annotated[int, Field(ge=0)] = 0
    clip: Weight = 0.3
    entropy: Schedule = (0.06, 0.03)
    raises_as_one: bool = True
    barrier: Schedule = (0.003, 0.0001)
    bet_discount: Share = 0.5
    magnet: Schedule = (0.2, 0.2)
    magnet_lag: Count = 20
    averaging: Share = 0.1
    critic_hidden: Widths = (192, 128, 128)
    trace: Share = 0.8
    trace_falloff: Annotated[float, Field(ge=0, le=2)] = 1.0
    card_luck: Annotated[float, Field(ge=0, le=2)] = 1.2
    sampled_share: Share = 0.1
    overbet_doubt: Share = 0.0
    pot_weight: Share = 0.75
    exploration: Schedule = (0.08, 0.04)
    nudges: Share = 0.15
    shoves: Share = 0.0
    wild_hands: Share = 0.6
    wild_tables: Share = 0.0
    rare_boards: Share = 0.04
    size_jitter: Annotated[float, Field(ge=0, le=2)] = 0.3
    varied_stacks: Share = 0.25
    stack_range: Annotated[tuple[float, float], AfterValidator(_ascending)] = (0.1, 2.0)
    short_handed: Share = 0.0
    variants: Annotated[tuple[Variant, ...], Field(max_length=100)] = ()
    pool_share: Share = 0.0
    pool_size: Annotated[int, Field(ge=1, le=100)] = 8
    pool_every: Count = 100
    exploiter_share: Share = 0.0
    exploiter_every: Count = 100

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if self.shards * self.tables * self.steps > MAX_DECISIONS_PER_ITERATION:
            raise ValueError(
                f"shards × tables × steps is above {MAX_DECISIONS_PER_ITERATION:,}; lower one"
            )
        if sum(variant.share for variant in self.variants) > 1 + 1e-9:
            raise ValueError("the shares of the variants add up to more than 1; lower one")
        return self
