"""Reads the game files of the Annual Computer Poker Competition as TableConfig keys."""

import os
import re
from typing import Any

from holdem_env.errors import ConfigError
from holdem_env.files import PathLike, quoted, read_text
from holdem_env.limits import MAX_PLAYERS
from holdem_env.settings import MAX_CONFIG_BYTES, suggest

_KEYS = [
    "numPlayers",
    "numRounds",
    "stack",
    "blind",
    "raiseSize",
    "firstPlayer",
    "maxRaises",
    "numSuits",
    "numRanks",
    "numHoleCards",
    "numBoardCards",
]
_BY_LOWER_CASE = {key.lower(): key for key in _KEYS}
_STRUCTURES = {"limit": "fixed_limit", "nolimit": "no_limit"}
# What the competition's dealer takes where a file gives no stacks or no caps.
_NO_STACK, _NO_CAP = 2**31 - 1, 255
_BOARD_CARDS = [0, 3, 1, 1]


class OtherGame(ConfigError):
    """A sound game file, but not of Texas hold'em."""


class _Definition:
    """The lines of a game file, as numbers by key."""

    def __init__(self, text: str) -> None:
        self.betting = "fixed_limit"
        self.values: dict[str, list[int]] = {}
        for number, whole in enumerate(text.split("\n"), 1):
            line = whole.partition("#")[0].strip()
            word = re.sub(r"[\s_-]", "", line).lower()
            if word == "endgamedef":
                break
            if word in _STRUCTURES:
                self.betting = _STRUCTURES[word]
            elif word not in ("", "gamedef"):
                self._add(number, line)

    def _add(self, number: int, line: str) -> None:
        name, *words = re.split(r"[\s=,]+", line.rstrip(","))
        key = _BY_LOWER_CASE.get(name.lower())
        if key is None:
            remedy = suggest(name[:60], [*_KEYS, *_STRUCTURES])
            raise ConfigError(f"line {number}: unknown key {quoted(name)}: {remedy}")
        if not words or not all(re.fullmatch("[0-9]{1,18}", word) for word in words):
            raise ConfigError(f"line {number}: {key} takes whole numbers, not {quoted(line)}")
        if key in self.values:
            raise ConfigError(f"line {number}: {key} is given twice; keep one")
        self.values[key] = [int(word) for word in words]

    def numbers(self, key: str, count: int, default: int | None = None) -> list[int]:
        if key not in self.values:
            if default is None:
                raise ConfigError(f"{key} is missing; add it")
            return [default] * count
        if len(values := self.values[key]) != count:
            raise ConfigError(f"{key} lists {len(values)} numbers and needs {count}")
        return values

    def number(self, key: str) -> int:
        return self.numbers(key, 1)[0]


def _game_name(suits: int, ranks: int, hole: int) -> str:
    if (suits, hole) == (1, 1) and ranks <= 4:
        return "Kuhn poker"
    if (suits, hole) == (2, 1) and ranks <= 4:
        return "Leduc poker"
    if (suits, ranks, hole) == (4, 13, 4):
        return "Omaha"
    return "short-deck hold'em" if (suits, hole) == (4, 2) and ranks < 13 else "another game"


def _require_holdem(game: _Definition) -> None:
    wanted = {"numSuits": 4, "numRanks": 13, "numHoleCards": 2}
    given = {key: game.number(key) for key in wanted}
    differences = [
        f"{key} is {value} instead of {wanted[key]}"
        for key, value in given.items()
        if value != wanted[key]
    ]
    rounds = game.number("numRounds")
    if not 2 <= rounds <= 4:
        differences.append(f"numRounds is {rounds} instead of 2 to 4")
    elif (board := game.numbers("numBoardCards", rounds, 0)) != _BOARD_CARDS[:rounds]:
        differences.append(f"numBoardCards is {board} instead of {_BOARD_CARDS[:rounds]}")
    if differences:
        name = _game_name(*given.values())
        raise OtherGame(f"this is {name}, not Texas hold'em: {'; '.join(differences)}")


