"""A first layer for networks that learned on normalised inputs."""

import torch
from torch import nn


class Normalise(nn.Module):
    """Takes the `mean` off each input, divides by its `deviation`, and keeps it within ±`clip`."""

    mean: torch.Tensor
    deviation: torch.Tensor
    clip: torch.Tensor

    def __init__(self, inputs: int) -> None:
        super().__init__()
        # An input that hardly varied has a tiny deviation, which would magnify float32's rounding.
        self.register_buffer("mean", torch.zeros(inputs, dtype=torch.float64))
        self.register_buffer("deviation", torch.ones(inputs, dtype=torch.float64))
        self.register_buffer("clip", torch.tensor(torch.inf, dtype=torch.float64))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        scores = (inputs - self.mean) / self.deviation
        return scores.clamp(-self.clip, self.clip).to(inputs.dtype)


def is_normalised(module: nn.Module) -> bool:
    """Whether the module is a sequence of layers that begins with a Normalise."""
    return isinstance(module, nn.Sequential) and isinstance(next(iter(module), None), Normalise)
