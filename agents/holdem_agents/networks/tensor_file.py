"""`holdem_env.tensor_file` for torch's tensors."""

from typing import Any

import torch

from holdem_env.files import PathLike
from holdem_env.tensor_file import MAX_BYTES, read_arrays, write_arrays  # noqa: F401


def write_tensors(
    path: PathLike, kind: str, version: int, tensors: dict[str, torch.Tensor], about: dict[str, Any]
) -> None:
    write_arrays(path, kind, version, {k: v.numpy(force=True) for k, v in tensors.items()}, about)


def read_tensors(
    path: PathLike, kind: str, version: int
) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    arrays, about = read_arrays(path, kind, 2 if kind == "agent" else version)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}, about
