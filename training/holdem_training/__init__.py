"""How agents learn: self-play, and Stable-Baselines3."""

from holdem_env.earlier.modules import forward
from holdem_training.config import TrainConfig
from holdem_training.run.trainer import TrainResult, train

__all__ = ["TrainConfig", "TrainResult", "train"]

forward(__name__, sb3_policy="sb3.policy", trainer="run.trainer", vec_env="sb3.vec_env")
