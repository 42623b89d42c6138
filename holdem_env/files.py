"""Reads users' text files as people save them, and writes files whole or not at all."""

import codecs
import contextlib
import io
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

PIECE_BYTES = 2**24

# Among all that chardet knows, a short file's one accent could be any of a dozen letters.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_MOST_KEY_PARTS = 50
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MOST_KEY_PARTS}}}"""
)


def text_pieces(path: PathLike, max_bytes: int, salvage: bool = False) -> Iterator[str]:
    """UTF-8, UTF-16 or Windows-1252, as the first piece has it. Line endings become newlines.

    With `salvage`, bytes that are no text, such as the zeros left by a crash, are no error.
    """
    import chardet  # here, since most programs read no file

    too_large = HoldemError(f"{path} is larger than the limit of {max_bytes:,} bytes")
    unsure = "utf-8" if salvage else "cp1252"  # damaged text, or too little of it to tell
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > max_bytes:
                raise too_large
            data, size = file.read(min(max_bytes + 1, PIECE_BYTES)), 0
            found = chardet.detect(
                data, max_bytes=max_bytes, include_encodings=_ENCODINGS, no_match_encoding=unsure
            )["encoding"]
            if not (found or salvage):
                raise HoldemError(f"{path} is not a text file; save it as UTF-8")
            plain = codecs.getincrementaldecoder(found if found and found != "ascii" else "utf-8")
            decoder = io.IncrementalNewlineDecoder(plain("replace"), translate=True)
            while data:
                if (size := size + len(data)) > max_bytes:
                    raise too_large
                piece, data = data, file.read(PIECE_BYTES)
                yield decoder.decode(piece, final=not data)
    except OSError as error:
        raise HoldemError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: PathLike, max_bytes: int, salvage: bool = False) -> str:
    """All of `text_pieces` at once."""
    return "".join(text_pieces(path, max_bytes, salvage))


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
