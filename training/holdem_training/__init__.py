"""How agents learn: self-play, and Stable-Baselines3."""

from holdem_training.config import TrainConfig
from holdem_training.run.trainer import TrainResult, train

__all__ = ["TrainConfig", "TrainResult", "train"]
