"""Mixed precision: matrix products in bfloat16, while the weights and the losses stay float32."""

from functools import cache

import torch
from torch import nn


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies bfloat16 itself. Where torch emulates it, it is slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # Older versions of torch have no public way to ask this, and a later one may drop the private.
    supported = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return device.type == "cpu" and supported()


def forward(network: nn.Module, inputs: torch.Tensor, mixed: bool) -> torch.Tensor:
    """The network's outputs as float32. With `mixed`, its products are bfloat16 if that is fast."""
    if not (mixed and has_bfloat16(inputs.device)):
        return network(inputs)
    with torch.autocast(inputs.device.type, torch.bfloat16):
        return network(inputs).float()
