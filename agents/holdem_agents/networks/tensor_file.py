"""Safetensors files with a versioned JSON description and a checksum. Reading runs no code."""

import hashlib
import json
from typing import Any

import safetensors
import safetensors.torch
import torch

from holdem_env.errors import HoldemError
from holdem_env.files import PathLike, read_bytes, write_atomically

MAX_BYTES = 2_000_000_000


def _checksum(tensors: dict[str, torch.Tensor], description: str) -> str:
    digest = hashlib.sha256(description.encode())
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].reshape(-1).view(torch.uint8).numpy().tobytes())
    return digest.hexdigest()


def write_tensors(
    path: PathLike, kind: str, version: int, tensors: dict[str, torch.Tensor], about: dict[str, Any]
) -> None:
    """Writes the tensors and their description, `about`, whole or not at all."""
    tensors = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}
    description = json.dumps({"format": f"holdem-{kind}", "version": version, **about})
    metadata = {"holdem": description, "sha256": _checksum(tensors, description)}
    write_atomically(path, safetensors.torch.save(tensors, metadata))


def read_tensors(
    path: PathLike, kind: str, version: int
) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    """The tensors and the description in a file of this kind, of any version up to `version`."""
    data = read_bytes(path, MAX_BYTES)
    if data.startswith((b"PK\x03\x04", b"\x80\x02}", b"\x80\x04\x95")):
        raise HoldemError(
            f"{path} is a pickle or a zip of pickles, which could run code; it is no {kind}"
        )
    try:
        tensors = safetensors.torch.load(data)
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        metadata = header.get("__metadata__") or {}
        about = json.loads(metadata.get("holdem", "{}"))
        found = about.get("format")
    except (safetensors.SafetensorError, ValueError, KeyError, AttributeError) as error:
        raise HoldemError(f"{path} is damaged or is no {kind} file: {error}") from None
    if found != f"holdem-{kind}":
        raise HoldemError(f"{path} is no {kind} of ours: its format is {found!r}")
    if about.get("version") not in range(1, version + 1):
        raise HoldemError(
            f"{path} has {kind} format version {about.get('version')!r}, and this release reads "
            f"up to version {version}; upgrade holdem-env"
        )
    if metadata.get("sha256") != _checksum(tensors, metadata["holdem"]):
        raise HoldemError(f"{path} is damaged: its contents do not match their checksum")
    return tensors, about
