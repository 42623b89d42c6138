"""TableConfig: everything that defines a table."""

import os
from numbers import Real
from typing import Annotated, Any, Literal, Self, TypeAlias, Unpack

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import PathLike
from holdem_env.keywords import spelled_out
from holdem_env.limits import MAX_CHIPS, MAX_PLAYERS, UNLIMITED
from holdem_env.settings import Settings, read_config, suggest, whole_number
from holdem_env.table.endgame import Endgame, opening_of
from holdem_env.table.gamefile import is_game_file, read_game
from holdem_env.table.keys import Cap, Stack, TableKeys
from holdem_env.table.presets import PRESETS
from holdem_env.table.sizes import RaiseSize, parse_sizes

Betting: TypeAlias = Literal["fixed_limit", "pot_limit", "no_limit"]

STRUCTURES = ["fixed_limit", "pot_limit", "no_limit"]
_DEFAULT_SIZES: dict[str, tuple[RaiseSize, ...]] = {
    "fixed_limit": ("min",),
    "pot_limit": ("min", 0.33, 0.5, 0.75, "max"),
    "no_limit": ("min", 0.33, 0.5, 0.75, 1.0, 2.0, "max"),
}


def _number(least: int, most: int = MAX_CHIPS, word: str = "") -> BeforeValidator:
    return BeforeValidator(lambda value: whole_number(value, least, most, word=word))


def _numbers(least: int, most: int = MAX_CHIPS, word: str = "") -> BeforeValidator:
    """One number, or a list of them."""

    def parse(value: Any) -> Any:
        if isinstance(value, tuple | np.ndarray):
            return tuple(whole_number(item, least, most, word=word) for item in value)
        return whole_number(value, least, most, word=word)

    return BeforeValidator(parse)


def _structure(value: Any) -> str:
    name = str(value).strip().lower().replace("-", "_").replace(" ", "_")
    name = "fixed_limit" if name == "limit" else name
    if name not in STRUCTURES:
        raise ValueError(f"{value!r} is no betting structure: {suggest(name, STRUCTURES)}")
    return name


