"""The `[self_play]` section: the loop's own keys, beside those of each piece that it calls."""

from typing import Self

from pydantic import model_validator

from holdem_agents.networks.policy import Widths
from holdem_training.sections.values import Count, Share
from holdem_training.self_play.advantages import AdvantageSettings
from holdem_training.self_play.exploration import ExplorationSettings
from holdem_training.self_play.league import LeagueSettings
from holdem_training.self_play.update import UpdateSettings
from holdem_training.self_play.variety import Variant as Variant  # stored pickles name it here
from holdem_training.self_play.variety import VarietySettings
from holdem_training.self_play.workers import ParallelSettings

MAX_DECISIONS_PER_ITERATION = 2**23


class SelfPlayConfig(
    LeagueSettings,
    VarietySettings,
    ExplorationSettings,
    AdvantageSettings,
    UpdateSettings,
    ParallelSettings,
):
    """The settings of our own trainer. Each piece reads only its own base of this class."""

    tables: Count = 512  # in a shard
    steps: Count = 32  # decisions at each table in an iteration
    critic_hidden: Widths = (192, 128, 128)
    magnet_lag: Count = 20  # iterations
    averaging: Share = 0.1  # the share of the run so far that the saved agent spans

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if self.shards * self.tables * self.steps > MAX_DECISIONS_PER_ITERATION:
            raise ValueError(
                f"shards × tables × steps is above {MAX_DECISIONS_PER_ITERATION:,}; lower one"
            )
        return self
