"""Reads the plain TOML that nearly all PHH hands are written in, many times faster than tomllib.

Plain means a key and its value on each line, the value being a number, true or false, a string
without escapes, or a list of numbers or of such strings. A table within one line, such as our own
files have, goes to tomllib alone. Any other text is left to it whole.
"""

import re
import tomllib
from decimal import Decimal
from functools import lru_cache
from typing import Any

from holdem_env.errors import HoldemError
from holdem_env.files import parse_toml

_NUMBER = r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,20})?"
_TEXT = r"""[^'"\\\x00-\x1f\x7f]*+"""
_HEADER = re.compile(r"\[([A-Za-z0-9_-]+)\]")
_TABLE_LINE = re.compile(r"[A-Za-z0-9_-]+ = \{[^\r]*\}")
_LINE = re.compile(
    rf"""([A-Za-z0-9_-]+)\ =\ (?:
        \['({_TEXT}(?:',\ '{_TEXT})*+)'\] | \["({_TEXT}(?:",\ "{_TEXT})*+)"\]
        | \[({_NUMBER}(?:,\ {_NUMBER})*+)\] | '({_TEXT})' | "({_TEXT})" | ({_NUMBER}) | (true|false)
    )""",
    re.VERBOSE,
)
_SINGLE_QUOTED, _DOUBLE_QUOTED, _NUMBERS, _ONE_NUMBER, _TRUTH = 2, 3, 4, 7, 8  # _LINE's groups
_LONGEST_KEPT = 100  # characters of a line that is remembered, as most recur from hand to hand


def _number(text: str) -> int | Decimal:
    return Decimal(text) if "." in text else int(text)


def _table_pair(line: str) -> tuple[str, Any] | None:
    try:
        return parse_toml(line, Decimal).popitem()
    except (tomllib.TOMLDecodeError, HoldemError):
        return None


def _pair(line: str) -> tuple[str, Any] | None:
    if not (found := _LINE.fullmatch(line)):
        return _table_pair(line) if _TABLE_LINE.fullmatch(line) else None
    kind = found.lastindex or 0
    key, text = found[1], found[kind]
    if kind in (_SINGLE_QUOTED, _DOUBLE_QUOTED):
        return key, text.split("', '" if kind == _SINGLE_QUOTED else '", "')
    if kind == _NUMBERS:
        return key, list(map(_number if "." in text else int, text.split(", ")))
    return key, _number(text) if kind == _ONE_NUMBER else text == "true" if kind == _TRUTH else text


_kept_pair = lru_cache(maxsize=256)(_pair)


def plain_fields(text: str) -> dict[str, Any] | None:
    """What tomllib gives, with decimals as Decimal, or None unless the text is plain.

    It may begin with one table's header. Lists and tables are shared, so none may be changed.
    """
    lines = list(filter(None, text.split("\n")))
    header = _HEADER.fullmatch(lines[0]) if lines else None
    fields = {}
    for line in lines[bool(header) :]:
        pair = _pair(line) if len(line) > _LONGEST_KEPT else _kept_pair(line)
        if pair is None or pair[0] in fields:
            return None
        fields[pair[0]] = pair[1]
    return {header[1]: fields} if header else fields
