"""For users of Stable-Baselines3, which is slow to import and so has a module of its own."""

from holdem_training.sb3.policy import Sb3Policy
from holdem_training.sb3.vec_env import HoldemVecEnv
from holdem_training.sb3.vec_features import VecFeatures

__all__ = ["HoldemVecEnv", "Sb3Policy", "VecFeatures"]
