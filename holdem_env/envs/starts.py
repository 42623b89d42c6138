"""Reads the `options` of a reset, which fix how an episode starts."""

import warnings
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.state import BOARD, NOBODY, UNKNOWN
from holdem_env.envs.copies import records_of
from holdem_env.envs.spaces import chips_in_bounds
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import quoted
from holdem_env.game.hand import Hand
from holdem_env.game.records import fixed_cards
from holdem_env.game.session_rules import SessionRules
from holdem_env.game.start import Start
from holdem_env.settings import suggest, whole_number
from holdem_env.table.config import TableConfig
from holdem_env.table.endgame import opening_of
from holdem_env.table.setup import stack_array

StartOptions: TypeAlias = Mapping[str, Any]

_KEYS = ["hole_cards", "board", "button", "stacks", "hand"]


def _known(options: StartOptions) -> dict[str, Any]:
    if not isinstance(options, Mapping):
        raise ConfigError(f"a start is a dict with any of {', '.join(_KEYS)}, not {options!r}")
    for key in options:
        if key not in _KEYS:
            remedy = suggest(str(key), _KEYS)
            if remedy.endswith("?"):  # any other may be a wrapper's, or PettingZoo's test's
                raise ConfigError(f"unknown option {quoted(key)}: {remedy}")
            warnings.warn(f"the option {quoted(key)} is ignored: {remedy}", stacklevel=4)
    return {key: options[key] for key in _KEYS if options.get(key) is not None}


def _cards(players: int, hole_cards: Any, board: Any) -> Array:
    try:
        return fixed_cards(players, hole_cards, board)
    except TypeError:
        raise ConfigError('give cards like hole_cards=["AsAd", None] and board="2c7d9h"') from None


def _from_hand(table: TableConfig, hand: Any, hole_cards: Any = None, **others: Any) -> Start:
    if others:
        raise ConfigError(
            f"a hand brings its own {' and '.join(others)}; leave one or the other out"
        )
    if not isinstance(hand, Hand):
        raise ConfigError(f"the option 'hand' must be a Hand, not {type(hand).__name__}")
    if hand.done:
        raise HoldemError("the given hand is over; an episode starts from one that is in play")
    cards = records_of([hand], table)["cards"][0].copy()
    if hole_cards is not None:
        cards = _cards(table.num_players, hole_cards, hand.board)
    return Start(cards, stacks=np.array(hand.starting_stacks), hand=hand.copy())


def read_start(
    options: StartOptions | None, rules: SessionRules, usual: Start | None = None
) -> Start | None:
    """The start that these options ask for, or the `usual` one if they ask for nothing."""
    if options is None or not (given := _known(options)):
        return usual
    setup, players = rules.setups[0], rules.setups[0].table.num_players
    if "hand" in given:
        start = _from_hand(setup.table, **given)
    else:
        cards = _cards(players, given.get("hole_cards"), given.get("board"))
        if setup.rules["ev_samples"][0] and (cards[BOARD:] != UNKNOWN).any():
            raise ConfigError(
                "all_in_ev averages over random boards, and this one is given; "
                "leave all_in_ev out, or start from a hand that has reached the board"
            )
        button, stacks = given.get("button"), given.get("stacks")
        start = Start(
            cards,
            NOBODY if button is None else whole_number(button, 0, players - 1, "button"),
            None if stacks is None else stack_array(stacks, (players,)),
        )
    if setup.table.endgame:
        button = start.hand.button if start.hand else given.get("button")
        opening_of(setup.table).check_cards(start.cards, button)
    if start.stacks is not None:
        rules.check_stacks(start.stacks)
    return start


def check_seats(start: Start | None, table: TableConfig) -> None:
    """For an environment with an observation space, whose tables all have the same stacks."""
    if start is None:
        return
    start.check_button(np.array(table.starting_stacks))
    if start.stacks is not None and start.stacks.sum() > chips_in_bounds(table):
        warnings.warn(
            "these stacks hold more chips than the observation space allows for; "
            "give the table itself stacks as large",
            stacklevel=3,
        )
