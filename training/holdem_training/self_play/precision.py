"""Mixed precision: matrix products in bfloat16, while the weights and the losses stay float32."""

from functools import cache

import torch
from llvmlite.binding import get_host_cpu_features
from torch import nn

from holdem_env.arrays import Array


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies bfloat16 itself. Where torch emulates it, it is slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return get_host_cpu_features().get("avx512bf16", False)


def forward(network: nn.Module, inputs: Array | torch.Tensor, mixed: bool) -> torch.Tensor:
    """The network's outputs as float32. With `mixed`, its products are bfloat16 if that is fast."""
    if not isinstance(inputs, torch.Tensor):
        inputs = torch.from_numpy(inputs).to(next(network.parameters()).device)
    if not (mixed and has_bfloat16(inputs.device)):
        return network(inputs)
    with torch.autocast(inputs.device.type, torch.bfloat16):
        return network(inputs).float()
