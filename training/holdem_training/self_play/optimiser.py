"""The optimiser: Muon (Jordan et al., 2024), by default with whitened steps.

Torch's own Muon always works in bfloat16, which many CPUs do slowly.
"""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import torch
from pydantic import Field
from torch import nn

from holdem_env.arrays import Array
from holdem_env.settings import Settings
from holdem_training.sections.values import Schedule, scheduled
from holdem_training.self_play.group import Group
from holdem_training.self_play.precision import forward, has_bfloat16

_MOMENTS = "moments"  # in the optimiser's state: the running estimate of how the inputs are spread
_MOMENTUM, _SQUARES, _DECAY = 0.9, 0.99, 0.02
_DAMPING = 0.1  # of the mean square input. No direction is sped up by more than its inverse root
_NEW_SHARE = 0.2  # of a sample, in the running estimate
_SAMPLED_MINIBATCHES = 8  # whose rows, together as many as one of them has, are measured


class OptimiserSettings(Settings):
    """The size and the kind of the gradient steps."""

    learning_rate: Schedule = (2.5e-3, 3e-4)
    critic_learning_rate: Schedule = (6e-3, 1e-3)
    warm_up: Annotated[int, Field(ge=0)] = 0  # decisions, over which the actor's rate rises from 0
    whitening: bool = True
    mixed_precision: bool = True


def learning_rates(
    settings: OptimiserSettings, progress: float, decisions: int, factor: float
) -> tuple[float, float]:
    """The actor's and the critic's after so many decisions, times a factor."""
    warmth = min(1.0, decisions / max(settings.warm_up, 1))
    return (
        scheduled(settings.learning_rate, progress) * warmth * factor,
        scheduled(settings.critic_learning_rate, progress) * factor,
    )


def optimisers_for(
    networks: Mapping[str, nn.Module], settings: OptimiserSettings
) -> dict[str, "Muon"]:
    """One for each of the networks that learn, by its name."""
    mixed = settings.mixed_precision
    return {
        name: WhitenedMuon(each, mixed) if settings.whitening else Muon(each.parameters(), mixed)
        for name in ("critic", "actor", "exploiter")
        if (each := networks.get(name)) is not None
    }


def orthogonalised(matrix: torch.Tensor, mixed: bool = False) -> torch.Tensor:
    """The matrix with its singular values brought near 1 by Newton-Schulz steps."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-12)
    if mixed and has_bfloat16(x.device):
        x = x.bfloat16()
    for _ in range(4):
        square = x @ x.T
        polynomial = torch.addmm(square, square, square, beta=-4.775, alpha=2.0315)
        x = torch.addmm(x, polynomial, x, beta=3.4445)
    return (x.T if tall else x).float()


class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum for hidden layers' matrices, and Adam's step for the rest."""

    def __init__(self, parameters: Iterable[torch.nn.Parameter], mixed: bool = False) -> None:
        super().__init__(parameters, {"lr": 0.0})
        self._mixed, self.weights = mixed, self.param_groups[0]["params"]
        self._group: Group | None = None

    def measure(self, inputs: Sequence[Array], group: Group | None = None) -> None:
        """Is shown the network's inputs, a minibatch each, before a pass over them.

        In a `group`, it then takes the costly steps only for the layers that this worker owns.
        """
        self._group = group

    def _owns(self, weight: torch.Tensor) -> bool:
        return self._group is None or self._group.owns(weight)

    def descend(self, loss: torch.Tensor, rate: float) -> None:
        """Takes one step down the loss."""
        self.zero_grad()
        loss.backward()
        self.follow([weight.grad for weight in self.weights], rate)

    def gradients(self, loss: torch.Tensor) -> list[torch.Tensor]:
        """One for each of the `weights`."""
        self.zero_grad()
        loss.backward()
        return [torch.zeros_like(each) if each.grad is None else each.grad for each in self.weights]

    def follow(self, gradients: Sequence[torch.Tensor | None], rate: float) -> None:
        """Takes one step against these gradients, once they are clipped."""
        self.param_groups[0]["lr"] = rate
        for weight, gradient in zip(self.weights, gradients, strict=True):
            weight.grad = gradient if weight.requires_grad else None
        nn.utils.clip_grad_norm_(self.weights, 1.0, foreach=True)
        self.step()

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
                state.update(mean=torch.zeros_like(weight), square=torch.zeros_like(weight))
                state["step"] = torch.zeros(())
            state["mean"].lerp_(gradient, 1 - _MOMENTUM)
            if weight.ndim == 2 and index < len(group["params"]) - 2:
                if self._owns(weight):
                    self._move(weight, orthogonalised(state["mean"], self._mixed))
            else:
                state["step"] += 1
                share = max(1 - _SQUARES, 1 / float(state["step"]))
                state["square"].lerp_(gradient.square(), share)
                weight.addcdiv_(state["mean"], state["square"].sqrt() + 1e-8, value=-group["lr"])


