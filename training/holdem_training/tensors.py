"""Weight averaging, and the state of modules and optimisers as flat, named arrays."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeAlias

import torch
from torch import nn

from holdem_env.arrays import Array

Tensors: TypeAlias = dict[str, torch.Tensor]


class Stateful(Protocol):
    """A module, an optimiser or a memory."""

    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: Any, /) -> Any: ...


Parts: TypeAlias = Mapping[str, Stateful]


@torch.no_grad()
def move_toward(slow: nn.Module, fast: nn.Module, share: float) -> None:
    """Moves one module's weights a share of the way to another's."""
    for old, new in zip(slow.state_dict().values(), fast.state_dict().values(), strict=True):
        old.copy_(old.lerp(new.to(old.device), share) if old.is_floating_point() else new)


class Checkpointed:
    """Gives a `Learner` its checkpoints, if all of its state is in torch's `parts`."""

    parts: Callable[[], Parts]

    def arrays(self) -> dict[str, Array]:
        return flatten(self.parts())

    def restore(self, arrays: dict[str, Array]) -> None:
        restore(self.parts(), arrays)


def flatten(parts: Parts) -> dict[str, Array]:
    """The parts' state, each array named as in `actor/0.weight`."""
    tensors: Tensors = {}
    for name, part in parts.items():
        state = part.state_dict()
        if isinstance(part, torch.optim.Optimizer):
            state = {
                f"{at}/{key}": value
                for at, each in state["state"].items()
                for key, value in each.items()
            }
        tensors |= {f"{name}/{key}": value for key, value in state.items()}
    return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}


def restore(parts: Parts, arrays: dict[str, Array]) -> None:
    """Undoes `flatten`."""
    for name, part in parts.items():
        own = {
            key.removeprefix(f"{name}/"): torch.from_numpy(array)
            for key, array in arrays.items()
            if key.startswith(f"{name}/")
        }
        if not isinstance(part, torch.optim.Optimizer):
            part.load_state_dict(own)
            continue
        state: dict[int, Tensors] = {}
        for key, tensor in own.items():
            at, _, field = key.partition("/")
            state.setdefault(int(at), {})[field] = tensor
        part.load_state_dict({"state": state, "param_groups": part.state_dict()["param_groups"]})
