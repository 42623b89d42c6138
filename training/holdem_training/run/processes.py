"""How a run uses the machine: how many learners it has, and whether it starts other processes."""

import math
import sys

from holdem_arena import RayWorkers
from holdem_arena.workers.local import LocalWorkers
from holdem_training.config import TrainConfig

_SHORT_RUN = 5_000_000  # decisions, or under a minute: processes take seconds to start
_SMALL_SHARD = 16_384  # decisions; with fewer, the exchanges cost what a second learner gains


def _is_short(config: TrainConfig) -> bool:
    return (config.minutes or math.inf) < 1 or (config.decisions or math.inf) < _SHORT_RUN


def gains_from_data_parallel(config: TrainConfig) -> bool:
    """Whether self-play with our network on the CPU is known to be faster with a learner a shard.

    It does not ask for the number of cores, so that the weights do not depend on that.
    """
    own = config.self_play
    return (
        sys.platform == "linux"  # the others are unmeasured
        and own.shards == 2  # more learners learn less from each decision
        and config.table.num_players == 2  # at six-max, even two do
        and not (config.init or config.imitate or config.opponents)  # no better for the speed
        and own.tables * own.steps >= _SMALL_SHARD
        and not _is_short(config)
    )


def workers_for(
    config: TrainConfig, ray: str | None, cores: int, apart: bool
) -> RayWorkers | LocalWorkers | None:
    """Ray's, or processes where threads would wait for Python's lock, or else none."""
    if ray:
        return RayWorkers(ray)
    if config.algorithm == "distil":
        return LocalWorkers(size) if (size := min(cores, config.distil.shards)) > 1 else None
    shards = config.self_play.shards
    return LocalWorkers(shards - 1) if apart and cores >= shards and not _is_short(config) else None
