"""How agents learn: self-play, fixed opponents, imitation, and a learned best response."""

from holdem_env.earlier.modules import forward
from holdem_training.config import TrainConfig
from holdem_training.exploiter.response import learned_best_response
from holdem_training.exploiter.results import LearnedResult
from holdem_training.run.runner import TrainState
from holdem_training.run.trainer import TrainResult, train

__all__ = [
    "LearnedResult",
    "TrainConfig",
    "TrainResult",
    "TrainState",
    "learned_best_response",
    "train",
]

forward(__name__, sb3_policy="sb3.policy", trainer="run.trainer", vec_env="sb3.vec_env")
