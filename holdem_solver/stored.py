"""A solution's file: safetensors, with a versioned JSON description. Reading runs no code."""

import hashlib
import json
import os
from typing import Any

import numpy as np
import safetensors

from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.files import Draft, PathLike
from holdem_solver.memory import free_bytes, in_words

# The strategy is stored as `layout.py` lays it out, so a change there takes a new version.
VERSION = 1
_FORMAT, _TENSOR = "holdem-solution", "totals"


def _checksum(description: str, totals: Array) -> str:
    digest = hashlib.sha256(description.encode())
    digest.update(totals.data)
    return digest.hexdigest()


def write_solution(path: PathLike, about: dict[str, Any], totals: Array) -> None:
    """Writes the file whole or not at all."""
    description = json.dumps({"format": _FORMAT, "version": VERSION, **about})
    # The library's writer would copy the array twice, and it may fill half the memory.
    tensor = {"dtype": "F32", "shape": [len(totals)], "data_offsets": [0, totals.nbytes]}
    metadata = {"holdem": description, "sha256": _checksum(description, totals)}
    header = json.dumps({"__metadata__": metadata, _TENSOR: tensor}).encode()
    header += b" " * (-len(header) % 8)
    draft = Draft(path)
    draft.write(len(header).to_bytes(8, "little") + header)
    draft.write(totals.data)
    draft.commit()


def read_solution(path: PathLike) -> tuple[dict[str, Any], Array]:
    """The description and the strategy's array."""
    if not os.path.isfile(path):
        raise HoldemError(f"cannot read {path}: there is no such file")
    if (size := os.path.getsize(path)) > free_bytes():
        raise HoldemError(f"{path} holds {in_words(size)}, which is more than the free memory")
    try:
        with safetensors.safe_open(os.fspath(path), "numpy") as file:
            metadata = file.metadata() or {}
            about = json.loads(metadata.get("holdem", "{}"))
            ours = (about.get("format"), about.get("version")) == (_FORMAT, VERSION)
            totals = file.get_tensor(_TENSOR) if ours else np.zeros(0)
    except (
        safetensors.SafetensorError,
        OSError,
        ValueError,
        TypeError,
        AttributeError,
        RecursionError,
    ) as error:
        raise HoldemError(f"{path} is damaged or is no solution: {error}") from None
    if about.get("format") != _FORMAT:
        raise HoldemError(f"{path} is no solution; `holdem solve --save` writes one")
    if not ours:
        raise HoldemError(
            f"{path} has solution format version {about.get('version')!r}, and this release reads "
            f"version {VERSION}; upgrade holdem-env"
        )
    if metadata.get("sha256") != _checksum(metadata["holdem"], totals):
        raise HoldemError(f"{path} is damaged: its contents do not match their checksum")
    return about, totals
