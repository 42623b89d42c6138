"""The engine's record of one hand: dealing it and replaying it."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.notation import Cards, parse_cards, require_distinct
from holdem_env.earlier.records import RECORD_VERSION
from holdem_env.engine import direct, recorded, single
from holdem_env.engine.state import BOARD, BURNS, LOG_SIZE, NOBODY, TABLE, UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.game.actions import Action, split_action
from holdem_env.table.setup import Setup, seed_value

NO_CARDS = np.full(BURNS + 3, UNKNOWN, np.uint8)
ANY_ROOMS_RULES = recorded.step, recorded.dealers_step  # for actions that are known to have stood
blank_record = np.zeros(TABLE.itemsize, np.uint8).copy


def fixed_cards(
    players: int, hole_cards: Sequence[Cards | None] | None, board: Cards | None
) -> Array:
    """The given cards in the record's order, with UNKNOWN for those to be drawn."""
    if hole_cards is None and board is None:
        return NO_CARDS
    if hole_cards is not None and (isinstance(hole_cards, str) or len(hole_cards) != players):
        raise HoldemError(f"hole_cards must list {players} seats, with None for a random hand")
    cards = NO_CARDS.copy()
    for seat, hole in enumerate(() if hole_cards is None else hole_cards):
        if hole is not None:
            if len(pair := parse_cards(hole, allow_unknown=True)) != 2:
                raise HoldemError(f"seat {seat} needs two hole cards, not {hole!r}")
            cards[2 * seat : 2 * seat + 2] = pair
    shared = parse_cards("" if board is None else board, allow_unknown=True)
    if len(shared) > 5:
        raise HoldemError(f"a board has at most five cards, not {len(shared)}")
    cards[BOARD : BOARD + len(shared)] = shared
    require_distinct(cards.tolist())
    return cards


def dealt_record(setup: Setup, stacks: Array, cards: Array, seed: int | None, button: int) -> Array:
    """A hand after its forced bets. The button must be one of two or more seats with chips."""
    record = blank_record()
    single.begin(setup.rule_bytes, record, stacks, cards, seed_value(seed), button)
    return np.frombuffer(record, TABLE)


def public_record(record: Array) -> tuple[int, Array]:
    """A copy without the cards or anything that follows from them, and its version."""
    public = record.view(np.uint8).copy().view(TABLE)
    public["cards"] = UNKNOWN
    public["stream"] = public["random"] = public["hand_number"] = public["mucks"] = 0
    public["seats"]["reward"] = 0  # an all-in's expected value allows for the folded cards
    return RECORD_VERSION, public


def recorded_step(
    setup: Setup, record: Array, action: Action, rules: Iterable[Callable[..., int]]
) -> int:
    """Plays what one of these steps of `engine.recorded` allows. Gives the actor, or REFUSED."""
    number, move = split_action(action)  # a fold is the number 0 and the move 0
    for step in () if number or record.view(TABLE)["actor"][0] == NOBODY else rules:
        if (actor := step(setup.rule_bytes, record, move)) != single.REFUSED:
            return actor
    return single.REFUSED


def replay(setup: Setup, record: Array, actions: Iterable[Action]) -> tuple[int, ...]:
    """Plays a recorded hand's actions, and returns the entries that have left the log's ring."""
    data, earlier = record.view(np.uint8), list[int]()
    for count, action in enumerate(actions, 1 + setup.opening_length):
        actor = direct.step(setup.rule_bytes, data, setup.sizes, *split_action(action))
        if actor == single.REFUSED:
            actor = recorded_step(setup, data, action, ANY_ROOMS_RULES)
        if actor == single.REFUSED:
            raise HoldemError(f"its action {count} is not legal")
        if count % LOG_SIZE == 0:
            earlier += record["log"][0].tolist()
    return tuple(earlier)
