"""Whitening: a fixed change of a network's inputs that makes them uncorrelated and alike in size.

Two spots that call for opposite play often differ in a few small features, which a plain network
is slow to pick out. The change is linear, so a saved agent has it folded into its first layer.
"""

import numpy as np
import torch
from torch import nn

from holdem_agents.networks.policy import NetworkConfig
from holdem_env import TableBatch, TableConfig

_TABLES, _STEPS = 1000, 16
_DAMPING = 0.003  # added to each variance, so that what is rare is not blown up
_SPREAD = 0.5


class Whitening(nn.Module):
    """That of the inputs which a loose random player meets at a table."""

    mean: torch.Tensor
    matrix: torch.Tensor

    def __init__(self, network: NetworkConfig, table: TableConfig) -> None:
        super().__init__()
        batch, rng, seen = TableBatch(table, _TABLES, 0), np.random.default_rng(0), []
        step, liking = batch.reset(), np.r_[1, table.num_actions, np.ones(table.num_actions - 2)]
        for _ in range(_STEPS):
            seen.append(network.encode(step.observations, table))
            draws = liking * step.action_masks / rng.exponential(size=step.action_masks.shape)
            step = batch.step(draws.argmax(axis=1))
        inputs = torch.from_numpy(np.concatenate(seen)).double()
        variances, axes = torch.linalg.eigh(inputs.T.cov())
        self.register_buffer("mean", inputs.mean(dim=0).float())
        scales = _SPREAD / (variances + _DAMPING).sqrt()
        self.register_buffer("matrix", (axes * scales @ axes.T).float())

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """The whitened rows."""
        return (inputs - self.mean) @ self.matrix

    @torch.no_grad()
    def fold_into(self, layer: nn.Linear) -> None:
        """Makes a layer that took whitened inputs give the same for plain ones."""
        layer.weight.copy_(layer.weight @ self.matrix.T)
        layer.bias.sub_(layer.weight @ self.mean)

    @torch.no_grad()
    def take_out_of(self, layer: nn.Linear) -> None:
        """Undoes `fold_into`."""
        layer.bias.add_(layer.weight @ self.mean)
        layer.weight.copy_(torch.linalg.solve(self.matrix, layer.weight.T).T)
