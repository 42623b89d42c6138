"""Typed settings, read from TOML, whose errors name the key and the remedy."""

import difflib
import math
import re
import reprlib
import tomllib
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import PathLike, parse_toml, quoted, read_text

CONFIG_VERSION = 1
MAX_CONFIG_BYTES = 1_000_000


def suggest(word: str, choices: list[str]) -> str:
    """The remedy for a misspelt word: the nearest choice, or else all of them."""
    near = difflib.get_close_matches(word[:100].lower(), choices, n=1)
    return f"did you mean '{near[0]}'?" if near else f"choose from {', '.join(choices)}"


def whole_number(value: Any, least: int, most: int, name: str = "", word: str = "") -> Any:
    """`value` as an int within the bounds, or as `word` where one is allowed."""
    if word and isinstance(value, str) and value.strip().lower() == word:
        return word
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        also = f' or "{word}"' if word else ""
        given = f"the text {quoted(value)}" if isinstance(value, str) else repr(value)
        wanted = f"must be a whole number from {least:,} to {most:,}{also}, not {given}"
        raise ConfigError(f"{name} {wanted}".strip())
    return int(value)


def positive_number(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ConfigError(f"{name} must be a number above 0, not {value!r}")
    return float(value)


def _describe(error: ValidationError) -> str:
    problems = []
    for item in error.errors():
        if item["type"] == "default_factory_not_called":
            continue
        if item["type"] == "value_error":
            text = str(item["ctx"]["error"])
            text = text if len(text) < 700 else f"{text[:300]}...{text[-300:]}"
        elif item["type"] == "missing":
            text = "this key is required; add it"
        else:
            text = f"{item['msg'].replace('Input ', '', 1)}, not {reprlib.repr(item['input'])}"
        key = ".".join(map(str, item["loc"]))
        problems.append(f"{key}: {text}" if key else text)
    return "; ".join(problems)


def _tuples(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


class Settings(BaseModel):
    """A frozen record of settings that refuses unknown keys and raises ConfigError."""

    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **keys: Any) -> None:
        try:
            super().__init__(**keys)
        except ValidationError as error:
            raise ConfigError(_describe(error)) from None

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, keys: Any) -> Any:
        if not isinstance(keys, Mapping):
            return keys
        known: dict[str, Any] = {}
        for key, value in keys.items():
            name = str(key).lower()
            if name not in cls.model_fields:
                remedy = suggest(name, list(cls.model_fields))
                raise ValueError(f"unknown key {quoted(key)}: {remedy}")
            if name in known:
                raise ValueError(f"the key '{name}' is given twice; keep one")
            known[name] = _tuples(value)
        return known

    def __setstate__(self, state: dict[Any, Any]) -> None:
        """A pickle from before a key was added gets that key's default."""
        if list(stored := state["__dict__"]) != list(type(self).model_fields):
            current = vars(type(self)(**stored))
            given = state["__pydantic_fields_set__"] & current.keys()
            state = state | {"__dict__": current, "__pydantic_fields_set__": given}
        super().__setstate__(state)

    @classmethod
    def model_construct(cls, _fields_set: set[str] | None = None, **values: Any) -> Self:
        """Like the constructor. Pydantic's own would skip the checks."""
        made = cls(**values)
        if _fields_set is not None:
            object.__setattr__(made, "__pydantic_fields_set__", set(_fields_set))
        return made

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A checked copy with some keys changed. Unlike `replace`, it keeps every other value."""
        copied = super().model_copy(update=update, deep=deep)
        if not update:
            return copied
        return self.model_construct(copied.model_fields_set & vars(self).keys(), **vars(copied))

    def replace(self, **changes: Any) -> Self:
        """A copy with some keys changed. Keys that were never given get their defaults anew."""
        return type(self)(**given_keys(self) | changes)


def given_keys(settings: Settings) -> dict[str, Any]:
    """The keys that were given, and not left to their defaults."""
    return {key: getattr(settings, key) for key in settings.model_fields_set}


def _refuse_huge_numbers(given: dict[str, Any]) -> None:
    """Python can neither print these nor make floats of them."""
    pending: list[Any] = [given]
    while pending:
        if isinstance(value := pending.pop(), dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, int) and value.bit_length() > 128:
            raise HoldemError("a number is too long")


def _read_toml(path: PathLike) -> dict[str, Any]:
    text = read_text(path, MAX_CONFIG_BYTES)
    try:
        _refuse_huge_numbers(given := parse_toml(text))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        line = ": " + quoted(text.split("\n")[int(place[1]) - 1]) if place else ""
        raise ConfigError(f"{path} is not valid TOML: {str(error)[-200:]}{line}") from None
    except HoldemError as error:
        raise ConfigError(f"{path} is not valid TOML: {error}") from None
    return given


def read_config(
    path: PathLike,
    version: int = CONFIG_VERSION,
    migrate: Callable[[dict[str, Any], int], dict[str, Any]] | None = None,
) -> dict[str, Any]:
    """The keys of a TOML config in lower case, less its `version` (1 if absent).

    A file older than this `version` of its format goes through `migrate(keys, its version)`.
    A newer file, or one that sets nothing, raises ConfigError.
    """
    given = _read_toml(path)
    keys = {key.lower(): value for key, value in given.items()}
    if len(keys) < len(given):
        raise ConfigError(f"{path} gives a key twice in different letter case; keep one")
    if (found := keys.pop("version", 1)) not in range(1, version + 1):
        raise ConfigError(
            f"{path}: version is {reprlib.repr(found)}, and this release reads up to version "
            f"{version}; correct it or upgrade holdem-env"
        )
    if not keys:
        raise ConfigError(f"{path} is empty: it sets no key. Was it saved?")
    return migrate(keys, found) if migrate and found < version else keys
