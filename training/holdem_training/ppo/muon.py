"""The Muon optimiser. Torch's own always works in bfloat16, which many CPUs do slowly."""

from collections.abc import Iterable
from typing import Any

import torch

from holdem_training.ppo.precision import has_bfloat16

MOMENTUM = 0.9
_SQUARES = 0.99
_DECAY = 0.02


def orthogonalised(matrix: torch.Tensor, mixed: bool = False) -> torch.Tensor:
    """The matrix with its singular values brought near 1 by Newton-Schulz steps."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-12)
    if mixed and has_bfloat16(x.device):
        x = x.bfloat16()
    for _ in range(4):
        square = x @ x.T
        x = torch.addmm(
            x, torch.addmm(square, square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return (x.T if tall else x).float()


class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum for hidden layers' matrices, and Adam's step for the rest."""

    def __init__(self, parameters: Iterable[torch.nn.Parameter], mixed: bool = False) -> None:
        super().__init__(parameters, {"lr": 0.0})
        self._mixed = mixed

    def _step_size(self, weight: torch.Tensor) -> float:
        """For an orthogonal matrix, so that the update is as large as Adam's."""
        return self.param_groups[0]["lr"] * (0.2 * max(weight.shape) ** 0.5)

    def _move(self, weight: torch.Tensor, direction: torch.Tensor) -> None:
        weight.mul_(1 - self.param_groups[0]["lr"] * _DECAY)
        weight.sub_(direction, alpha=self._step_size(weight))

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        for index, weight in enumerate(group["params"]):
            if (gradient := weight.grad) is None:
                continue
            state = self.state[weight]
            if "mean" not in state:
                state.update(
                    mean=torch.zeros_like(weight),
                    square=torch.zeros_like(weight),
                    step=torch.zeros(()),
                )
            state["mean"].lerp_(gradient, 1 - MOMENTUM)
            if weight.ndim == 2 and index < len(group["params"]) - 2:
                self._move(weight, orthogonalised(state["mean"], self._mixed))
            else:
                state["step"] += 1
                state["square"].lerp_(
                    gradient.square(), max(1 - _SQUARES, 1 / float(state["step"]))
                )
                weight.addcdiv_(state["mean"], state["square"].sqrt() + 1e-8, value=-group["lr"])
