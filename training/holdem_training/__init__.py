"""How agents learn: self-play, the standard algorithms, imitation, and how to measure them."""

from holdem_env.earlier.modules import forward
from holdem_env.settings import Settings
from holdem_training.algorithms.base import Algorithm
from holdem_training.algorithms.memory import Averages, Memory
from holdem_training.config import TrainConfig
from holdem_training.exploiter.response import learned_best_response
from holdem_training.exploiter.results import LearnedResult
from holdem_training.run.runner import TrainState
from holdem_training.run.trainer import TrainResult, train
from holdem_training.scorecard.card import Scorecard, evaluate

__all__ = [
    "Algorithm",
    "Averages",
    "LearnedResult",
    "Memory",
    "Scorecard",
    "Settings",
    "TrainConfig",
    "TrainResult",
    "TrainState",
    "evaluate",
    "learned_best_response",
    "train",
]

forward(__name__, sb3_policy="sb3.policy", trainer="run.trainer", vec_env="sb3.vec_env")
