"""A solution's file."""

import os
from typing import Any

import numpy as np

from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike
from holdem_env.tensor_file import read_arrays, write_arrays
from holdem_solver.memory import free_bytes, in_words

# The strategy is stored as `layout.py` lays it out, so a change there takes a new version.
VERSION = 1


def write_solution(path: PathLike, about: dict[str, Any], totals: Array) -> None:
    """Writes the file whole or not at all."""
    write_arrays(path, "solution", VERSION, {"totals": totals}, about)


def read_solution(path: PathLike) -> tuple[dict[str, Any], Array]:
    """The description and the strategy's array."""
    if not os.path.isfile(path):
        raise HoldemError(f"cannot read {path}: there is no such file")
    if (size := os.path.getsize(path)) > free_bytes():
        raise HoldemError(f"{path} holds {in_words(size)}, which is more than the free memory")
    arrays, about = read_arrays(path, "solution", VERSION, size)
    if arrays.keys() != {"totals"} or arrays["totals"].dtype != np.float32:
        raise HoldemError(f"{path} is damaged: it holds no strategy")
    return about, arrays["totals"]
