"""Raise sizes as users write them: pot fractions, percentages, "min" and "max"."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from holdem_env.arrays import Array
from holdem_env.errors import ConfigError

RaiseSize: TypeAlias = float | Literal["min", "max"]
MAX_RAISE_SIZES = 60

_WORDS: dict[str, RaiseSize] = {"min": "min", "max": "max", "all_in": "max", "pot": 1.0}
_PERCENT = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?) ?%")


def _parse(size: Any) -> RaiseSize:
    word = size.strip().lower().replace("-", "_") if isinstance(size, str) else ""
    if word in _WORDS:
        return _WORDS[word]
    if (percent := _PERCENT.fullmatch(word)) and (share := float(f"{percent[1]}e-2")):
        return share
    if isinstance(size, Real) and not isinstance(size, bool) and 0 < float(size) < math.inf:
        return float(size)
    raise ConfigError(
        f'{size!r} is no raise size; use "min", "max" or a pot fraction above 0, as 0.5 or "50%"'
    )


def _fraction(size: RaiseSize) -> float:
    return 0.0 if size == "min" else math.inf if size == "max" else size


def parse_sizes(sizes: Any) -> tuple[RaiseSize, ...]:
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise ConfigError(f'give a list such as ["min", 0.5, 1, "max"], not {sizes!r}')
    parsed = tuple(map(_parse, sizes))
    if not 1 <= len(parsed) <= MAX_RAISE_SIZES:
        raise ConfigError(f"give 1 to {MAX_RAISE_SIZES} raise sizes, not {len(parsed)}")
    if any(_fraction(a) >= _fraction(b) for a, b in pairwise(parsed)):
        raise ConfigError(f"list raise sizes once each from small to large, not {list(parsed)}")
    return parsed


def size_array(sizes: Any) -> Array:
    """Raise sizes as the engine takes them."""
    return np.array([_fraction(size) for size in parse_sizes(sizes)])