def _whitener(moments: torch.Tensor) -> torch.Tensor:
    identity = torch.eye(len(moments), device=moments.device)
    # This form does not raise on NaN, which the run then reports as divergence.
    root, _ = torch.linalg.cholesky_ex(moments / moments.diagonal().mean() + _DAMPING * identity)
    return torch.linalg.solve_triangular(root, identity, upper=False)


class WhitenedMuon(Muon):
    """Takes each linear layer's step as if its inputs were uncorrelated and equally large.

    A plain step mostly moves along the mean input, which changes the play in every spot at once.
    Such changes overshoot, so self-play swings between folding and bluffing too much, while rare
    features are learned slowly. This is the input half of K-FAC (Martens and Grosse, 2015).
    """

    def __init__(self, network: nn.Module, mixed: bool = False) -> None:
        super().__init__(network.parameters(), mixed)
        self._network = network
        self._whiteners: dict[nn.Linear, torch.Tensor | None] = {}

    @torch.no_grad()
    def measure(self, inputs: Sequence[Array], group: Group | None = None) -> None:
        """Learns how each layer's inputs are spread, from a sample of the network's."""
        super().measure(inputs, group)
        found: dict[Any, torch.Tensor] = {}

        def note(layer: nn.Module, given: tuple[torch.Tensor, ...]) -> None:
            rows = nn.functional.pad(given[0].flatten(0, -2), (0, 1), value=1.0)  # 1 for the bias
            found.setdefault(layer, rows.T @ rows / len(rows))

        some = inputs[:_SAMPLED_MINIBATCHES]
        layers = [each for each in self._network.modules() if isinstance(each, nn.Linear)]
        with contextlib.ExitStack() as hooks:
            for layer in layers:
                hooks.enter_context(layer.register_forward_pre_hook(note))
            forward(self._network, np.concatenate([each[:: len(some)] for each in some]), False)
        spreads = list(found.values())
        if group and spreads:
            spreads = [each / group.size for each in group.add_up_all(spreads)]
        for layer, new in zip(found, spreads, strict=True):
            moments = self.state[layer.weight].setdefault(_MOMENTS, new).lerp_(new, _NEW_SHARE)
            self._whiteners[layer] = _whitener(moments) if self._owns(layer.weight) else None

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for layer, whitener in self._whiteners.items():
            weight, bias = layer.weight, layer.bias
            if weight.grad is None or bias is None or bias.grad is None:
                continue
            gradient = torch.cat([weight.grad, bias.grad[:, None]], 1)
            mean = self.state[weight].setdefault("mean", torch.zeros_like(gradient))
            mean.lerp_(gradient, 1 - _MOMENTUM)
            if whitener is not None:
                change = orthogonalised(mean @ whitener.T, self._mixed) @ whitener
                self._move(weight, change[:, :-1])
                bias.sub_(change[:, -1], alpha=self._step_size(weight))
            weight.grad = bias.grad = None
        super().step()
