"""Muon, with each layer's step taken as if its inputs were uncorrelated and equally large.

A plain step mostly moves along the mean input, which changes the play in every spot at once. Such
changes overshoot, so self-play swings between folding and bluffing too much, while details and
rare features are learned slowly. This is the input half of K-FAC (Martens and Grosse, 2015).
"""

from typing import Any

import torch
from torch import nn

from holdem_training.ppo.muon import MOMENTUM, Muon, orthogonalised

MOMENTS = "moments"  # in the optimiser's state: the running estimate of how the inputs are spread
_DAMPING = 0.1  # of the mean square input. No direction is sped up by more than its inverse root
_NEW_SHARE = 0.2  # of a sample, in the running estimate


class WhitenedMuon(Muon):
    """Call `measure` before each pass. Whatever is no linear layer gets Muon's own step."""

    def __init__(self, network: nn.Module, mixed: bool = False) -> None:
        super().__init__(network.parameters(), mixed)
        self._network = network
        self._whiteners: dict[nn.Linear, torch.Tensor] = {}

    def _note(self, layer: nn.Linear, given: tuple[torch.Tensor, ...]) -> None:
        inputs = nn.functional.pad(given[0].flatten(0, -2), (0, 1), value=1.0)  # 1 for the bias
        moments = inputs.T @ inputs / len(inputs)
        moments = self.state[layer.weight].setdefault(MOMENTS, moments).lerp_(moments, _NEW_SHARE)
        identity = torch.eye(len(moments), device=moments.device)
        # This form does not raise on NaN, which the run then reports as divergence.
        root, _ = torch.linalg.cholesky_ex(
            moments / moments.diagonal().mean() + _DAMPING * identity
        )
        self._whiteners[layer] = torch.linalg.solve_triangular(root, identity, upper=False)

    @torch.no_grad()
    def measure(self, sample: torch.Tensor) -> None:
        """Learns how each layer's inputs are spread, from a sample of the network's."""
        layers = [each for each in self._network.modules() if isinstance(each, nn.Linear)]
        hooks = [each.register_forward_pre_hook(self._note) for each in layers]
        try:
            self._network(sample)
        finally:
            for hook in hooks:
                hook.remove()

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for layer, whitener in self._whiteners.items():
            weight, bias = layer.weight, layer.bias
            if weight.grad is None or bias is None or bias.grad is None:
                continue
            gradient = torch.cat([weight.grad, bias.grad[:, None]], 1)
            mean = self.state[weight].setdefault("mean", torch.zeros_like(gradient))
            mean.lerp_(gradient, 1 - MOMENTUM)
            change = orthogonalised(mean @ whitener.T, self._mixed) @ whitener
            self._move(weight, change[:, :-1])
            bias.sub_(change[:, -1], alpha=self._step_size(weight))
            weight.grad = bias.grad = None
        super().step()
