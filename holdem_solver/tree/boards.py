"""The boards that a spot can lead to, and the players' holdings on each.

Where the board and both ranges stay the same under a swap of suits, so does right play. Of the
cards that such swaps turn into each other, only one is then solved.
"""

from collections.abc import Sequence

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS, holding_index
from holdem_env.cards.showdowns import by_strength, line_up
from holdem_env.cards.symmetry import SUIT_SWAPS, swapped_holdings


class Board:
    """One board that is solved, with all that follow it up to `size` cards.

    Attributes:
        holdings: Each player's, as places in HOLDINGS, from the weakest up.
        line_ups: The same as RANKED entries.
        children: The boards with one more card that are solved.
        deals: For each card that can come, the child that stands for it, and the swap of suits
            that turns the child's card into it.
    """

    def __init__(self, cards: list[int], held: Array, swaps: Array, size: int) -> None:
        self.cards = cards
        order, strengths = by_strength(cards)
        first, second = self.holdings = [order[each[order]] for each in held]
        self.line_ups = line_up(first, second, strengths), line_up(second, first, strengths)
        self.children: list[Board] = []
        self.deals: dict[int, tuple[Board, Array]] = {}
        for card in range(52) if len(cards) < size else ():
            if card not in cards and card not in self.deals:
                child = Board([*cards, card], held, swaps[swaps[:, card] == card], size)
                self.children.append(child)
                for swap in swaps:  # the first changes nothing
                    self.deals.setdefault(int(swap[card]), (child, swap))

    @classmethod
    def root(cls, cards: list[int], weights: Array, size: int) -> "Board":
        """`weights` has the two ranges, and then any other rows that tell holdings apart."""
        keeps_board = (np.sort(SUIT_SWAPS[:, cards]) == sorted(cards)).all(axis=1)
        keeps_ranges = (weights[:, swapped_holdings()] == weights[:, None]).all(axis=(0, 2))
        return cls(cards, weights[:2] > 0, SUIT_SWAPS[keeps_board & keeps_ranges], size)

    @classmethod
    def alone(cls, cards: list[int]) -> "Board":
        """With every holding for both players, and no board to follow it."""
        return cls(cards, np.ones((2, len(HOLDINGS)), bool), SUIT_SWAPS[:1], len(cards))

    def swapped(self, player: int, swap: Array) -> Array:
        """What the player's holdings stand for under a swap of suits."""
        return holding_index(swap[HOLDINGS.take(self.holdings[player], axis=0)])

    def after(self, cards: Sequence[int]) -> tuple["Board", Array]:
        """The board that stands for this one with more cards, and the swap that turns it so."""
        board, swap = self, SUIT_SWAPS[0]
        for card in cards:
            board, further = board.deals[int(np.argmax(swap == card))]
            swap = swap[further]
        return board, swap
