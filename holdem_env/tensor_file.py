"""The file of agents, checkpoints and solutions: safetensors, with a description and a checksum.

The same arrays and description always give the same bytes, and reading runs no code.
"""

import hashlib
import json
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors

from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike, write_atomically

MAX_BYTES = 2_000_000_000

_KINDS = "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 c8"
_TYPES = {f"{kind[0].upper()}{8 * int(kind[1])}": np.dtype(kind) for kind in _KINDS.split()}
_CODES = {dtype: code for code, dtype in _TYPES.items()} | {np.dtype(bool): "BOOL"}
_TYPES |= {"BOOL": np.dtype(bool), "BF16": np.dtype("u2")}  # NumPy has no bfloat16
_PICKLES = (b"PK\x03\x04", b"\x80\x02}", b"\x80\x04\x95")


def _bytes_of(array: Array) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def _checksum(kind: str, description: str, arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(description.encode())
    for name in sorted(arrays):
        digest.update(b"" if kind == "solution" else name.encode())  # as that format has it
        digest.update(_bytes_of(arrays[name]))
    return digest.hexdigest()


def write_arrays(
    path: PathLike, kind: str, version: int, arrays: Mapping[str, Array], about: dict[str, Any]
) -> None:
    """Writes the arrays and their description, `about`, whole or not at all."""
    # The library's writer orders its header at random, and copies what may fill half the memory.
    description = json.dumps({"format": f"holdem-{kind}", "version": version, **about})
    metadata = {"holdem": description, "sha256": _checksum(kind, description, arrays)}
    header: dict[str, Any] = {"__metadata__": metadata}
    names, end = sorted(arrays, key=lambda name: (-arrays[name].itemsize, name)), 0
    for name in names:
        array = arrays[name]
        if array.dtype not in _CODES:
            raise HoldemError(f"cannot write {path}: safetensors has no {array.dtype}, for {name}")
        span = end, (end := end + array.nbytes)
        header[name] = {"dtype": _CODES[array.dtype], "shape": array.shape, "data_offsets": span}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    contents = (_bytes_of(arrays[name]) for name in names)
    write_atomically(path, len(text).to_bytes(8, "little"), text, *contents)


def read_arrays(
    path: PathLike, kind: str, version: int, max_bytes: int = MAX_BYTES
) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays and the description in a file of this kind, of any version up to `version`."""
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > max_bytes:
                raise HoldemError(f"{path} is larger than the limit of {max_bytes:,} bytes")
            if (start := file.read(8)).startswith(_PICKLES):
                raise HoldemError(
                    f"{path} is a pickle or a zip of pickles, which could run code; it is no {kind}"
                )
            with safetensors.safe_open(os.fspath(path), "numpy"):  # which checks the header
                header = json.loads(file.read(int.from_bytes(start, "little")))
            metadata = header.pop("__metadata__", None) or {}
            about = _description(path, kind, version, metadata)
            arrays = {}
            for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
                flat = np.fromfile(file, _TYPES[entry["dtype"]], math.prod(entry["shape"]))
                arrays[name] = flat.reshape(entry["shape"])
    except HoldemError:
        raise
    except OSError as error:
        raise HoldemError(f"cannot read {path}: {error.strerror or error}") from None
    except (safetensors.SafetensorError, ValueError, KeyError, RecursionError) as error:
        raise HoldemError(f"{path} is damaged or is no {kind} file: {error}") from None
    if metadata.get("sha256") != _checksum(kind, metadata["holdem"], arrays):
        raise HoldemError(f"{path} is damaged: its contents do not match their checksum")
    for name in [name for name in arrays if header[name]["dtype"] == "BF16"]:
        arrays[name] = np.array(arrays[name].astype("u4") << 16).view("f4")  # its upper half
    return arrays, about


def _description(path: PathLike, kind: str, version: int, metadata: Any) -> dict[str, Any]:
    about = json.loads(metadata.get("holdem", "{}"))
    if (found := about.get("format") if isinstance(about, dict) else None) != f"holdem-{kind}":
        raise HoldemError(f"{path} is no {kind}; its format is {found!r}")
    if about.get("version") not in range(1, version + 1):
        raise HoldemError(
            f"{path} has {kind} format version {about.get('version')!r}, and this release reads "
            f"up to version {version}; upgrade holdem-env"
        )
    return about