def _share(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < 1:
        raise ValueError(f"must be a share from 0 to below 1, such as 0.05 for 5%, not {value!r}")
    return float(value)


def _antes_are_equal(keys: dict[str, Any]) -> bool:
    return isinstance(keys["ante"], int) or len(set(keys["ante"])) <= 1


class TableConfig(Settings):
    """A table's rules and stakes, which cannot change once made. Amounts are whole chips.

    >>> TableConfig(betting="pot_limit", num_players=3, stacks=[500, 0, 69]).starting_stacks
    (500, 0, 69)

    Attributes:
        betting: "no_limit" (the default), "pot_limit" or "fixed_limit".
        num_players: The seats, from 2 (the default) to 11.
        small_blind: 1 by default.
        big_blind: 2 by default.
        stacks: One for all (200 by default) or one a seat: chips, "unlimited" or 0 for nobody.
        ante: One for all (0 by default), or one for each position from the small blind.
        ante_trimming: Whether antes count toward what a player can win; by default, if equal.
        straddles: Further blinds for the positions after the big blind; 0 skips one.
        small_bet: The first two streets' bet in fixed limit, else their minimum; the big blind.
        big_bet: The same for the turn and river; by default twice `small_bet`.
        streets: The betting rounds, from 2 to 4 (the default).
        max_raises: A street's cap, one for all or one each: 3 in fixed limit, else "none".
        raise_sizes: The numbered raises, from small to large: "min", pot fractions and "max".
        allow_limp: If False, a player who could open with a raise may not just call the blind.
        rake: The house's share of a pot that sees a flop, such as 0.05; 0 by default.
        rake_cap: The most chips raked from one hand, or "none" (the default).
        endgame: Starts every hand after the flop: a dict with the keys of an `Endgame`.

    A key that is unknown or impossible raises ConfigError, which says what to do.
    """

    betting: Annotated[Betting, BeforeValidator(_structure)] = "no_limit"
    num_players: Annotated[int, _number(2, MAX_PLAYERS)] = 2
    small_blind: Annotated[int, _number(0)] = 1
    big_blind: Annotated[int, _number(1)] = 2
    stacks: Annotated[Stack | tuple[Stack, ...], _numbers(0, word="unlimited")] = 200
    ante: Annotated[int | tuple[int, ...], _numbers(0)] = 0
    ante_trimming: bool = Field(default_factory=_antes_are_equal)
    straddles: Annotated[tuple[int, ...], _numbers(0)] = ()
    small_bet: Annotated[int, _number(1)] = Field(default_factory=lambda keys: keys["big_blind"])
    big_bet: Annotated[int, _number(1, 2 * MAX_CHIPS)] = Field(
        default_factory=lambda keys: 2 * keys["small_bet"]
    )
    streets: Annotated[int, _number(2, 4)] = 4
    max_raises: Annotated[Cap | tuple[Cap, ...], _numbers(0, 10**6, "none")] = Field(
        default_factory=lambda keys: 3 if keys["betting"] == "fixed_limit" else "none"
    )
    raise_sizes: Annotated[tuple[RaiseSize, ...], BeforeValidator(parse_sizes)] = Field(
        default_factory=lambda keys: _DEFAULT_SIZES[keys["betting"]]
    )
    allow_limp: bool = True
    rake: Annotated[float, BeforeValidator(_share)] = 0.0
    rake_cap: Annotated[Cap, _number(0, word="none")] = "none"
    endgame: Endgame | None = Field(default=None, exclude_if=lambda endgame: endgame is None)

    def __init__(self, /, **keys: Unpack[TableKeys]) -> None:
        super().__init__(**{key: value for key, value in keys.items() if value is not None})

    @model_validator(mode="after")
    def _possible(self) -> Self:
        lengths = {"stacks": "num_players", "ante": "num_players", "max_raises": "streets"}
        for key, count_key in lengths.items():
            value, count = getattr(self, key), getattr(self, count_key)
            if isinstance(value, tuple) and len(value) != count:
                raise ValueError(
                    f"{key} lists {len(value)} values but {count_key} is {count}; "
                    f"give one number or {count}, or change {count_key}"
                )
        if np.count_nonzero(self.starting_stacks) < 2:
            raise ValueError("stacks must give chips to two seats or more; 0 leaves a seat empty")
        if self.small_blind > self.big_blind:
            raise ValueError(
                f"small_blind ({self.small_blind}) is above big_blind ({self.big_blind}); "
                "lower the first or raise the second"
            )
        if len(self.straddles) > self.num_players - 2:
            raise ValueError(
                f"straddles lists {len(self.straddles)}, but only {self.num_players - 2} seats "
                "follow the blinds; list fewer or raise num_players"
            )
        posted = [self.big_blind, *filter(None, self.straddles)]
        if posted != sorted(posted):
            raise ValueError(
                "straddles must each be at least the blind or straddle before, "
                "or 0 for a seat that posts none"
            )
        if self.betting == "fixed_limit" and len(self.raise_sizes) > 1:
            raise ValueError("raise_sizes: fixed limit has one size; leave this key out")
        if self.endgame:
            try:
                opening_of(self)
            except HoldemError as error:
                raise ValueError(f"endgame: {error}") from None
        return self

    @classmethod
    @spelled_out()
    def load(cls, source: "TableLike", **changes: Unpack[TableKeys]) -> "TableConfig":
        """A preset, a TOML file with the same keys or an ACPC game file, with any keys changed.

        The presets are limit, pot-limit, no-limit, acpc-limit, acpc-no-limit, six-max, push-fold,
        flop-holdem, kuhn, leduc, river and turn. A TableConfig or a dict of keys will do too.
        """
        if isinstance(source, TableConfig):
            return source.replace(**changes) if changes else source
        changed: dict[str, Any] = {**changes}
        if isinstance(source, dict):
            return cls(**source | changed)
        if not isinstance(source, str | os.PathLike):
            raise ConfigError(
                f"a table is a preset's name, a path or a TableConfig, not {source!r}"
            )
        name = str(source).strip().lower().replace("_", "-")
        if isinstance(source, str) and name in PRESETS:
            return cls(**PRESETS[name] | changed)
        if not os.path.exists(source):
            remedy = suggest(name, list(PRESETS))
            raise ConfigError(f"table '{source}' is neither a file nor a preset: {remedy}")
        keys = read_game(source) if is_game_file(source) else read_config(source)
        try:
            return cls(**keys | changed)
        except ConfigError as error:
            raise ConfigError(f"{source}: {error}") from None

    @spelled_out()
    def replace(self, **changes: Unpack[TableKeys]) -> Self:  # type: ignore[override]
        """A copy with some keys changed. Keys that were never given get their defaults anew."""
        return super().replace(**changes)

    @property
    def num_actions(self) -> int:
        """How many numbered actions there are: fold, check or call, and each raise size."""
        return 2 + len(self.raise_sizes)

    @property
    def starting_stacks(self) -> tuple[int, ...]:
        """Each seat's chips: 0 for an empty seat, and 2**55 for an unlimited stack."""
        stacks = (
            self.stacks if isinstance(self.stacks, tuple) else (self.stacks,) * self.num_players
        )
        return tuple(UNLIMITED if stack == "unlimited" else stack for stack in stacks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableConfig) and self.__dict__ == other.__dict__

    def __hash__(self) -> int:
        return hash(tuple(self.__dict__.values()))


# None asks for the default, which for these keys depends on the others.
_DEFAULTS: dict[str, Any] = {
    key: None if field.default_factory else field.default
    for key, field in TableConfig.model_fields.items()
}
spelled_out(**_DEFAULTS)(TableConfig.__init__)

TableLike: TypeAlias = TableConfig | PathLike | dict[str, Any]