def _seating(game: _Definition, players: int, rounds: int) -> tuple[int, list[int]]:
    """The position left of the button, and the forced bets from the small blind on."""
    blinds, first = game.numbers("blind", players), game.numbers("firstPlayer", rounds, 1)
    left = first[1] - 1
    start = (left + (players == 2)) % players
    posts = blinds[start:] + blinds[:start]
    last = max((place for place, chips in enumerate(posts) if chips), default=0)
    opener = (start + last + 1) % players + 1
    in_order = last > 0 and posts[0] <= posts[1] and 0 <= left < players
    if not in_order or first != [opener, *[left + 1] * (rounds - 1)]:
        usual = ("10 5", "2 1 1 1") if players == 2 else ("5 10 0", "3 1 1 1")
        raise OtherGame(
            f"blind {blinds} with firstPlayer {first} is not the order of play of Texas hold'em, "
            f"which is as in blind = {usual[0]} with firstPlayer = {usual[1]}"
        )
    return left, posts[: last + 1]


def one_or_each(values: list[Any]) -> Any:
    """A table key's value as people write it: one number where all are alike."""
    return values[0] if len(set(values)) == 1 else tuple(values)


def _bets(game: _Definition, rounds: int, largest_blind: int) -> tuple[int, int]:
    if game.betting == "no_limit":
        return largest_blind, largest_blind
    sizes = game.numbers("raiseSize", rounds)
    if sizes != [sizes[0], sizes[0], sizes[-1], sizes[-1]][:rounds]:
        raise OtherGame(
            f"raiseSize is {sizes}, but Texas hold'em has one size for the first two rounds and "
            "one for the last two"
        )
    return sizes[0], sizes[-1]


def _keys(game: _Definition, same_positions: bool) -> dict[str, Any]:
    _require_holdem(game)
    players, rounds = game.number("numPlayers"), game.number("numRounds")
    if not 2 <= players <= MAX_PLAYERS:
        raise ConfigError(f"numPlayers must be from 2 to {MAX_PLAYERS}, not {players}")
    left, posts = _seating(game, players, rounds)
    if left and same_positions:
        raise OtherGame("ACPC messages and logs are read with the button last; list it last")
    stacks = game.numbers("stack", players, _NO_STACK)
    if 0 in stacks:
        raise ConfigError("stacks must be above 0, as a game file has no empty seats")
    endless = _NO_STACK if game.betting == "fixed_limit" else None
    caps = game.numbers("maxRaises", rounds, _NO_CAP)
    small_bet, big_bet = _bets(game, rounds, max(posts))
    return {
        "betting": game.betting,
        "num_players": players,
        "small_blind": posts[0],
        "big_blind": posts[1],
        "straddles": posts[2:],
        "stacks": one_or_each(
            ["unlimited" if chips == endless else chips for chips in stacks[left:] + stacks[:left]]
        ),
        "small_bet": small_bet,
        "big_bet": big_bet,
        "streets": rounds,
        "max_raises": one_or_each(["none" if cap >= _NO_CAP else cap for cap in caps]),
    }


def is_game_file(path: PathLike) -> bool:
    if os.fspath(path).lower().endswith(".game"):
        return True
    if not os.path.isfile(path):  # a pipe can be read only once
        return False
    return bool(re.search(r"(?im)^[ \t]*+gamedef[ \t]*+$", read_text(path, MAX_CONFIG_BYTES)))


def read_game(path: PathLike, same_positions: bool = False) -> dict[str, Any]:
    """The table in a game file. With `same_positions`, its positions must be our seats."""
    try:
        return _keys(_Definition(read_text(path, MAX_CONFIG_BYTES)), same_positions)
    except ConfigError as error:
        raise type(error)(f"{path}: {error}") from None
