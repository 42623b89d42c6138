"""Brings pickled engine records up to date. A pickle carries its records' field names."""

from typing import Any

import numpy as np

from holdem_env.arrays import Array, aligned_zeros
from holdem_env.engine.state import TABLE
from holdem_env.errors import HoldemError

# Raise it, and convert in `current_records`, if a field changes its name or meaning, or if a new
# one must not start at 0. Adding, dropping, reordering and widening fields need nothing.
RECORD_VERSION = 2
_RENAMED = {"price": "current_bet"}  # in version 2


def _copy_fields(source: Array, target: Array) -> None:
    if target.dtype.names is None:
        target[tuple(map(slice, source.shape))] = source
        return
    for name in source.dtype.names or ():
        if (now := _RENAMED.get(name, name)) in target.dtype.names:
            _copy_fields(source[name], target[now])


def current_records(stored: Array, version: Any) -> Array:
    """A writable copy of some release's TABLE records, laid out as this one has them."""
    if version not in range(1, RECORD_VERSION + 1):
        raise HoldemError(
            f"this game was pickled with record version {version!r}, and this release reads "
            f"up to version {RECORD_VERSION}; upgrade holdem-env"
        )
    records = aligned_zeros(stored.shape, TABLE)
    if stored.dtype == TABLE:
        records[:] = stored
    else:
        _copy_fields(stored, records)
    return records


def own(value: Any) -> Any:
    """An unpickled value that may be written to: an array over a pickle's buffer is copied.

    Such a buffer may be read-only, or shared with the original and with other copies.
    """
    if not isinstance(value, np.ndarray) or (value.flags.owndata and value.flags.writeable):
        return value
    copied = aligned_zeros(value.shape, value.dtype)
    copied[...] = value
    return copied
