"""The `[distil]` section."""

from holdem_training.sections.values import Count, Schedule
from holdem_training.self_play.variety import VarietySettings


class DistilConfig(VarietySettings):
    """How search teaches a network."""

    shards: Count = 2
    hands: Count = 40  # that each shard solves in an iteration
    effort: Count = 120  # the iterations of each solve
    samples: Count = 80  # the decisions that an iteration learns from, for each hand so far
    minibatch: Count = 2048
    learning_rate: Schedule = (2e-3, 1e-4)
