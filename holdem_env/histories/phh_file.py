"""Cuts a PHH file into its hands, so that each is parsed, and may fail, by itself."""

import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from holdem_env.errors import HoldemError
from holdem_env.files import parse_toml
from holdem_env.histories.phh_reader import OWN_FIELD, parse_phh
from holdem_env.histories.plain_toml import plain_fields
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import (
    CUT_SHORT,
    MAX_HAND_CHARACTERS,
    TOO_LONG,
    Mismatch,
    Pieces,
    Script,
    Unsupported,
)
from holdem_env.table.config import TableConfig

PHH_FIELD = re.compile(r"""(?im)^[ \t]*+["']?(variant|starting_stacks)["']?[ \t]*+=""")
# A table's header, even one that has lost its closing bracket. [_name] is a user's own field.
_HEADER = re.compile(
    r"""^[ \t]*+\[[ \t]*+("[^"\n]*+"|'[^'\n]*+'|(?!_)[\w-][\w -]*+)[ \t]*+\]?[ \t]*+(?:#.*)?$""",
    re.MULTILINE,
)
PHH_START = re.compile(_HEADER.pattern + r"(?=\s++\w++[ \t]*+=)", re.MULTILINE)
_CONTENT = re.compile(r"^[ \t]*+[^#\s]", re.MULTILINE)
# How our writer ends a hand, and how it begins one, as far as that is left.
_OWN_END = re.compile(rf"^{OWN_FIELD} = .*\}}", re.MULTILINE)
_OWN_START = re.compile(r'.*\n?(?:.*\n?.*\Z|variant = "[NF]T"\nante_trimming_status)')
_MOST_JOINED = 4
_HAND_FIELDS = {"actions", "antes", "blinds_or_straddles", "starting_stacks", "variant"}


def _fields(text: str, line: int) -> dict[str, Any] | Mismatch:
    if len(text) > MAX_HAND_CHARACTERS:
        return Mismatch(TOO_LONG)
    try:
        return plain_fields(text) or parse_toml(text, Decimal)
    except tomllib.TOMLDecodeError as error:
        placed = re.sub(r"(?<=at line )\d+", lambda at: str(int(at[0]) + line - 1), str(error))
        return Mismatch(f"not valid TOML: {placed[-200:]}")
    except HoldemError as error:
        return Mismatch(str(error))


def _is_cut(earlier: str, last: str) -> bool:
    """Whether our writer was stopped in the last hand. What is left might pass for another hand."""
    return bool(_OWN_END.search(earlier) and _OWN_START.match(last) and not _OWN_END.search(last))


def _script(fields: dict[str, Any] | HoldemError, has_header: bool) -> Script:
    if isinstance(fields, HoldemError):
        raise fields
    return parse_phh(next(iter(fields.values())) if has_header else fields)


def _is_hand(fields: dict[str, Any] | Mismatch, header: str) -> bool:
    """A table such as [meta] is none. One with a number or a hand's field is, even if damaged."""
    if isinstance(fields, Mismatch) or header.isdigit():
        return True
    keys = next(iter(fields.values())) if header else fields
    return not isinstance(keys, dict) or not _HAND_FIELDS.isdisjoint(map(str.lower, keys))


def read_phh(pieces: Pieces, path: Path, table: TableConfig | None) -> Iterator[Replay]:
    """The hand before the first header, if there is one, and a hand under each header.

    A hand states its own table, so `table` is not used.
    """
    for text, line in pieces:
        yield from _hands(text, line, path)


def _hands(text: str, line: int, path: Path) -> Iterator[Replay]:
    text = text.removesuffix("\n[")  # a header that was cut, which would spoil the hand before it
    starts = [(0, ""), *((found.start(), found[1]) for found in _HEADER.finditer(text))]
    ends = [start for start, _ in starts[1:]] + [len(text)]
    at = 0
    while at < len(starts):
        (start, header), last = starts[at], at
        fields = _fields(text[start : ends[at]], line)
        if isinstance(fields, Mismatch):
            # What looked like the next header may be a line of a long string or list.
            for further in range(at + 1, min(at + _MOST_JOINED, len(starts))):
                if not isinstance(joined := _fields(text[start : ends[further]], line), Mismatch):
                    fields, last = joined, further
                    break
        if (header or _CONTENT.search(text, 0, ends[at])) and _is_hand(fields, header):
            name = header.strip("\"' ") if header else path.name
            cut = 0 < at == len(starts) - 1 and _is_cut(text[starts[-2][0] : start], text[start:])
            parse = partial(_script, Unsupported(CUT_SHORT) if cut else fields, bool(header))
            yield Replay(name, line, parse)
        line += text.count("\n", start, ends[last])
        at = last + 1
