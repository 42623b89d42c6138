"""The `[distil]` section."""

from holdem_training.sections.values import Count, Schedule, Share, Weight
from holdem_training.self_play.variety import VarietySettings


class DistilConfig(VarietySettings):
    """How search teaches a network."""

    shards: Count = 2
    hands: Count = 40  # that each shard solves in an iteration
    effort: Count = 120  # the iterations of each solve
    rare_boards: Share = 0.08  # the hands whose board is a straight or better
    samples: Count = 80  # the decisions that an iteration learns from, for each hand so far
    blunder_penalty: Weight = 1.5  # on the chance of actions that the teacher all but never takes
    minibatch: Count = 2048
    learning_rate: Schedule = (2e-3, 1e-4)
