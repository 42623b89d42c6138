"""Reads and checks a table's `endgame`, and lists its deals."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS, HOLDINGS, holding_index
from holdem_env.cards.notation import card_names, parse_cards, require_distinct
from holdem_env.cards.ranges import Range
from holdem_env.cards.sets import card_sets
from holdem_env.engine.dealing import board_size
from holdem_env.engine.state import BOARD, CALL, MOST_OPENING_MOVES, UNKNOWN
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.game.actions import RaiseTo
from holdem_env.game.events import played_actions
from holdem_env.game.hand import Hand
from holdem_env.game.lines import hand_after
from holdem_env.table.config import TableConfig, TableLike

_LEAST_DEALT = 0.005  # the share of draws from both ranges that must share no card


class Opening(NamedTuple):
    """How every hand of an endgame begins. Pairs are out of position, then on the button."""

    moves: list[int]
    board: list[int]
    ranges: tuple[Array, Array]  # weights, less the holdings that the board rules out
    deck: list[int]  # the cards that may come

    @property
    def held(self) -> int:
        """How many cards of the deck the two players hold, which is the same in every deal."""
        return int(np.isin(HOLDINGS[np.argmax(self.ranges, axis=1)], self.deck).sum())

    @property
    def barred(self) -> int:
        """The set of the cards that never come."""
        return int(card_sets(np.setdiff1d(np.arange(52), self.deck)))

    def check_cards(self, cards: Array, button: int | None) -> None:
        """Raises unless a hand can have these cards, which are in a record's order."""
        given, size = cards[BOARD : BOARD + 5].tolist(), len(self.board)
        out, later = given[:size], set(given[size:]) - {UNKNOWN}
        if set(out) != {UNKNOWN} and (sorted(out[:3]), out[3:]) != (
            sorted(self.board[:3]),
            self.board[3:],
        ):
            raise ConfigError(f"this endgame's board begins {' '.join(card_names(self.board))}")
        for name in card_names(later - set(self.deck)):
            raise ConfigError(f"{name} is not among this endgame's cards to come")
        taken = int(card_sets(cards[cards != UNKNOWN]))
        for seat, hole in enumerate(cards[:4].reshape(2, 2)):
            positions = (0, 1) if button is None else (int(seat == button),)
            for weights in (self.ranges[each] for each in positions):
                if (hole == UNKNOWN).all() and not weights[HOLDING_SETS & taken == 0].any():
                    raise ConfigError(f"these cards leave seat {seat} no holding of its range")
                if (hole != UNKNOWN).any() and (
                    UNKNOWN in hole or not weights[holding_index(hole)]
                ):
                    fix = (
                        "" if button is not None else "; with `button`, only its own must have them"
                    )
                    raise ConfigError(f"seat {seat}'s cards are not in the endgame's range{fix}")


def _weights(text: str, board: list[int], name: str) -> Array:
    try:
        return Range(text).without(board).weights
    except HoldemError as error:
        raise ConfigError(f"{name}: {error}") from None


def _deck(listed: str, board: list[int], missing: int, ranges: tuple[Array, Array]) -> list[int]:
    if not (deck := parse_cards(listed)):
        return [card for card in range(52) if card not in board]
    require_distinct(board + deck)
    if missing != 1:
        raise ConfigError(f"cards_to_come is for a board that lacks one card, not {missing}")
    # Or a card to come would be likelier with some holdings, and say something about them.
    held = [set(np.isin(HOLDINGS[each > 0], deck).sum(axis=1).tolist()) for each in ranges]
    if any(len(counts) > 1 for counts in held):
        raise ConfigError("all holdings of a range must hold equally many of the cards_to_come")
    if sum(map(max, held)) >= len(deck):
        raise ConfigError("the players would hold all of the cards_to_come; list more")
    return deck


@lru_cache(maxsize=256)
def opening(table: TableConfig) -> Opening:
    """That of a table with an endgame."""
    endgame = table.endgame
    assert endgame is not None
    if table.num_players != 2 or len(set(table.starting_stacks)) > 1:
        raise ConfigError("it needs two players with equal stacks; Spot.endgame makes such a table")
    hand = hand_after(table.replace(endgame=None), endgame.line, endgame.board)
    actions, board = played_actions(hand.events()), parse_cards(hand.board)
    if not board or len(actions) > MOST_OPENING_MOVES:
        raise ConfigError(f"its line must reach the flop, in at most {MOST_OPENING_MOVES} actions")
    ranges = _weights(endgame.oop, board, "oop"), _weights(endgame.ip, board, "ip")
    first, second = (np.flatnonzero(each) for each in ranges)
    apart = HOLDING_SETS[first, None] & HOLDING_SETS[second] == 0
    pairs = np.outer(ranges[0][first], ranges[1][second])
    if pairs[apart].sum() < _LEAST_DEALT * pairs.sum():
        raise ConfigError("oop and ip nearly always need the same card, so they cannot be dealt")
    deck = _deck(endgame.cards_to_come, board, board_size(table.streets - 1) - len(board), ranges)
    moves = [each.amount if isinstance(each, RaiseTo) else CALL for each in actions]
    return Opening(moves, board, ranges, deck)


def every_deal(table: TableLike) -> Iterator[tuple[Hand, float]]:
    """Each way in which an endgame's cards can fall: a new hand, and its chance.

    >>> [(hand.hole_cards, round(chance, 3)) for hand, chance in every_deal("kuhn")][0]
    ([('Js', '2s'), ('Qs', '3s')], 0.167)
    """
    if not (table := TableConfig.load(table)).endgame:
        raise ConfigError("only an endgame has few enough deals to list, such as kuhn or leduc")
    start = opening(table)
    missing = board_size(table.streets - 1) - len(start.board)
    pairs = np.outer(*start.ranges) * (HOLDING_SETS[:, None] & HOLDING_SETS == 0)
    pairs /= pairs.sum() * math.perm(len(start.deck) - start.held, missing)
    for first, second in np.argwhere(pairs):
        holes = HOLDINGS[[first, second], ::-1].tolist()
        left = [card for card in start.deck if card not in holes[0] + holes[1]]
        for rest in permutations(left, missing):
            hand = Hand(table, 0, hole_cards=holes, board=[*start.board, *rest])
            yield hand, float(pairs[first, second])
