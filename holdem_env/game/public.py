"""PublicState: a decision as everybody at the table sees it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS
from holdem_env.cards.notation import Cards, parse_cards
from holdem_env.cards.sets import card_sets
from holdem_env.engine.state import UNKNOWN
from holdem_env.game.actions import Action, Legal
from holdem_env.game.events import Event, Status
from holdem_env.game.hand import Hand
from holdem_env.game.lines import line_of, past_decisions, require_decision
from holdem_env.game.records import fixed_cards
from holdem_env.table.config import TableConfig
from holdem_env.table.sizes import RaiseSize


@lru_cache(maxsize=256)
def _filled(players: int, board: tuple[int, ...], holes: tuple[str | None, ...] | None) -> Array:
    cards, unused = fixed_cards(players, holes, board), np.ones(UNKNOWN + 1, bool)
    unused[cards] = False
    cards[cards == UNKNOWN] = np.flatnonzero(unused)[: np.count_nonzero(cards == UNKNOWN)]
    return cards


def with_cards(hand: Hand, board: Sequence[int], holes: Mapping[int, str] | None = None) -> Hand:
    """A copy of a hand in play with this board, these seats' cards, and the lowest of the rest.

    Nothing in it follows from the cards that the hand had, or from its seed.
    """
    seats = range(hand.table.num_players)
    cards = _filled(len(seats), tuple(board), tuple(map(holes.get, seats)) if holes else None)
    record = (twin := hand.copy())._record
    record["cards"] = cards
    record["stream"] = record["random"] = record["hand_number"] = record["mucks"] = 0
    return twin


class PublicState:
    """A decision as everybody at the table sees it: all of a hand but its hidden cards.

    It is what a `RangePlayer` is asked about. The attributes mean what they do in a `Hand`. Two
    states are equal if nobody could tell them apart, so a state can be the key of a cache.

    >>> hand = Hand("no-limit", seed=0)
    >>> hand.raise_to(6)
    >>> state = PublicState(hand)
    >>> state.line, state.actor, state.pot, state.legal.call_amount
    ('r6', 0, 8, 4)

    Args:
        hand: A hand in play. It is copied without its cards.
        board: As many other cards, to take the place of its board.
    """

    table: TableConfig
    actor: int
    button: int
    street: int
    board: tuple[str, ...]
    pot: int
    stacks: list[int]
    bets: list[int]
    status: list[Status]
    legal: Legal

    def __init__(self, hand: Hand, board: Cards | None = None) -> None:
        self._board = parse_cards(hand.board if board is None else board)
        require_decision(hand, len(self._board))
        self._hand = with_cards(hand, self._board)
        cards = *sorted(self._board[:3]), *self._board[3:]
        self._key = hand.button, cards, tuple(hand.stacks), tuple(hand._log())

    if not TYPE_CHECKING:  # or any misspelt name would pass

        def __getattr__(self, name: str) -> object:
            if name not in PublicState.__annotations__:
                raise AttributeError(f"a PublicState has no {name!r}")
            return getattr(self._hand, name)

    @property
    def line(self) -> str:
        """The actions so far, as in "r6 c / k"."""
        return line_of(self._hand)

    @property
    def possible(self) -> Array:
        """For each of the 1,326 holdings, whether the board leaves it."""
        return HOLDING_SETS & card_sets(np.array(self._board)) == 0

    def events(self) -> list[Event]:
        """What has happened, in order."""
        return self._hand.events()

    def legal_actions(self, raise_sizes: Sequence[RaiseSize] | None = None) -> dict[int, Action]:
        """Each offered action's number, with what it plays: 0, 1 or an exact RaiseTo."""
        return self._hand.legal_actions(raise_sizes)

    def hand(self) -> Hand:
        """A hand at this decision, to look ahead in. Its cards beside the board mean nothing."""
        return self._hand.copy()

    def path(self) -> Iterator[tuple["PublicState", Action]]:
        """Each earlier decision of the hand, with the action that was taken there."""
        return ((PublicState(hand), action) for hand, action in past_decisions(self._hand))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicState):
            return NotImplemented
        return self._key == other._key and (self.table is other.table or self.table == other.table)

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<PublicState {self.line!r} on {' '.join(self.board) or 'no board'}>"
