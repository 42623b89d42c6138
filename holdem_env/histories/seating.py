"""Has moved."""

from holdem_env.histories.writing import positions

__all__ = ["positions"]
