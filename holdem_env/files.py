"""Reads users' text files as people save them, and writes files whole or not at all."""

import codecs
import os
import secrets
from pathlib import Path
from typing import TypeAlias

from holdem_env.errors import HoldemError

PathLike: TypeAlias = str | os.PathLike[str]


def read_bytes(path: PathLike, max_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            too_large = os.fstat(file.fileno()).st_size > max_bytes
            data = b"" if too_large else file.read(max_bytes + 1)
    except OSError as error:
        raise HoldemError(f"cannot read {path}: {error.strerror}") from None
    if too_large or len(data) > max_bytes:
        raise HoldemError(f"{path} is larger than the limit of {max_bytes:,} bytes")
    return data


def read_text(path: PathLike, max_bytes: int) -> str:
    """UTF-8, UTF-16 with a BOM, or else Windows-1252; any line ending becomes a newline."""
    data = read_bytes(path, max_bytes)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise HoldemError(f"{path} is not a text file; save it as UTF-8")


def write_atomically(path: PathLike, data: bytes | str) -> None:
    """Replaces the file in one step, so that a kill or a full disk leaves the old one whole."""
    path = Path(path)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb") as file:
                file.write(data.encode() if isinstance(data, str) else data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HoldemError(f"cannot write {path}: {error.strerror}") from None
