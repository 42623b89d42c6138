"""Reads users' text files as people save them, and writes files whole or not at all."""

import contextlib
import os
import re
import secrets
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from holdem_env.errors import HoldemError

PathLike: TypeAlias = str | os.PathLike[str]

# Among all that chardet knows, a short file's one accent could be any of a dozen letters.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_MOST_KEY_PARTS = 50
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MOST_KEY_PARTS}}}"""
)


def _read_bytes(path: PathLike, max_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            too_large = os.fstat(file.fileno()).st_size > max_bytes
            data = b"" if too_large else file.read(max_bytes + 1)
    except OSError as error:
        raise HoldemError(f"cannot read {path}: {error.strerror}") from None
    if too_large or len(data) > max_bytes:
        raise HoldemError(f"{path} is larger than the limit of {max_bytes:,} bytes")
    return data


def read_text(path: PathLike, max_bytes: int, salvage: bool = False) -> str:
    """UTF-8, UTF-16 or Windows-1252; any line ending becomes a newline.

    With `salvage`, bytes that are no text, such as the zeros left by a crash, are no error.
    """
    import chardet  # here, since most programs read no file

    data = _read_bytes(path, max_bytes)
    unsure = "utf-8" if salvage else "cp1252"  # damaged text, or too little of it to tell
    found = chardet.detect(
        data, max_bytes=max_bytes, include_encodings=_ENCODINGS, no_match_encoding=unsure
    )["encoding"]
    if not (found or salvage):
        raise HoldemError(f"{path} is not a text file; save it as UTF-8")
    text = data.decode(found or "utf-8", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Raises TOMLDecodeError for bad syntax, and HoldemError for what is too large to parse."""
    # tomllib's time and memory grow with the square of the parts of a dotted key.
    if text.count(".") >= _MOST_KEY_PARTS and _DEEP_KEY.search(text):
        raise HoldemError(f"a key has more than {_MOST_KEY_PARTS} dotted parts")
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError:
        raise
    except (ValueError, ArithmeticError, RecursionError):
        raise HoldemError("a number is too long, or lists are nested too deeply") from None


@contextlib.contextmanager
def _draft_of(path: PathLike) -> Iterator[Path]:
    """A hidden name beside `path`, of which no file is left after the block."""
    if (target := Path(path)).is_dir():
        raise HoldemError(f"cannot write {path}: it is a folder")
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except OSError as error:
        raise HoldemError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_atomically(path: PathLike, *parts: bytes | memoryview | str) -> None:
    """Replaces the file in one step, so that a kill or a full disk leaves the old one whole."""
    with _draft_of(path) as draft:
        with open(draft, "xb") as file:
            for part in parts:
                file.write(part.encode(errors="replace") if isinstance(part, str) else part)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)


def require_writable(path: PathLike) -> None:
    """Tries the file's place, so that long work is not begun that could not be saved."""
    with _draft_of(path) as draft:
        draft.touch()


def make_writable_folder(path: PathLike) -> None:
    """The same for a folder, which it makes."""
    try:
        os.makedirs(path, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise HoldemError(f"cannot write to {path}: {error.strerror}") from None


def quoted(text: object, most: int = 60) -> str:
    """A file's or a program's text for a message: short, with control characters escaped."""
    text = str(text)
    return repr(text if len(text) <= most else f"{text[:most]}...")
